#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <memory>

#include "io/recordings/record/record_entry.hpp"

namespace lookout {

// The newest entries of a recording, within a time and a size. A copy shares them.
class RecentEntries {
 public:
  using Shared = std::shared_ptr<const RecordEntry>;

  RecentEntries(Duration length, std::uint64_t max_bytes) : length_(length), max_bytes_(max_bytes) {}

  void Add(RecordEntry entry) {
    newest_ = std::max(newest_, entry.time);
    added_bytes_ += BytesOf(entry);
    entries_.push_back(std::make_shared<RecordEntry>(std::move(entry)));
    while (!entries_.empty() &&
           (added_bytes_ - forgotten_bytes_ > max_bytes_ || entries_.front()->time < newest_ - length_))
      ForgetOldest();
  }

  // Unless the run's start is still there, or it would cost more than half of the entries.
  void ForgetUpToAMap() {
    if (!has_forgotten()) return;
    const auto middle = entries_.begin() + std::ssize(entries_) / 2;
    const auto with_map = std::find_if(entries_.begin(), middle,
                                       [](const Shared& entry) { return !entry->map_before.empty(); });
    if (with_map == middle) return;
    for (auto left = with_map - entries_.begin(); left > 0; --left) ForgetOldest();
  }

  [[nodiscard]] bool has_forgotten() const { return forgotten_bytes_ > 0; }
  [[nodiscard]] const std::deque<Shared>& entries() const { return entries_; }

  // The last of their type that were forgotten, and so hold where the entries begin. Null if none was.
  [[nodiscard]] const Shared& learning_before() const { return learning_before_; }
  [[nodiscard]] const Shared& outlines_before() const { return outlines_before_; }

  [[nodiscard]] std::uint64_t added_bytes() const { return added_bytes_; }
  [[nodiscard]] std::uint64_t max_bytes() const { return max_bytes_; }

 private:
  static std::uint64_t BytesOf(const RecordEntry& entry) {
    constexpr std::uint64_t kBookkeepingBytes = 64;
    return entry.message.size() + entry.map_before.size() + sizeof entry + kBookkeepingBytes;
  }

  void ForgetOldest() {
    const Shared& oldest = entries_.front();
    if (oldest->type == RecordEntry::Type::kLearning) learning_before_ = oldest;
    if (oldest->type == RecordEntry::Type::kZones) outlines_before_ = oldest;
    forgotten_bytes_ += BytesOf(*oldest);
    entries_.pop_front();
  }

  Duration length_;
  std::uint64_t max_bytes_;
  std::deque<Shared> entries_;
  Shared learning_before_;
  Shared outlines_before_;
  Instant newest_;
  std::uint64_t added_bytes_ = 0;
  std::uint64_t forgotten_bytes_ = 0;
};

}  // namespace lookout
