#include "apps/daemon/sensor_stream.hpp"

#include "apps/daemon/clock.hpp"
#include "apps/daemon/named_thread.hpp"
#include "apps/daemon/queue_room.hpp"
#include "io/wire/stream_tap.hpp"
#include "lookout/v1/stream.pb.h"

namespace lookout {
namespace {

constexpr Duration kStreamPeriod = std::chrono::milliseconds(25);
constexpr Duration kUnwatchedPeriod = std::chrono::milliseconds(100);
constexpr Duration kSetupPeriod = std::chrono::seconds(1);

// Two periods of a VLS-128, and of the fastest lidars.
constexpr QueueRoom kStreamRoom{.usual = 384, .fast = 1280};

}  // namespace

SensorStream::SensorStream(const Config& config, std::uint64_t run_id)
    : RecordingQueue(kStreamRoom.For(config), config.stream.has_images ? config.cameras.size() : 0),
      publisher_(StreamEndpoint(config.endpoint, config.stream.port), config.keys, "stream to viewers") {
  Pause(true);
  thread_ = StartThread("stream", [this, &config, run_id] {
    YieldOnWaking();
    Run(config, run_id);
  });
}

void SensorStream::Run(const Config& config, std::uint64_t run_id) {
  v1::RecordingSetup setup;
  setup.set_run_id(run_id);
  setup.set_configuration(config.stored.text);
  setup.mutable_files()->insert(config.stored.files.begin(), config.stored.files.end());
  Instant setup_due;
  v1::SensorStream message;
  while (!stopping_) {
    const bool is_watched = publisher_.IsHeard();
    Pause(!is_watched);
    message.Clear();
    while (const std::optional<RecordEntry> entry = NextInput()) {
      v1::RecordedInput& input = *message.add_inputs();
      if (input.ParseFromString(entry->message) && input.has_outlines())
        *setup.mutable_outlines() = input.outlines();
      if (!input.has_datagram()) message.mutable_inputs()->RemoveLast();
    }
    for (const RecordEntry& entry : OneFrameOfEachCamera())
      message.add_frames()->ParseFromString(entry.message);
    if (is_watched) {
      if (Now() >= setup_due) {
        *message.mutable_setup() = setup;
        setup_due = Now() + kSetupPeriod;
      }
      const std::string bytes = message.SerializeAsString();
      publisher_.Send(std::as_bytes(std::span(bytes)));
    } else {
      setup_due = {};
    }
    std::this_thread::sleep_for(is_watched ? kStreamPeriod : kUnwatchedPeriod);
  }
}

}  // namespace lookout
