#include "daemon/pipeline.hpp"

#include <pthread.h>

#include <algorithm>
#include <random>
#include <utility>

#include "daemon/clock.hpp"
#include "wire/snapshot_encoder.hpp"

namespace lookout {
namespace {

// Half a second of an HDL-32E, and more than kMaxDatagramAge of any model in single return.
constexpr std::size_t kQueuedDatagramsPerLidar = 1024;

// Waking a thread and warming its caches costs more than perceiving a packet, so packets are handed over in
// batches. This is short enough for the kernel's default buffer.
constexpr Duration kLongestGathering = std::chrono::milliseconds(10);

// One batch comes this long before a snapshot is due, which leaves little to do when it is.
constexpr Duration kLastBatchLead = std::chrono::milliseconds(2);

Snapshot LargestSnapshot() {
  Snapshot snapshot;
  snapshot.tracks.resize(kMaxTracks);
  return snapshot;
}

std::uint64_t NewRunId() {
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(1)(entropy);
}

template <typename Work>
std::jthread StartThread(const char* name, Work work) {
  return std::jthread([name, work] {
    pthread_setname_np(pthread_self(), name);
    work();
  });
}

}  // namespace

Pipeline::Pipeline(const PerceptionOptions& options, Receiver& receiver, Send send)
    : datagrams_(kQueuedDatagramsPerLidar * options.lidars.size()),
      snapshots_(1, LargestSnapshot()),
      snapshot_period_(options.snapshot_period),
      receiver_(receiver),
      send_(std::move(send)),
      perception_(options, *this),
      publish_thread_(StartThread("publish", [this] { Publish(); })),
      perceive_thread_(StartThread("perceive", [this] { Perceive(); })),
      receive_thread_(StartThread(
          "receive", [this] { receiver_.Run([this](Receiver::Batch batch) { return Enqueue(batch); }); })) {}

Pipeline::~Pipeline() {
  stopping_ = true;
  receiver_.Stop();
  datagrams_waiting_.Ring();
  snapshot_waiting_.Ring();
}

// The receiver rests until the next snapshot is due at the latest, and then hands over each packet at once.
Instant Pipeline::Enqueue(Receiver::Batch batch) {
  Instant due = snapshot_due_.load(std::memory_order_relaxed);
  for (const ReceivedDatagram* datagram : batch) datagrams_.Push(*datagram);
  datagrams_waiting_.Ring();

  const Instant newest = batch.back()->arrival;
  if (newest >= due) due += snapshot_period_;
  const Instant last_batch = due - kLastBatchLead;
  return newest + kLastBatchLead < last_batch ? std::min(last_batch, newest + kLongestGathering) : due;
}

void Pipeline::Perceive() {
  while (!stopping_) {
    const Instant now = Now();
    const ReceivedDatagram* datagram = datagrams_.Pop();
    if (datagram != nullptr) {
      Process(*datagram, now);
    } else {
      perception_.Tick(now);
    }
    snapshot_due_.store(perception_.snapshot_due(), std::memory_order_relaxed);
    if (datagram == nullptr) datagrams_waiting_.WaitUntil(perception_.deadline());
  }
}

void Pipeline::Process(const ReceivedDatagram& datagram, Instant now) {
  const Instant oldest_wanted = now - kMaxDatagramAge;
  if (datagram.arrival >= oldest_wanted) {
    const HostDrops drops{.socket = datagram.socket_drops,
                          .queue = datagram.number - processed_[datagram.lidar]++};
    perception_.Process(Datagram{datagram.lidar, datagram.payload(), datagram.arrival, drops});
  }
  // In a flood the queue is never empty, and snapshots must still come.
  perception_.Tick(std::max(datagram.arrival, oldest_wanted));
}

void Pipeline::Publish() {
  SnapshotEncoder encoder(NewRunId());
  while (!stopping_) {
    if (const Snapshot* snapshot = snapshots_.Pop()) {
      send_(encoder.Encode(*snapshot, UnixOffset()));
      health_.Push(snapshot->health);
    }
    snapshot_waiting_.Wait();
  }
}

void Pipeline::OnSnapshot(const Snapshot& snapshot) {
  snapshots_.Push(snapshot);
  snapshot_waiting_.Ring();
}

Instant Pipeline::StopwatchTime() { return Now(); }

}  // namespace lookout
