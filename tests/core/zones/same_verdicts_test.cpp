#include <gmock/gmock.h>

#include <map>
#include <memory>

#include "core/learning/learned_state.hpp"
#include "core/zones/zone_trial.hpp"
#include "lab/simulation/dice.hpp"
#include "sensors/lidars/makers.hpp"
#include "support/test_models.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;

// Every other period is a multiple of this one, so that each of their snapshots has a partner.
constexpr Duration kShortestPeriod = 5ms;
constexpr Duration kLongestPeriod = 200ms;

// All that a controller may stop or drive by.
struct SafetyFacts {
  std::vector<ZoneState> states;
  std::array<float, kDirectionCount> free_range_m{};
  std::array<float, kDirectionCount> drop_range_m{};
};

// One of several pipelines that hear the same packets.
class Listener : private PerceptionObserver {
 public:
  explicit Listener(const PerceptionOptions& options) : perception(options, MakeLidarDecoder, *this) {}

  std::map<Instant, SafetyFacts> facts;
  int label_count = 0;
  Perception perception;

 private:
  void OnSnapshot(const Snapshot& snapshot) override {
    SafetyFacts& now = facts[snapshot.time] = {{}, snapshot.free_range_m, snapshot.drop_range_m};
    for (const ZoneReport& zone : snapshot.zones) now.states.push_back(zone.state);
  }
  void OnTeacherLabel(const TeacherLabel& /*label*/) override { ++label_count; }
};

// Adults and children cross the way of a vehicle that drives a bend, past low boxes.
Scene RandomCrossing(std::uint64_t seed, Dice& dice) {
  Scene scene{
      .objects = OpenYard(),
      .sensor = LidarAt(dice.Uniform(0.5, 1.1)),
      .vehicle = {.motion = {.vx_mps = dice.Uniform(0.5, 1.5), .yaw_rate_radps = dice.Uniform(-0.15, 0.15)}},
      .seed = seed};
  for (const double side : {-1, 1, -1, 1}) {
    scene.objects.push_back({.shape = Shape::kPerson,
                             .motion = {.x_m = dice.Uniform(4.5, 8),
                                        .y_m = side * dice.Uniform(1.5, 3.5),
                                        .vx_mps = dice.Uniform(-0.5, 0.5),
                                        .vy_mps = -side * dice.Uniform(0.8, 1.8)},
                             .height_m = dice.Uniform(0.9, 1.9)});
    scene.objects.push_back({.motion = {.x_m = dice.Uniform(-3, 9), .y_m = side * dice.Uniform(2.5, 6)},
                             .height_m = dice.Uniform(0.2, 0.7)});
  }
  return scene;
}

std::shared_ptr<const Model> RandomModel(Dice& dice) {
  return ModelThatSays(static_cast<Kind>(dice.Uniform(0, kKindCount)));
}

// A box around each thing that the camera faces, with a label that is mostly wrong, and one around nothing.
ImageBoxes RandomBoxes(const Truth& truth, Instant time, Dice& dice) {
  ImageBoxes found{0, time, time, Intrinsics::Ideal(640, 480, Radians(90.0F)), {.position_m = {0, 0, 1}}};
  const CameraModel camera(found.intrinsics, found.mount);
  const auto add = [&](const Eigen::Vector2f& place_m, float top_m) {
    const auto first_px = camera.Project({place_m.x(), place_m.y() + 0.25F, top_m});
    const auto last_px = camera.Project({place_m.x(), place_m.y() - 0.25F, 0});
    if (first_px && last_px)
      found.boxes.push_back(
          {{*first_px, *last_px}, static_cast<BoxLabel>(dice.Uniform(0, 5)), dice.Uniform(0.6, 1)});
  };
  for (const TrueObject& object : truth.objects) add(object.box.centre_m, object.top_m);
  add({dice.Uniform(3, 9), dice.Uniform(-2, 2)}, 1.75F);
  return found;
}

PerceptionOptions PublishingEvery(Duration period, const Scene& scene) {
  PerceptionOptions options = StartingClear({});
  options.lidars[0].segmenter.mount = scene.sensor.mount;
  options.zones = {Rectangle(0.5, 2, 0.5), Rectangle(2, 5, 1)};
  options.zones[1].name = "farther";
  options.snapshot_period = period;
  return options;
}

void ExpectSameFacts(const Listener& reference, const Listener& other) {
  ASSERT_THAT(other.facts, testing::SizeIs(testing::Ge(10)));
  for (const auto& [time, facts] : other.facts) {
    SCOPED_TRACE(testing::Message() << "at " << Seconds(time.time_since_epoch()) << " s");
    ASSERT_TRUE(reference.facts.contains(time));
    const SafetyFacts& expected = reference.facts.at(time);
    ASSERT_EQ(facts.states, expected.states);
    ASSERT_THAT(facts.free_range_m, testing::ElementsAreArray(expected.free_range_m));
    ASSERT_THAT(facts.drop_range_m, testing::ElementsAreArray(expected.drop_range_m));
  }
}

class SameVerdicts : public testing::TestWithParam<int> {
 protected:
  // `every_turn` may give the pipelines more input.
  void Play(std::initializer_list<Listener*> others,
            const std::function<void(const Truth&, Instant)>& every_turn = {}) {
    SimulatedLidar lidar(scene);
    for (Instant now, turn_end(100ms); now < Instant(3s);) {
      const SimulatedPacket& packet = lidar.NextPacket();
      now = packet.time;
      const Datagram datagram{.lidar = 0, .payload = packet.bytes, .arrival = now, .drops = {}};
      reference.perception.Process(datagram);
      for (Listener* const other : others) other->perception.Process(datagram);
      if (now < turn_end || !every_turn) continue;
      every_turn(lidar.TruthAt(now), now);
      turn_end += 100ms;
    }
  }

  [[nodiscard]] std::set<ZoneState> StatesMet() const {
    std::set<ZoneState> states;
    for (const auto& [time, facts] : reference.facts) states.insert(facts.states.begin(), facts.states.end());
    return states;
  }

  Dice dice{static_cast<std::uint64_t>(GetParam()), 0};
  Scene scene = RandomCrossing(GetParam(), dice);
  Listener reference{PublishingEvery(kShortestPeriod, scene)};
};

INSTANTIATE_TEST_SUITE_P(BySeed, SameVerdicts, testing::Values(1, 2, 3));

TEST_P(SameVerdicts, AtAnyPublishingRate) {
  const Duration period =
      kShortestPeriod * static_cast<int>(dice.Uniform(2, kLongestPeriod / kShortestPeriod));
  Listener slowest(PublishingEvery(kLongestPeriod, scene));
  Listener between(PublishingEvery(period, scene));
  Play({&slowest, &between});
  EXPECT_THAT(StatesMet(), testing::SizeIs(3));
  ExpectSameFacts(reference, slowest);
  ExpectSameFacts(reference, between);
}

TEST_P(SameVerdicts, WithAnyModelAndAnyTeacher) {
  PerceptionOptions options = PublishingEvery(20ms, scene);
  options.model = BlankModel();
  Listener clueless(options);
  options.model = nullptr;
  options.camera_count = 1;
  options.learns = true;
  Listener taught(options);
  Play({&clueless, &taught}, [&](const Truth& truth, Instant now) {
    taught.perception.Process(CameraReport{.captured = now, .arrival = now});
    taught.perception.Process(RandomBoxes(truth, now, dice));
    if (dice.Uniform() < 0.2F) taught.perception.Process(LearningUpdate{RandomModel(dice), {}, now});
  });
  EXPECT_GT(taught.label_count, 0);
  ExpectSameFacts(reference, clueless);
  ExpectSameFacts(reference, taught);
}

}  // namespace
}  // namespace lookout
