#include "apps/daemon/service.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <iterator>
#include <memory>
#include <random>
#include <stdexcept>
#include <string>
#include <system_error>

#include "apps/daemon/black_box.hpp"
#include "apps/daemon/clock.hpp"
#include "apps/daemon/confirmation_desk.hpp"
#include "apps/daemon/grid_stream.hpp"
#include "apps/daemon/health_log.hpp"
#include "apps/daemon/learning_service.hpp"
#include "apps/daemon/log.hpp"
#include "apps/daemon/metrics.hpp"
#include "apps/daemon/pipeline.hpp"
#include "apps/daemon/real_time.hpp"
#include "apps/daemon/receiver.hpp"
#include "apps/daemon/recorder.hpp"
#include "apps/daemon/reload_request.hpp"
#include "apps/daemon/reloader.hpp"
#include "apps/daemon/sensor_stream.hpp"
#include "apps/daemon/service_manager.hpp"
#include "apps/daemon/signals.hpp"
#include "apps/daemon/teacher_thread.hpp"
#include "apps/daemon/zone_log.hpp"
#include "core/base/input_error.hpp"
#include "io/store/run_marker.hpp"
#include "io/wire/odometry_inlet.hpp"
#include "io/wire/publisher.hpp"

namespace lookout {
namespace {

constexpr Duration kLogPeriod = std::chrono::milliseconds(250);

std::uint64_t NewRunId() {
  std::random_device entropy;
  return std::uniform_int_distribution<std::uint64_t>(1)(entropy);
}

void RefuseUnlessLive(const CameraOptions& camera) {
  if (std::error_code named_in_health;
      camera.device.empty() || is_directory(camera.device, named_in_health)) {
    throw InputError(
        "cameras: a folder of images or 'kitti' can only be replayed; name a device, such as /dev/video0");
  }
}

// A confirmation names a snapshot, so those who may confirm may also subscribe.
KeyOptions KeysOfSubscribers(KeyOptions keys) {
  keys.peers.insert(keys.peers.end(), keys.confirmers.begin(), keys.confirmers.end());
  return keys;
}

constexpr const char* kRecordingStopped = "the recording has stopped: ";
constexpr const char* kRecordingGap =
    "the recording has a gap, because the disk or this computer fell behind";

// Only the thread that owns this logs, so a log that blocks holds up no snapshot.
class Service {
 public:
  // The recording begins last, so that a start that fails leaves no file and deletes none. Without
  // `load` it only records.
  Service(const Config& config, const std::function<Config()>& load)
      : config_(config),
        signals_(load ? std::vector{SIGTERM, SIGINT, SIGHUP, SIGUSR1} : std::vector{SIGTERM, SIGINT}),
        receiver_(config.inlets) {
    const bool publishes = load != nullptr;
    const std::vector<pid_t> threads_before = ThreadIds();
    if (publishes) publisher_.emplace(config.endpoint, KeysOfSubscribers(config.keys));
    std::ranges::set_difference(ThreadIds(), threads_before, std::back_inserter(publishers_threads_));
    if (publishes) confirmations_.emplace(config, run_id_);
    OpenOdometry();
    if (config.teacher.exists()) teacher_ = std::make_unique<TeacherThread>(config);
    if (publishes) stream_ = std::make_unique<SensorStream>(config, run_id_);
    if (publishes) learning_.emplace(config, Now());
    if (publishes) grid_ = std::make_unique<GridStream>(config, run_id_);
    if (publishes) reloader_.emplace(config, load);
    if (publishes && config.service.metrics) metrics_ = std::make_unique<Metrics>(*config.service.metrics);
    // After all that may refuse to start, which is no crash, and before all that records what applies.
    if (publishes) MarkTheRun();
    if (publishes && !BlackBox::FolderOf(config).empty())
      black_box_ = std::make_unique<BlackBox>(config_, run_id_);
    if (!config.recording.path.empty()) recorder_ = std::make_unique<Recorder>(config_, run_id_);
  }

  // Without a publisher it also ends when the recording does.
  void Run(Instant end) {
    const auto send = [this](std::span<const std::byte> message) {
      if (publisher_) publisher_->Send(message);
    };
    PerceptionOptions options = config_.perception;
    options.learns = learning_ && learning_->thread() != nullptr;
    if (options.learns) learning_->thread()->Launch();
    Pipeline pipeline(options, receiver_, send,
                      {.run_id = run_id_,
                       .odometry = odometry_ ? &*odometry_ : nullptr,
                       .recorder = recorder_.get(),
                       .cameras = config_.cameras,
                       .learning = learning_ ? &*learning_ : nullptr,
                       .teacher = teacher_.get(),
                       .reloader = reloader_ ? &*reloader_ : nullptr,
                       .black_box = black_box_.get(),
                       .metrics = metrics_.get(),
                       .grid = grid_.get(),
                       .stream = stream_.get(),
                       .confirmations = confirmations_ ? &*confirmations_ : nullptr});
    std::vector<pid_t> scan_path = pipeline.ScanPathThreads();
    scan_path.insert(scan_path.end(), publishers_threads_.begin(), publishers_threads_.end());
    const RealTime real_time(config_.service.real_time, scan_path);
    const Watchdog watchdog([&] { return Watchdog::Counts{receiver_.pulse(), pipeline.snapshots_sent()}; });
    NotifyReady();
    LogStart(real_time);
    while (Now() < end && Obey(signals_.Wait(std::min(kLogPeriod, end - Now())))) {
      if (!publisher_ && !recorder_->failure().empty()) return;
      if (const Health* health = pipeline.NewHealth()) Tell(*health);
      if (const Pipeline::ZoneReports* zones = pipeline.NewZones()) Tell(*zones);
      real_time.TellOfDemotion(log_);
      TendLinks();
    }
    NotifyStopping();
    log_.Info("stopping");
    if (learning_) learning_->Save();
    LogLearning();
  }

  // Once the pipeline has ended.
  void EndCleanly() {
    try {
      if (run_marker_) run_marker_->EndCleanly(confirmations_ && confirmations_->has_taken_any());
    } catch (const std::system_error& error) {
      log_.Warn(fmt::format("the next start will take this end for a crash: {}", error.what()));
    }
    if (black_box_) black_box_->Finish();
    LogBlackBox();
  }

  [[nodiscard]] Recorder& recorder() const { return *recorder_; }

 private:
  // The lidar's odometry can do without, so a second daemon on one computer need not name another endpoint.
  void OpenOdometry() {
    const MotionSource source = config_.perception.motion_source;
    try {
      if (source != MotionSource::kFixed) odometry_.emplace(config_.odometry_endpoint, config_.keys);
    } catch (const InputError& refusal) {
      if (source == MotionSource::kExternal) throw;
      odometry_refusal_ = refusal.what();
    }
  }

  // Whatever stopped the last run may have left somebody under the vehicle, and nobody has looked since.
  void MarkTheRun() {
    const std::string& doubt = run_marker_.emplace(config_.state_dir).doubt();
    if (!doubt.empty() && std::exchange(config_.perception.starts_clear, false))
      starts_clear_refusal_ = doubt;
  }

  void LogStartsClear() {
    if (config_.perception.starts_clear)
      log_.Info("vehicle.starts_clear applies: what the lidars cannot see counts as empty");
    if (!starts_clear_refusal_.empty()) {
      log_.Warn(fmt::format(
          "vehicle.starts_clear is not honoured: {}. Look around the vehicle, then run `lookout confirm`",
          starts_clear_refusal_));
    }
  }

  // False if it says to stop.
  bool Obey(const siginfo_t& received) {
    const int signal = received.si_signo;
    if (signal == SIGHUP) {
      NotifyReloading();
      reloader_->Reload(log_);
      ShowStatus();
      NotifyReady();
      AnswerReload(received, reloader_->trouble().empty());
    }
    if (signal == SIGUSR1 && black_box_) black_box_->RequestFile();
    if (signal == SIGUSR1 && !black_box_)
      log_.Warn("there is no black box to write: set 'black_box.seconds' above 0, and 'black_box.folder'");
    return signal != SIGTERM && signal != SIGINT;
  }

  void TendLinks() {
    if (confirmations_) confirmations_->Tend(log_);
    LogRecording();
    LogBlackBox();
    if (metrics_) metrics_->Listen(log_);
    if (learning_) learning_->Tend(Now());
    LogLearning();
    if (const char* why = teacher_ ? teacher_->NewRefusal() : nullptr)
      log_.Warn(fmt::format("a teacher's detections were left out: {}", why));
  }

  void LogStart(const RealTime& real_time) {
    log_.Info(fmt::format("Lookout {}", LOOKOUT_VERSION));
    if (!config_.state_dir.empty())
      log_.Info(fmt::format("the state folder is {}", config_.state_dir.string()));
    LogLearning();
    for (const BoundPort& port : receiver_.ports()) {
      log_.Info(fmt::format("listening on UDP {}:{}", port.address.host, port.address.port));
      if (port.buffer_bytes < Receiver::kWantedBufferBytes) {
        log_.Info(fmt::format(
            "its receive buffer is {} KiB; for more room in a stall, set the sysctl net.core.rmem_max={}",
            port.buffer_bytes / 1024, Receiver::kWantedBufferBytes));
      }
    }
    for (const std::string& note : receiver_.notes()) log_.Info(note);
    if (!odometry_refusal_.empty()) log_.Info("taking no wheel odometry or IMU: " + odometry_refusal_);
    if (odometry_) log_.Info(fmt::format("taking odometry on {}", odometry_->endpoint()));
    if (teacher_) {
      for (const std::string& line : teacher_->Describe()) log_.Info(line);
    }
    if (confirmations_) confirmations_->Describe(log_);
    LogStartsClear();
    real_time.Describe(log_);
    if (metrics_) metrics_->Listen(log_);
    if (recorder_) log_.Info(fmt::format("recording to {}", config_.recording.path.string()));
    if (publisher_) log_.Info(fmt::format("publishing on {}", publisher_->endpoint()));
  }

  void Tell(const Health& health) {
    health_in_words_ = health_log_.Describe(health);
    ShowStatus();
    if (const auto line = health_log_.Update(health, Now()))
      health.status == Status::kOk ? log_.Info(*line) : log_.Warn(*line);
  }

  void Tell(const Pipeline::ZoneReports& zones) {
    for (const std::string& line : zone_log_.Update({zones.data(), zones.size()}, Now())) log_.Info(line);
  }

  void ShowStatus() {
    std::string status = health_in_words_;
    if (reloader_ && !reloader_->trouble().empty()) status += ". Settings: " + reloader_->trouble();
    if (std::exchange(told_status_, status) != status) NotifyStatus(status);
  }

  void LogBlackBox() {
    while (const BlackBox::Outcome* outcome = black_box_ ? black_box_->NextOutcome() : nullptr)
      outcome->is_written ? log_.Info(outcome->line) : log_.Warn(outcome->line);
  }

  // A model may be learned every few seconds, so only the first of each generation is told of.
  void LogLearning() {
    if (!learning_) return;
    for (const std::string& trouble : learning_->TakeTroubles()) log_.WarnRarely(trouble, Now());
    const ModelName& model = learning_->status().model;
    if (told_generation_ != model.generation) log_.Info(fmt::format("using the model {}", model.Text()));
    told_generation_ = model.generation;
  }

  void LogRecording() {
    if (!recorder_) return;
    const bool has_stopped = recorder_->has_stopped();
    if (std::exchange(told_recording_stopped_, has_stopped) != has_stopped)
      has_stopped ? log_.Warn(kRecordingStopped + recorder_->failure()) : log_.Info("the recording goes on");
    const std::uint64_t missed = recorder_->missed();
    if (std::exchange(told_missed_, missed) != missed) log_.WarnRarely(kRecordingGap, Now());
  }

  Config config_;  // With `starts_clear` as it applies.
  const Signals signals_;
  const std::uint64_t run_id_ = NewRunId();
  Receiver receiver_;
  std::optional<Publisher> publisher_;
  std::vector<pid_t> publishers_threads_;  // ZeroMQ starts them.
  std::optional<ConfirmationDesk> confirmations_;
  std::optional<RunMarker> run_marker_;
  std::string starts_clear_refusal_;
  std::optional<OdometryInlet> odometry_;
  std::string odometry_refusal_;
  std::optional<LearningService> learning_;
  std::unique_ptr<TeacherThread> teacher_;
  std::unique_ptr<Recorder> recorder_;
  std::optional<Reloader> reloader_;
  std::unique_ptr<BlackBox> black_box_;
  std::unique_ptr<Metrics> metrics_;
  std::unique_ptr<GridStream> grid_;
  std::unique_ptr<SensorStream> stream_;
  Log log_;
  HealthLog health_log_{receiver_.ports(), Now(), config_.cameras};
  ZoneLog zone_log_;
  std::string health_in_words_ = "starting";
  std::string told_status_;
  bool told_recording_stopped_ = false;
  std::uint64_t told_missed_ = 0;
  std::optional<std::uint32_t> told_generation_;
};

}  // namespace

void Serve(const std::function<Config()>& load) {
  const Config config = load();
  std::ranges::for_each(config.cameras, RefuseUnlessLive);
  std::optional<Service> service;
  try {
    service.emplace(config, load);
  } catch (const InputError& refusal) {
    if (!HasServiceManager()) throw;
    // An address, a port or a folder may be there at the next try, and status 2 would rule that out.
    NotifyStatus(refusal.what());
    throw std::runtime_error(refusal.what());
  }
  service->Run(Instant::max());
  service->EndCleanly();
}

void RecordOnly(const Config& config, std::optional<Duration> length) {
  std::ranges::for_each(config.cameras, RefuseUnlessLive);
  Service service(config, /*load=*/nullptr);
  Recorder& recorder = service.recorder();
  // It could not even begin where the user asked.
  if (recorder.has_stopped()) throw InputError(recorder.failure());
  service.Run(length ? Now() + *length : Instant::max());
  recorder.Finish();
  if (!recorder.failure().empty()) throw std::runtime_error(kRecordingStopped + recorder.failure());
  if (recorder.missed() > 0) throw std::runtime_error(kRecordingGap);
}

}  // namespace lookout
