#include "apps/viewer/live_show.hpp"

#include <memory>
#include <thread>

#include "apps/viewer/frame_writer.hpp"
#include "core/base/input_error.hpp"
#include "core/perception/perception.hpp"
#include "io/recordings/record/zones_message.hpp"
#include "io/wire/stream_tap.hpp"
#include "sensors/camera/video/image_codec.hpp"
#include "sensors/lidars/makers.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using LiveClock = std::chrono::steady_clock;

constexpr Duration kLiveFramePeriod = 100ms;

// Labels a daemon's returns as the daemon does.
class Understudy {
 public:
  explicit Understudy(const v1::RecordingSetup& setup)
      : config_(ConfigOf(setup)),
        maker_(config_),
        perception_(config_.perception, MakeLidarDecoder, maker_) {}

  void Take(const v1::SensorStream& message) {
    if (const auto outlines = ToZonesAndBody(message.setup().outlines());
        outlines && message.setup().has_outlines()) {
      perception_.Process(ZonesUpdate{std::make_shared<ZonesAndBody>(ZonesAndBody{{}, outlines->body})});
      maker_.SetBody(outlines->body);
    }
    for (const v1::RecordedInput& input : message.inputs()) {
      const v1::RecordedInput::Datagram& datagram = input.datagram();
      if (datagram.lidar() >= config_.inlets.size()) continue;
      perception_.Process(Datagram{datagram.lidar(),
                                   std::as_bytes(std::span(datagram.payload())),
                                   Instant(Duration(input.monotonic_ns())),
                                   {}});
    }
    for (const v1::RecordedFrame& frame : message.frames()) {
      const auto picture = CompressedFrame({frame.image().begin(), frame.image().end()},
                                           Instant(Duration(frame.monotonic_ns())));
      if (picture && frame.camera() < config_.cameras.size())
        maker_.Add(frame.camera(), *picture, config_.cameras[frame.camera()]);
    }
  }

  [[nodiscard]] const SceneryMaker& maker() const { return maker_; }

 private:
  static Config ConfigOf(const v1::RecordingSetup& setup) {
    StoredYaml stored{setup.configuration(), {setup.files().begin(), setup.files().end()}};
    Config config = ReadConfig(YamlDocument::FromStored(std::move(stored), "the daemon's configuration"));
    // Only the labels are wanted.
    config.perception.motion_source = MotionSource::kFixed;
    config.perception.zones.clear();
    config.perception.snapshot_period = kLiveFramePeriod;
    return config;
  }

  Config config_;
  SceneryMaker maker_;
  Perception perception_;
};

class LiveShow {
 public:
  LiveShow(const std::string& endpoint, const std::optional<ClientKeys>& keys)
      : endpoint_(endpoint), keys_(keys), client_(endpoint, keys) {}

  void Rest() {
    tap_.reset();
    understudy_.reset();
  }

  void TakeStreamUntil(Instant end) {
    const auto snapshot = client_.Latest().Fresh();
    if (snapshot && (!tap_ || tap_->HasFailed() || snapshot->run_id() != run_id_)) {
      Rest();
      run_id_ = snapshot->run_id();
      tap_.emplace(StreamEndpoint(endpoint_, snapshot->stream_port()), keys_);
    }
    if (!tap_) return std::this_thread::sleep_until(end);
    while (LiveClock::now() < end) {
      if (const auto message = tap_->Receive(
              std::chrono::ceil<std::chrono::milliseconds>(std::max<Duration>(end - LiveClock::now(), 1ms))))
        Take(*message);
    }
  }

  FrameBytes MakeFrame() {
    // Waiting for one lets its delay be measured.
    client_.Latest();
    const Reading reading = client_.Next(250ms);
    const auto snapshot = reading.Fresh();
    if (!snapshot) return ToFrame({.source = endpoint_, .trouble = reading.why_stale()});
    Caption caption{.source = endpoint_};
    const Duration delay =
        std::chrono::system_clock::now().time_since_epoch() - Duration(snapshot->received_ns());
    if (snapshot->health().status() != v1::STATUS_BLIND && delay > 0s && delay < 10s)
      caption.latency_ms = Seconds(delay) * 1000;
    if (understudy_ && snapshot->run_id() == run_id_)
      return ToFrame(caption, understudy_->maker().Make(*snapshot));
    return ToFrame(caption, SceneryMaker(Config{}).Make(*snapshot));
  }

 private:
  void Take(const v1::SensorStream& message) {
    if (!understudy_ && message.has_setup()) {
      try {
        understudy_.emplace(message.setup());
      } catch (const InputError&) {
        return;  // It is a newer daemon's. Its tracks are still shown.
      }
    }
    if (understudy_) understudy_->Take(message);
  }

  std::string endpoint_;
  std::optional<ClientKeys> keys_;
  Client client_;
  std::uint64_t run_id_ = 0;
  std::optional<StreamTap> tap_;
  std::optional<Understudy> understudy_;
};

}  // namespace

void ShowDaemon(const std::string& endpoint, const std::optional<ClientKeys>& keys, Board& board) {
  LiveShow show(endpoint, keys);
  for (Instant due = LiveClock::now(); !board.is_closed();
       due = std::max(due + kLiveFramePeriod, LiveClock::now() + kLiveFramePeriod / 2)) {
    if (board.is_watched()) {
      show.TakeStreamUntil(due);
      board.Post(show.MakeFrame());
    } else {
      show.Rest();
      board.Post(nullptr);  // The next page must not be shown the past.
      board.NextCommand(LiveClock::now() + kLiveFramePeriod);
    }
  }
}

}  // namespace lookout
