#include "apps/daemon/pipeline.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include "apps/daemon/black_box.hpp"
#include "apps/daemon/clock.hpp"
#include "apps/daemon/confirmation_desk.hpp"
#include "apps/daemon/grid_stream.hpp"
#include "apps/daemon/learning_service.hpp"
#include "apps/daemon/metrics.hpp"
#include "apps/daemon/named_thread.hpp"
#include "apps/daemon/recorder.hpp"
#include "apps/daemon/reloader.hpp"
#include "apps/daemon/sensor_stream.hpp"
#include "apps/daemon/teacher_thread.hpp"
#include "io/wire/odometry_inlet.hpp"
#include "io/wire/odometry_message.hpp"
#include "io/wire/snapshot_encoder.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

// More than kMaxDatagramAge of a sensor that sends 30 MB a second.
constexpr std::size_t kQueuedPiecesPerLidar = 2048;

constexpr std::uint16_t kQueuedOdometrySamples = 256;

// Waking a thread and warming its caches costs more than perceiving a packet, so packets are handed over in
// batches. These are small enough for the kernel's default buffer, which holds 92 of
// an Ethernet frame each.
constexpr Duration kLongestGathering = std::chrono::milliseconds(10);
constexpr int kLargestGathering = 48;

// One batch comes this long before a snapshot is due, which leaves little to do when it is.
constexpr Duration kLastBatchLead = std::chrono::milliseconds(2);

// So far apart are the places at which a recording's file can begin.
constexpr Duration kMapSavingPeriod = std::chrono::seconds(1);

// Packets pile up at a port while the daemon starts. They are no sign of overload, so they are left out, and
// each lidar's counts begin at its first packet after that.
class StartLine {
 public:
  explicit StartLine(Instant start) : start_(start) {}

  bool Admit(ReceivedDatagram& datagram) {
    std::optional<First>& first = firsts_[datagram.lidar];
    if (!first && datagram.arrival < start_) return false;
    if (!first) first = {datagram.number, datagram.socket_drops};
    datagram.number -= first->number;
    datagram.socket_drops -= first->socket_drops;
    return true;
  }

 private:
  struct First {
    std::uint64_t number;
    std::uint64_t socket_drops;
  };

  Instant start_;
  std::array<std::optional<First>, kMaxLidars> firsts_;
};

Snapshot LargestSnapshot() {
  Snapshot snapshot;
  snapshot.tracks.resize(kMaxTracks);
  return snapshot;
}

std::vector<RecordingQueue*> RecordingsOf(const PipelineLinks& links) {
  std::vector<RecordingQueue*> recordings{links.recorder, links.black_box, links.stream};
  std::erase(recordings, nullptr);
  return recordings;
}

std::vector<std::unique_ptr<CameraThread>> StartCameras(const PipelineLinks& links,
                                                        std::span<RecordingQueue* const> recordings) {
  std::vector<std::unique_ptr<CameraThread>> threads;
  threads.reserve(links.cameras.size());
  for (const CameraOptions& camera : links.cameras) {
    threads.push_back(std::make_unique<CameraThread>(threads.size(), camera, recordings, links.teacher));
  }
  return threads;
}

}  // namespace

Pipeline::Pipeline(const PerceptionOptions& options, Receiver& receiver, Send send,
                   const PipelineLinks& links)
    : datagrams_(kQueuedPiecesPerLidar * options.lidars.size()),
      odometry_(kQueuedOdometrySamples),
      snapshots_(1, LargestSnapshot()),
      snapshot_period_(options.snapshot_period),
      receiver_(receiver),
      send_(std::move(send)),
      links_(links),
      recordings_(RecordingsOf(links)),
      perception_(options, MakeLidarDecoder, *this),
      cameras_(StartCameras(links, recordings_)),
      odometry_thread_(links.odometry != nullptr ? StartThread("odometry", [this] { ReceiveOdometry(); })
                                                 : std::jthread()),
      publish_thread_(StartScanPathThread("publish", [this] { Publish(); })),
      perceive_thread_(StartScanPathThread("perceive", [this, start = Now()] { Perceive(start); })),
      receive_thread_(StartScanPathThread(
          "receive", [this] { receiver_.Run([this](Receiver::Batch batch) { return Enqueue(batch); }); })) {}

Pipeline::~Pipeline() {
  stopping_ = true;
  receiver_.Stop();
  datagrams_waiting_.Ring();
  snapshot_waiting_.Ring();
}

std::jthread Pipeline::StartScanPathThread(const char* name, std::function<void()> work) {
  return StartThread(name, [id = &thread_ids_.at(thread_count_++), work = std::move(work)] {
    *id = gettid();
    id->notify_all();
    work();
  });
}

std::vector<pid_t> Pipeline::ScanPathThreads() const {
  for (const std::atomic<pid_t>& id : thread_ids_) id.wait(0);
  return {thread_ids_.begin(), thread_ids_.end()};
}

// The receiver rests until the next snapshot is due at the latest, and then hands over each packet at once.
Instant Pipeline::Enqueue(Receiver::Batch batch) {
  Instant due = snapshot_due_.load(std::memory_order_relaxed);
  int pieces = 0;
  for (const ReceivedDatagram* datagram : batch) {
    ForEachPiece(datagram->payload, [&](std::size_t offset) {
      datagrams_.Write([&](QueuedDatagram& slot) {
        slot.header = *datagram;
        slot.piece.Cut(enqueued_, datagram->payload, offset);
      });
      ++pieces;
    });
    ++enqueued_;
  }
  datagrams_waiting_.Ring();

  const Instant newest = batch.back()->arrival;
  const Duration spacing = (newest - std::exchange(last_batch_end_, newest)) / pieces;
  const Duration gathering = std::min(kLongestGathering, kLargestGathering * spacing);
  if (newest >= due) due += snapshot_period_;
  const Instant last_batch = due - kLastBatchLead;
  return newest + kLastBatchLead < last_batch ? std::min(last_batch, newest + gathering) : due;
}

void Pipeline::Give(const auto& input) {
  for (RecordingQueue* recording : recordings_) recording->Add(input);
  perception_.Process(input);
}

// An earlier tick does nothing, so it need not be recorded.
void Pipeline::Tick(Instant now) {
  if (now < perception_.deadline()) return;
  for (RecordingQueue* recording : recordings_) recording->AddTick(now);
  perception_.Tick(now);
}

// These wake nobody: they matter only to what comes next. A flood of odometry must not keep packets waiting.
void Pipeline::GiveSideInputs() {
  for (int taken = 0; taken < kQueuedOdometrySamples; ++taken) {
    const auto* const sample = odometry_.Pop();
    if (sample == nullptr) break;
    std::visit([this](const auto& each) { Give(each); }, *sample);
  }
  for (const auto& camera : cameras_) {
    while (const CameraReport* report = camera->NextReport()) Give(*report);
  }
  if (links_.learning != nullptr) {
    if (const LearningUpdate* update = links_.learning->NextUpdate()) Give(*update);
  }
  if (links_.reloader != nullptr) {
    if (const ZonesUpdate* update = links_.reloader->NextUpdate()) Give(*update);
  }
  if (links_.confirmations != nullptr) {
    if (const auto confirmation = links_.confirmations->Take()) Give(*confirmation);
  }
  for (int taken = 0; links_.teacher != nullptr && taken < TeacherThread::kQueuedBoxes; ++taken) {
    const ImageBoxes* found = links_.teacher->NextBoxes();
    if (found == nullptr) break;
    Give(*found);
  }
}

void Pipeline::Perceive(Instant start) {
  StartLine start_line(start);
  PieceJoiner joiner;
  saved_map_.reserve(Perception::kMostSavedMapBytes);
  map_due_ = start + kMapSavingPeriod;
  while (!stopping_) {
    GiveSideInputs();
    const Instant now = Now();
    QueuedDatagram* datagram = datagrams_.Pop();
    if (datagram != nullptr) {
      const auto payload = joiner.Add(datagram->piece);
      if (!payload || !start_line.Admit(datagram->header)) continue;
      datagram->header.payload = *payload;
      Process(datagram->header, now);
    } else {
      Tick(now);
    }
    snapshot_due_.store(perception_.snapshot_due(), std::memory_order_relaxed);
    SaveMapIfDue();
    if (datagram == nullptr) datagrams_waiting_.WaitUntil(perception_.deadline());
  }
}

void Pipeline::Process(const ReceivedDatagram& datagram, Instant now) {
  const Instant oldest_wanted = now - kMaxDatagramAge;
  if (datagram.arrival >= oldest_wanted) {
    const HostDrops drops{.socket = datagram.socket_drops,
                          .queue = datagram.number - processed_[datagram.lidar]++};
    Give(Datagram{datagram.lidar, datagram.payload, datagram.arrival, drops});
  }
  // In a flood the queue is never empty, and snapshots must still come.
  Tick(std::max(datagram.arrival, oldest_wanted));
}

// Just after a snapshot, so that it delays none.
void Pipeline::SaveMapIfDue() {
  if (!std::exchange(is_map_due_, false) || std::ranges::none_of(recordings_, &RecordingQueue::wants_maps))
    return;
  perception_.SaveMap(saved_map_);
  for (RecordingQueue* recording : recordings_) recording->AddMap({saved_map_});
}

void Pipeline::Publish() {
  SnapshotEncoder encoder(links_.run_id, links_.stream != nullptr ? links_.stream->port() : 0);
  if (links_.grid != nullptr) encoder.set_grid_port(links_.grid->port());
  while (!stopping_) {
    if (Snapshot* snapshot = snapshots_.Pop()) {
      // Perception knows of neither: a stranger's packets never reach it.
      Health& health = snapshot->health;
      for (std::size_t i = 0; i < health.lidars.size(); ++i)
        health.lidars[i].strangers = receiver_.strangers(i);
      if (links_.recorder != nullptr) health.recording = links_.recorder->state();

      const std::span<const std::byte> message = encoder.Encode(*snapshot, UnixOffset());
      send_(message);
      ++snapshots_sent_;
      if (links_.recorder != nullptr) links_.recorder->AddSnapshot(message, snapshot->time);
      if (links_.black_box != nullptr) links_.black_box->AddSnapshot(message, snapshot->time, health);
      if (links_.metrics != nullptr) links_.metrics->Add(*snapshot, Now());
      health_.Push(health);
      zones_.Push(snapshot->zones);
    }
    snapshot_waiting_.Wait();
  }
}

void Pipeline::ReceiveOdometry() {
  constexpr std::chrono::milliseconds kLongestDelayOfAStop{100};
  while (!stopping_) {
    if (const auto message = links_.odometry->Receive<v1::Odometry>(kLongestDelayOfAStop)) {
      if (message->has_imu()) odometry_.Push(ToImuSample(*message, Now(), UnixOffset()));
      if (message->has_commanded()) odometry_.Push(ToCommand(*message, Now(), UnixOffset()));
      if (message->has_pose() || !(message->has_imu() || message->has_commanded()))
        odometry_.Push(ToSample(*message, Now(), UnixOffset()));
    }
  }
}

void Pipeline::OnSnapshot(const Snapshot& snapshot) {
  snapshots_.Push(snapshot);
  snapshot_waiting_.Ring();
  if (links_.grid != nullptr)
    links_.grid->Offer(snapshot, [this](PlannerGrid& grid) { perception_.DrawGrid(grid); });
  if (snapshot.time >= map_due_) {
    is_map_due_ = true;
    map_due_ = snapshot.time + kMapSavingPeriod;
  }
}

void Pipeline::OnObservation(const Observation& observation) {
  if (links_.learning != nullptr) links_.learning->Add(observation);
}

void Pipeline::OnTeacherLabel(const TeacherLabel& label) {
  if (links_.learning != nullptr) links_.learning->Add(label);
}

void Pipeline::OnWalk(const Walk& walk) {
  if (links_.learning != nullptr) links_.learning->Add(walk);
}

Instant Pipeline::StopwatchTime() { return Now(); }

}  // namespace lookout
