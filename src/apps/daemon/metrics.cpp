#include "apps/daemon/metrics.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cctype>
#include <fstream>
#include <string_view>

#include "apps/daemon/clock.hpp"
#include "apps/daemon/log.hpp"
#include "core/base/input_error.hpp"
#include "lookout/v1/snapshot.pb.h"

namespace lookout {
namespace {

// No label needs escaping: each is a number, a name of ours, or a zone's, which has only plain letters.
class MetricsPage {
 public:
  void Begin(std::string_view name, std::string_view help) {
    Begin(name, help, name.ends_with("_total") ? "counter" : "gauge");
  }

  void Begin(std::string_view name, std::string_view help, std::string_view type) {
    name_ = name;
    text_ += fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name, help, type);
  }

  void Add(const std::string& labels, auto value, std::string_view suffix = "") {
    text_ += fmt::format("{}{}{} {}\n", name_, suffix, labels.empty() ? "" : "{" + labels + "}", +value);
  }

  void Single(std::string_view name, std::string_view help, auto value) {
    Begin(name, help);
    Add("", value);
  }

  // A series for each value of an enum of the message but "unknown": REASON_NO_DATA is reason="no_data".
  void AddEach(const std::string& labels, const google::protobuf::EnumDescriptor& values, auto holds) {
    const std::string& unknown = values.value(0)->name();
    for (int i = 1; i < values.value_count(); ++i) {
      std::string word = values.value(i)->name().substr(unknown.rfind('_') + 1);
      std::ranges::transform(word, word.begin(), [](unsigned char letter) { return std::tolower(letter); });
      Add(fmt::format(R"({}="{}")", labels, word), holds(values.value(i)->number()));
    }
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  std::string_view name_;
  std::string text_;
};

void AddStatusSeries(MetricsPage& page, const std::string& labels, Status status) {
  for (const auto& [word, each] : {std::pair("ok", Status::kOk), std::pair("degraded", Status::kDegraded),
                                   std::pair("blind", Status::kBlind)}) {
    page.Add(fmt::format(R"({}status="{}")", labels, word), status == each);
  }
}

void AddHealthMetrics(MetricsPage& page, const Health& health) {
  page.Begin("lookout_status", "1 for the status of the last snapshot.");
  AddStatusSeries(page, "", health.status);
  page.Begin("lookout_reason", "1 for each of its reasons.");
  page.AddEach("reason", *v1::Reason_descriptor(),
               [&](int number) { return health.reasons.Has(static_cast<Reason>(number - 1)); });
  page.Single("lookout_observed_ratio", "The share of all directions that is seen.",
              static_cast<double>(health.observed.count()) / kDirectionCount);
  page.Single("lookout_recording_failed", "1 if the recording has stopped or has just lost some input.",
              health.recording == RecordingState::kFailed);
}

void AddLidarMetrics(MetricsPage& page, const Health& health) {
  const auto for_each_lidar = [&](auto add) {
    for (int i = 0; const LidarHealth& lidar : health.lidars) add(fmt::format(R"(lidar="{}")", i++), lidar);
  };
  page.Begin("lookout_lidar_status", "1 for each lidar's own status.");
  for_each_lidar([&](const std::string& label, const LidarHealth& lidar) {
    AddStatusSeries(page, label + ",", lidar.status);
  });
  page.Begin("lookout_lidar_turn_rate_hertz", "Turns a second.");
  for_each_lidar(
      [&](const std::string& label, const LidarHealth& lidar) { page.Add(label, lidar.turn_rate_hz); });
  page.Begin("lookout_lidar_packets_total", "Packets, by what became of them.");
  for_each_lidar([&](const std::string& label, const LidarHealth& lidar) {
    for (const auto& [fate, count] :
         {std::pair("decoded", lidar.packets.decoded), std::pair("malformed", lidar.packets.malformed),
          std::pair("wrong_model", lidar.packets.wrong_model), std::pair("lost", lidar.packets.lost),
          std::pair("repeated", lidar.packets.repeated), std::pair("dropped_by_socket", lidar.drops.socket),
          std::pair("dropped_by_queue", lidar.drops.queue),
          std::pair("from_strangers", lidar.strangers.packets)}) {
      page.Add(fmt::format(R"({},fate="{}")", label, fate), count);
    }
  });
}

void AddSideInputMetrics(MetricsPage& page, const Health& health) {
  page.Begin("lookout_camera_state", "1 for each camera's state; all 0 while it starts.");
  for (int i = 0; const CameraHealth& camera : health.cameras) {
    page.AddEach(fmt::format(R"(camera="{}",state)", i++), *v1::CameraState_descriptor(),
                 [&](int number) { return number == static_cast<int>(camera.state); });
  }
  page.Begin("lookout_odometry_samples_total", "External odometry, by what became of it.");
  const MotionHealth& odometry = health.odometry;
  for (const auto& [fate, count] :
       {std::pair("accepted", odometry.accepted), std::pair("invalid", odometry.invalid),
        std::pair("late", odometry.late), std::pair("jumped", odometry.jumped)}) {
    page.Add(fmt::format(R"(fate="{}")", fate), count);
  }
  page.Begin("lookout_imu_samples_total", "IMU samples, by what became of them.");
  const ImuCounts& imu = odometry.imu_samples;
  for (const auto& [fate, count] :
       {std::pair("accepted", imu.accepted), std::pair("invalid", imu.invalid), std::pair("late", imu.late)})
    page.Add(fmt::format(R"(fate="{}")", fate), count);
  page.Begin("lookout_motion_aid_state", "1 for how the wheels and the IMU stand with the lidar.");
  for (const auto& aid : {std::pair("wheels", odometry.wheels), std::pair("imu", odometry.imu)}) {
    page.AddEach(fmt::format(R"(aid="{}",state)", aid.first), *v1::AidState_descriptor(),
                 [&](int number) { return number == static_cast<int>(aid.second); });
  }
}

void AddResultMetrics(MetricsPage& page, const Summary& summary) {
  page.Single("lookout_tracks", "Tracks in the last snapshot.", summary.track_count);
  page.Begin("lookout_zone_state", "1 for each zone's state.");
  for (const auto& [name, state] : summary.zones) {
    for (const auto& [word, each] :
         {std::pair("unknown", ZoneState::kUnknown), std::pair("clear", ZoneState::kClear),
          std::pair("occupied", ZoneState::kOccupied)}) {
      page.Add(fmt::format(R"(zone="{}",state="{}")", name.c_str(), word), state == each);
    }
  }
  page.Single("lookout_model_generation", "Of the classifier in use; 0 for the built-in one.",
              summary.learning.model.generation);
  page.Begin("lookout_learning_state", "1 for the state of learning.");
  page.AddEach("state", *v1::LearningState_descriptor(),
               [&](int number) { return number - 1 == static_cast<int>(summary.learning.state); });
}

void AddTimeMetrics(MetricsPage& page, const Summary& summary, Instant now) {
  constexpr std::array kStageNames{"decode", "ground", "cluster", "classify", "track", "odometry", "map"};
  static_assert(kStageNames.size() == kStageCount);
  page.Single("lookout_snapshot_age_seconds", "Since the instant of the last snapshot.",
              Seconds(now - summary.time));
  page.Single("lookout_scans_total", "Scans since the start.", summary.scan_count);
  page.Begin("lookout_stage_seconds_total", "Time spent in each stage.");
  for (std::size_t i = 0; i < kStageCount; ++i)
    page.Add(fmt::format(R"(stage="{}")", kStageNames[i]), Seconds(summary.stage_totals[i]));

  page.Begin("lookout_snapshot_delay_seconds", "From the instant of a snapshot until it was sent.",
             "histogram");
  for (std::size_t i = 0; i < Summary::kDelayBoundsS.size(); ++i)
    page.Add(fmt::format(R"(le="{}")", Summary::kDelayBoundsS[i]), summary.delay_counts[i], "_bucket");
  page.Add(R"(le="+Inf")", summary.snapshot_count, "_bucket");
  page.Add("", Seconds(summary.delay_total), "_sum");
  page.Add("", summary.snapshot_count, "_count");
}

void AddProcessMetrics(MetricsPage& page) {
  page.Single("process_cpu_seconds_total", "CPU time of all threads.",
              Seconds(ReadClock(CLOCK_PROCESS_CPUTIME_ID)));
  std::uint64_t mapped_pages = 0;
  std::uint64_t resident_pages = 0;
  if (std::ifstream("/proc/self/statm") >> mapped_pages >> resident_pages)
    page.Single("process_resident_memory_bytes", "Resident memory.", resident_pages * getpagesize());
}

}  // namespace

std::string MetricsText(const Summary& summary, Instant now) {
  MetricsPage page;
  page.Begin("lookout_build_info", "1, with the release.");
  page.Add(R"(version=")" LOOKOUT_VERSION R"(")", 1);
  AddProcessMetrics(page);
  if (summary.snapshot_count == 0) return page.text();
  AddHealthMetrics(page, summary.health);
  AddLidarMetrics(page, summary.health);
  AddSideInputMetrics(page, summary.health);
  AddResultMetrics(page, summary);
  AddTimeMetrics(page, summary, now);
  return page.text();
}

void Metrics::Listen(Log& log) {
  if (server_) return;
  try {
    server_.emplace(address_, [this] { return Page(); });
    log.Info("serving metrics on " + server_->url());
  } catch (const InputError& refusal) {
    log.WarnRarely(std::string(refusal.what()) + "; trying on. If it lasts, check 'metrics.listen'", Now());
  }
}

std::string Metrics::Page() {
  if (const Summary* newest = newest_.Pop()) served_ = *newest;
  return MetricsText(served_, Now());
}

}  // namespace lookout
