#pragma once

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <thread>
#include <variant>
#include <vector>

#include "apps/daemon/camera_thread.hpp"
#include "apps/daemon/datagram_pieces.hpp"
#include "apps/daemon/doorbell.hpp"
#include "apps/daemon/fresh_queue.hpp"
#include "apps/daemon/receiver.hpp"
#include "core/perception/perception.hpp"

namespace lookout {

class BlackBox;
class ConfirmationDesk;
class GridStream;
class LearningService;
class Metrics;
class OdometryInlet;
class Recorder;
class Reloader;
class SensorStream;
class TeacherThread;

// What a pipeline may have besides its lidars. They must outlive it.
struct PipelineLinks {
  std::uint64_t run_id = 1;
  OdometryInlet* odometry = nullptr;
  Recorder* recorder = nullptr;
  std::span<const CameraOptions> cameras{};
  LearningService* learning = nullptr;
  TeacherThread* teacher = nullptr;
  Reloader* reloader = nullptr;
  BlackBox* black_box = nullptr;
  Metrics* metrics = nullptr;
  GridStream* grid = nullptr;
  SensorStream* stream = nullptr;
  ConfirmationDesk* confirmations = nullptr;
};

// The daemon's threads, which run for as long as it exists:
//
//   receive =datagrams=> perceive =snapshots=> publish =health=> whoever calls NewHealth()
//   odometry =samples===^    '=inputs=> Recorder, BlackBox, SensorStream <='
//   camera =reports====='
//   teacher =boxes======'
//
// None waits for the next, and once warm none allocates between a packet and its snapshot.
class Pipeline final : private PerceptionObserver {
 public:
  // By then the head has turned, and newer packets show the same place.
  static constexpr Duration kMaxDatagramAge = std::chrono::milliseconds(100);

  using ZoneReports = decltype(Snapshot::zones);

  // Takes each encoded snapshot, on the publishing thread.
  using Send = std::function<void(std::span<const std::byte>)>;

  Pipeline(const PerceptionOptions& options, Receiver& receiver, Send send, const PipelineLinks& links = {});
  ~Pipeline() override;

  // Of the last snapshot sent, or null if none was sent since the call before. For one thread.
  const Health* NewHealth() { return health_.Pop(); }

  // Likewise.
  const ZoneReports* NewZones() { return zones_.Pop(); }

  // It rises unless the perceiving or the publishing thread is stuck, with or without a sensor.
  [[nodiscard]] std::uint64_t snapshots_sent() const { return snapshots_sent_; }

  // The ids of the receiving, the perceiving and the publishing thread.
  [[nodiscard]] std::vector<pid_t> ScanPathThreads() const;

 private:
  struct QueuedDatagram {
    ReceivedDatagram header;
    DatagramPiece piece;
  };

  std::jthread StartScanPathThread(const char* name, std::function<void()> work);
  Instant Enqueue(Receiver::Batch batch);
  void Perceive(Instant start);
  void GiveSideInputs();
  void Process(const ReceivedDatagram& datagram, Instant now);
  void Tick(Instant now);
  void Give(const auto& input);
  void SaveMapIfDue();
  void Publish();
  void ReceiveOdometry();

  void OnSnapshot(const Snapshot& snapshot) override;
  void OnObservation(const Observation& observation) override;
  void OnTeacherLabel(const TeacherLabel& label) override;
  void OnWalk(const Walk& walk) override;
  Instant StopwatchTime() override;

  FreshQueue<QueuedDatagram> datagrams_;
  FreshQueue<std::variant<OdometrySample, ImuSample, MotionCommand>> odometry_;
  FreshQueue<Snapshot> snapshots_;
  FreshQueue<Health> health_{1};
  FreshQueue<ZoneReports> zones_{1};
  Doorbell datagrams_waiting_;
  Doorbell snapshot_waiting_;
  std::atomic<Instant> snapshot_due_{};
  std::atomic<std::uint64_t> snapshots_sent_ = 0;
  std::atomic<bool> stopping_ = false;

  const Duration snapshot_period_;
  Receiver& receiver_;
  const Send send_;
  const PipelineLinks links_;
  const std::vector<RecordingQueue*> recordings_;
  Perception perception_;
  std::array<std::uint64_t, kMaxLidars> processed_{};  // Datagrams, by lidar.
  std::vector<std::byte> saved_map_;
  Instant map_due_;
  bool is_map_due_ = false;

  // The receiving thread's.
  Instant last_batch_end_;
  std::uint64_t enqueued_ = 0;

  std::array<std::atomic<pid_t>, 3> thread_ids_{};
  std::size_t thread_count_ = 0;

  std::vector<std::unique_ptr<CameraThread>> cameras_;
  std::jthread odometry_thread_;
  std::jthread publish_thread_;
  std::jthread perceive_thread_;
  std::jthread receive_thread_;
};

}  // namespace lookout
