#include "io/recordings/record/zones_message.hpp"

#include <gmock/gmock.h>

#include "io/recordings/capture/recording.hpp"
#include "io/recordings/record/format.hpp"
#include "io/recordings/record/recording_writer.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using testing::ElementsAre;

ZonesAndBody WithZone(const char* name) {
  return {{{.name = name, .corners = {{0, 0}, {1, 0}, {0, 1}}, .bottom_m = 0.1F}},
          {Eigen::AlignedBox3f(Eigen::Vector3f(1, 2, 3), Eigen::Vector3f(4, 5, 6))}};
}

// A run of two files, with a reload in the first.
class ReloadedRun : public testing::Test {
 protected:
  ReloadedRun() {
    RecordingWriter writer({.path = folder.path(), .max_bytes = 400'000}, SetupFor({}, 1, {}), {});
    v1::RecordedInput input;
    *input.mutable_outlines() = ToMessage(WithZone("reloaded"));
    writer.Write({RecordEntry::Type::kZones, {}, input.SerializeAsString()});
    first_file = writer.path();
    input.mutable_datagram()->set_payload(std::string(1000, 'x'));
    while (writer.path() == first_file) {
      input.set_number(input.number() + 1);
      writer.Write(input);
    }
    writer.Close();
  }

  std::vector<std::string> ReloadsPlayed(const Config& config = {}) {
    std::vector<std::string> names;
    const auto recording = OpenRecording(folder.path(), config);
    while (const auto input = recording->Next()) {
      if (const auto* update = std::get_if<ZonesUpdate>(&*input))
        names.emplace_back(update->settings->zones.at(0).name.c_str());
    }
    return names;
  }

  ScratchFolder folder;
  std::filesystem::path first_file;
};

TEST_F(ReloadedRun, PlaysItOnceAlsoWhenItsFileIsGone) {
  EXPECT_THAT(ReloadsPlayed(), ElementsAre("reloaded"));
  std::filesystem::remove(first_file);
  EXPECT_THAT(ReloadsPlayed(), ElementsAre("reloaded"));
}

TEST_F(ReloadedRun, ZonesThatTheUserSetsTakeItsPlace) {
  Config config;
  config.perception.zones = WithZone("mine").zones;
  EXPECT_THAT(ReloadsPlayed(config), ElementsAre());
}

TEST_F(ReloadedRun, IsSparedByABlackBoxInItsFolder) {
  const RecordingFolder tight(folder.path(), 1, kBlackBoxNamePrefix);
  std::ignore = tight.NextFile({});
  EXPECT_TRUE(exists(first_file));
}

TEST(ZonesMessage, KeepsHowASweptZoneStops) {
  ZonesAndBody outlines = WithZone("stop");
  outlines.zones[0].stopping = Stopping{{{0, 0}, {2, 0}, {0, 2}}, 0.25F, 0.5F, 3, 4};
  v1::RecordedOutlines message = ToMessage(outlines);
  const Stopping read = ToZonesAndBody(message).value().zones[0].stopping.value();
  EXPECT_EQ(read.outline, outlines.zones[0].stopping->outline);
  EXPECT_THAT(read, testing::FieldsAre(testing::_, 0.25F, 0.5F, 3, 4));
  message.mutable_zones(0)->mutable_stopping()->set_braking_mps2(0);
  EXPECT_FALSE(ToZonesAndBody(message));
}

TEST(ZonesMessage, ComesBackTheSameOrIsRefused) {
  const v1::RecordedOutlines sound = ToMessage(WithZone("stop"));
  EXPECT_TRUE(AreSame(ToMessage(ToZonesAndBody(sound).value()), sound));
  for (const auto damage : std::initializer_list<void (*)(v1::RecordedOutlines&)>{
           [](auto& message) { message.mutable_zones(0)->set_name(std::string(16, 'x')); },
           [](auto& message) { message.mutable_zones(0)->add_x_m(1); },
           [](auto& message) { message.mutable_zones(0)->set_y_m(0, NAN); },
           [](auto& message) { message.mutable_body(0)->clear_most_m(); }}) {
    v1::RecordedOutlines message = sound;
    damage(message);
    EXPECT_FALSE(ToZonesAndBody(message));
  }
}

}  // namespace
}  // namespace lookout
