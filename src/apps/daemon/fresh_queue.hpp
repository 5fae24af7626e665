#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

namespace lookout {

// A bounded, lock-free queue from one thread to one other that loses its oldest item when it is full. With a
// capacity of 1 it holds the latest value. (Boost.Lockfree's queues can only refuse the newest item.)
//
// Each thread owns one slot, and each cell of a ring owns another. Pushing and popping swap the thread's slot
// with a cell's in one atomic step, so no slot is ever shared, however far the writer laps the reader. A cell
// also holds the number of the push that last filled it, from which the reader tells that it was lapped.
template <typename T>
class FreshQueue {
 public:
  // Every slot starts as `prototype`, so that one with room to spare saves later allocations.
  explicit FreshQueue(std::uint16_t capacity, const T& prototype = {})
      : slots_(capacity + 2, prototype), cells_(capacity), writer_{capacity + 0U}, reader_{capacity + 1U} {
    for (std::size_t slot = 0; slot < capacity; ++slot) cells_[slot] = Cell(0, slot);
  }

  // For the writer alone. Never waits.
  void Push(const T& item) {
    Write([&](T& slot) { slot = item; });
  }

  // Likewise. `fill` is given a slot that holds some older item.
  void Write(const auto& fill) {
    fill(slots_[writer_.slot]);
    std::atomic<std::uint64_t>& cell = cells_[writer_.passed % cells_.size()];
    ++writer_.passed;
    writer_.slot = cell.exchange(Cell(writer_.passed, writer_.slot), std::memory_order_acq_rel) & kSlotMask;
  }

  // For the reader alone: the oldest item, valid until the next call, or null.
  T* Pop() {
    for (;;) {
      std::atomic<std::uint64_t>& cell = cells_[reader_.passed % cells_.size()];
      std::uint64_t seen = cell.load(std::memory_order_acquire);
      const std::uint64_t push = seen >> kSlotBits;
      if (push <= reader_.passed) return nullptr;
      if (push > reader_.passed + 1) {
        reader_.passed = push - cells_.size();
      } else if (cell.compare_exchange_strong(seen, Cell(push, reader_.slot), std::memory_order_acq_rel)) {
        reader_ = {seen & kSlotMask, push};
        return &slots_[reader_.slot];
      }
    }
  }

 private:
  // Leaves 47 bits to count pushes: 44 years at 100,000 a second.
  static constexpr int kSlotBits = 17;
  static constexpr std::uint64_t kSlotMask = (1U << kSlotBits) - 1;
  static constexpr std::size_t kCacheLineBytes = 64;

  struct alignas(kCacheLineBytes) End {
    std::uint64_t slot = 0;
    std::uint64_t passed = 0;  // Items pushed; or popped and lost.
  };

  static std::uint64_t Cell(std::uint64_t push, std::uint64_t slot) { return push << kSlotBits | slot; }

  std::vector<T> slots_;
  std::vector<std::atomic<std::uint64_t>> cells_;
  End writer_;
  End reader_;
};

}  // namespace lookout
