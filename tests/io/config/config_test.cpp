#include "io/config/config.hpp"

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "core/base/input_error.hpp"
#include "io/text/yaml_reader.hpp"
#include "sensors/velodyne/lidar_model.hpp"
#include "support/property.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_models.hpp"

namespace lookout {
namespace {

using namespace std::chrono_literals;
using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using testing::ThrowsMessage;

Config Load(const std::string& text, const std::vector<std::string>& settings = {}) {
  YamlDocument document(text, "robot.yaml");
  for (const std::string& setting : settings) document.Set(setting);
  return ReadConfig(document);
}

std::string Refusal(const std::string& text, const std::vector<std::string>& settings = {}) {
  try {
    Load(text, settings);
  } catch (const InputError& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Config, ASweptZoneTakesTheBodyOrItsOwnPolygonAndStartsAtAStandstill) {
  const std::string swept = "zones: [{name: stop, swept: {reaction_s: 0.3, braking_mps2: 2, margin_m: 0.2}";
  const auto front_m = [](const std::string& text) {
    return Load(text).perception.zones.at(0).corners.at(0).x();
  };
  EXPECT_FLOAT_EQ(front_m(swept + "}]\nvehicle: {body: [{x_m: [-1, 1], y_m: [-1, 1], z_m: [0, 1]}]}"), 1.2F);
  EXPECT_FLOAT_EQ(front_m(swept + ", polygon_m: [[0, -1], [2, 0], [0, 1]]}]"), 2.2F);
  EXPECT_THAT(Refusal(swept + "}]"), HasSubstr("set 'vehicle.body'"));
}

TEST(Config, NothingIsVouchedForUnlessItSaysSo) {
  EXPECT_FALSE(Load("").perception.starts_clear);
  EXPECT_TRUE(Load("vehicle: {starts_clear: true}").perception.starts_clear);
}

TEST(Config, RefusesAStepThatWouldHideAZonesObject) {
  const std::string zones =
      "zones: [{name: slow, polygon_m: [[1, 0], [2, 0], [2, 1]], object_height_m: 0.8},\n"
      "        {name: stop, polygon_m: [[1, 0], [2, 0], [2, 1]]}]";
  EXPECT_EQ(Load(zones).perception.step_m, 0.08F);
  EXPECT_EQ(Load(zones, {"vehicle.step_m=0.19"}).perception.step_m, 0.19F);
  EXPECT_THAT(Refusal(zones, {"vehicle.step_m=0.2"}),
              AllOf(StartsWith("--set vehicle.step_m"), HasSubstr("0.2 m object that the zone 'stop'")));
}

TEST(Config, ReadsTheServicesSettings) {
  EXPECT_FALSE(Load("").service.metrics);
  const ServiceOptions service = Load(
                                     "real_time: {priority: 0, cpus: [2, 3]}\n"
                                     "black_box: {seconds: 2.5, max_mb: 50, images: true}\n"
                                     "metrics: {listen: '127.0.0.1:9740'}")
                                     .service;
  EXPECT_EQ(service.real_time.priority, 0);
  EXPECT_THAT(service.real_time.cpus, testing::ElementsAre(2, 3));
  EXPECT_EQ(service.black_box.length, 2500ms);
  EXPECT_EQ(service.black_box.max_bytes, 50'000'000);
  EXPECT_TRUE(service.black_box.keeps_images);
  EXPECT_EQ(service.metrics.value().port, 9740);
  EXPECT_THAT(Refusal("", {"recording.folder=a", "black_box.folder=./a/"}), HasSubstr("its own"));
  EXPECT_THAT(Refusal("metrics: {listen: 9740}"), HasSubstr("expected an IPv4 address and a port"));
}

TEST(Config, TheExampleShowsTheDefaults) {
  const Config example = ReadConfig(YamlDocument::FromFile(EXAMPLE_CONFIG));
  const Config defaults = Load("");
  EXPECT_EQ(example.inlets.at(0).listen, defaults.inlets.at(0).listen);
  EXPECT_EQ(example.odometry_endpoint, defaults.odometry_endpoint);
  EXPECT_EQ(example.recording.max_bytes, defaults.recording.max_bytes);
  EXPECT_EQ(example.recording.path, "");
  EXPECT_EQ(example.endpoint, defaults.endpoint);
  EXPECT_EQ(example.perception.snapshot_period, defaults.perception.snapshot_period);
  const SegmenterOptions& shown = example.perception.lidars.at(0).segmenter;
  EXPECT_EQ(shown.min_range_m, defaults.perception.lidars.at(0).segmenter.min_range_m);
  EXPECT_EQ(shown.max_range_m, defaults.perception.lidars.at(0).segmenter.max_range_m);
  EXPECT_THAT(defaults.endpoint, StartsWith("tcp://127.0.0.1:"));
}

TEST(Config, ReadsEveryKey) {
  const Config config = Load(R"(
lidars:
  - listen: 127.0.0.1:2400
    sender: 127.0.0.2
    position_port: 8400
    model: hdl-32e
    mount: {x_m: 1, y_m: -2, z_m: +0.5, roll_deg: 180, pitch_deg: 10, yaw_deg: -90}
    min_range_m: 0.4
    max_range_m: 050
  - {listen: "0.0.0.0:2369", model: auto}
motion: {source: fixed}
publish: {endpoint: "ipc:///run/lookout/out", rate_hz: 200}
state_dir: /nowhere/lookout
learning: {enabled: no, method: svm}
)");
  EXPECT_EQ(config.inlets.at(0).listen, (ListenAddress{"127.0.0.1", 2400}));
  EXPECT_EQ(config.inlets.at(0).sender, 0x7F000002);
  EXPECT_EQ(config.inlets.at(0).position_port, 8400);
  EXPECT_EQ(config.inlets.at(1).listen, (ListenAddress{"0.0.0.0", 2369}));
  const LidarOptions& first = config.perception.lidars.at(0);
  EXPECT_EQ(first.decoder.model, "hdl-32e");
  EXPECT_EQ(first.segmenter.mount.position_m, Eigen::Vector3f(1, -2, 0.5));
  EXPECT_FLOAT_EQ(first.segmenter.mount.roll_rad, Radians(180.0F));
  EXPECT_FLOAT_EQ(first.segmenter.mount.pitch_rad, Radians(10.0F));
  EXPECT_FLOAT_EQ(first.segmenter.mount.yaw_rad, Radians(-90.0F));
  EXPECT_FLOAT_EQ(first.segmenter.min_range_m, 0.4F);
  EXPECT_FLOAT_EQ(first.segmenter.max_range_m, 50);
  EXPECT_EQ(config.perception.lidars.at(1).decoder.model, "");
  EXPECT_EQ(config.endpoint, "ipc:///run/lookout/out");
  EXPECT_EQ(config.perception.snapshot_period, 5ms);
  EXPECT_EQ(config.state_dir, "/nowhere/lookout");
  EXPECT_FALSE(config.learning.enabled);
  EXPECT_EQ(config.learning.method, Method::kSvm);
}

TEST(Config, NamesThePlaceAndTheCauseOfEachMistake) {
  const std::vector<std::pair<std::string, std::string>> mistakes{
      {"publish:\n  rate_hs: 5", "robot.yaml:2: publish.rate_hs: unknown key; did you mean 'rate_hz'?"},
      {"lidars:\n- mount:\n    yaw: 5", ":3: lidars.0.mount.yaw: unknown key; did you mean 'yaw_deg'?"},
      {"publish:\n  rate_hz: 5\n  rate_hz: 6", "robot.yaml:3: rate_hz: repeated key, first on line 2"},
      {"publish:\n  rate_hz: 201", ":2: publish.rate_hz: expected a number from 5 to 200, not '201'"},
      {"publish:\n  rate_hz: 12,5", "not '12,5'"},
      {"publish:\n  rate_hz: nan", "not 'nan'"},
      {"publish:\n  rate_hz:\n\n\n", ":2: publish.rate_hz: expected a number, but it is empty"},
      {"publish: {rate_hz: [5]}", "expected a number, not a list"},
      {"publish: {endpoint: 'tcp://127.0.0.1:70000'}", "a port up to 65535"},
      {"lidars: [{listen: '0.0.0.0:70000'}]", "lidars.0.listen: expected an IPv4 address and a port"},
      {"lidars: [{listen: 2368}]", "lidars.0.listen: expected an IPv4 address and a port"},
      {"lidars: [{model: VLP16}]", "unknown value 'VLP16'; did you mean 'vlp-16'?"},
      {"lidars: [{min_range_m: 9, max_range_m: 8}]", "lidars.0: nothing lies between"},
      {"lidars: [{}, {}]", "lidars.1: another lidar listens on 0.0.0.0:2368"},
      {"lidars: [{sender: 10.0.0.1}, {}]", "give each its own 'sender'"},
      {"lidars: [{sender: 10.0.0.1}, {sender: 10.0.0.1}]", "give each its own 'sender'"},
      {"lidars: [{sender: '10.0.0.1:2368'}]", "lidars.0.sender: expected the sensor's IPv4 address"},
      {"lidars: []", "lidars: expected 1 to 8 items, not 0"},
      {"lidars:\n  listen: 0.0.0.0:1", ":1: lidars: expected a list, not keys"},
      {"learning: {enabled: 2}", "expected true or false, not '2'"},
      {"state_dir: ~/lookout", "not expanded"},
      {"# Slower\rpublish:\r  rate_hz: 5\r", "robot.yaml: a line ends in a bare CR"},
      {"lidars:\n\t- model: auto", "no tabs"},
      {"motion: &a {}\nlearning: *a", "robot.yaml:2: aliases"},
      {"motion:\n---\npublish:", "robot.yaml:2: stray text or a second document"},
      {"\nmotion: {source: fixed", "robot.yaml:2: "},
      {"motion: " + std::string(5000, '[') + std::string(5000, ']'), "nested more than 16 deep"},
  };
  for (const auto& [text, message] : mistakes) EXPECT_THAT(Refusal(text), HasSubstr(message));
}

TEST(Config, SettingsOverrideTheFileAndKeepTheRest) {
  const Config config = Load("lidars: [{max_range_m: 30}]\npublish: {rate_hz: 10}",
                             {"publish.rate_hz=20", "lidars.1.listen=127.0.0.1:9", "state_dir=/a #b=c"});
  EXPECT_EQ(config.perception.snapshot_period, 50ms);
  EXPECT_EQ(config.perception.lidars.at(0).segmenter.max_range_m, 30);
  EXPECT_EQ(config.inlets.at(1).listen.port, 9);
  EXPECT_EQ(config.state_dir, "/a #b=c");
}

TEST(Config, ABadSettingIsNotBlamedOnTheFile) {
  const std::string file = "lidars: [{}]\npublish: {rate_hz: 10}";
  for (const char* setting : {"publish.rate_hz=1", "publish.rat=9", "publish", "=1", "lidars.listen=1",
                              "publish.rate_hz.x=1", "publish..x=1", "lidars.9.model=auto"}) {
    EXPECT_THAT(Refusal(file, {setting}), StartsWith("--set ")) << setting;
  }
}

TEST(Config, ReadsFilesAsEditorsSaveThem) {
  for (const char* text :
       {"\xEF\xBB\xBFpublish:\r\n  rate_hz: 10\r\n", "---\npublish:\n  rate_hz: '10' # Hz\n...\n",
        "motion:\n  # source: fixed\npublish:\n    rate_hz: 1e1  \n\n"}) {
    EXPECT_EQ(Load(text).perception.snapshot_period, 100ms) << text;
  }
}

TEST(Config, AnyTextIsReadOrRefused) {
  ExpectProperty(
      [] {
        const auto words = *rc::gen::container<std::vector<const char*>>(
            rc::gen::element<const char*>("lidars", "mount", ": ", "\n", "  ", "- ", "[", "]", "{", "}", ",",
                                          "?", "'", "1", "~", "&a", "*a", "---", "!", "|", "\t"));
        std::string text;
        for (const char* word : words) text += word;
        const std::string verdict = Refusal(text);
        RC_ASSERT(verdict == "accepted" || verdict.starts_with("robot.yaml:"));
      },
      2000);
}

TEST(Config, AFileThatCannotBeUsedIsNamed) {
  const ScratchFolder folder;
  const auto refusal = [](const char* cause) { return ThrowsMessage<InputError>(HasSubstr(cause)); };
  EXPECT_THAT([&] { YamlDocument::FromFile(folder.path() / "a.yaml"); }, refusal("a.yaml: No such file"));
  EXPECT_THAT([&] { YamlDocument::FromFile(folder.path()); }, refusal("Is a directory"));
  const auto large = folder.Write("b.yaml", std::string(kMaxYamlBytes + 1, '#'));
  EXPECT_THAT([&] { YamlDocument::FromFile(large); }, refusal("b.yaml: larger than"));
}

TEST(Config, LoadsTheModelInTheStateFolderBesideTheFile) {
  const ScratchFolder folder;
  const YamlDocument document = YamlDocument::FromFile(folder.Write("robot.yaml", "state_dir: ."));
  Config config = ReadConfig(document);
  EXPECT_THAT(UseStoredModel(config), testing::IsEmpty());
  EXPECT_EQ(config.perception.model, nullptr);

  folder.Write("generation-000001.learned", AsText(SerialiseModel(*BuiltInModel())));
  const auto damaged = folder.Write("generation-000002.learned", "damaged");
  EXPECT_THAT(UseStoredModel(config), testing::ElementsAre(HasSubstr("000002.learned is damaged")));
  EXPECT_NE(config.perception.model, nullptr);
  EXPECT_EQ(config.perception.learning.model.generation, 1);
  EXPECT_TRUE(exists(damaged));
}

TEST(YamlDocument, AStoredOneStandsAloneUntilAFileIsNamedAnew) {
  const ScratchFolder folder;
  YamlDocument original = YamlDocument::FromFile(folder.Write("robot.yaml", "file: a.xml\nlist: [{}, ~]"));
  original.Set("text=null # \u00e4: [");
  const auto read = [](const YamlDocument& document) {
    std::string content;
    YamlValue(document).Map([&](YamlMap& map) {
      content = map.Require("file").FileContent(9);
      EXPECT_EQ(map.Require("list").List(0, 9).size(), 2);
      EXPECT_EQ(map.Require("text").Text(), "null # \u00e4: [");
    });
    return content;
  };
  folder.Write("a.xml", "then");
  EXPECT_EQ(read(original), "then");

  const std::filesystem::path changed = folder.Write("a.xml", "now");
  YamlDocument stored = YamlDocument::FromStored(original.Store(), "drive.mcap");
  EXPECT_EQ(read(stored), "then");
  stored.Set("file=" + changed.string());
  EXPECT_EQ(read(stored), "now");
}

TEST(YamlReader, AMisspelledRequiredKeyIsFoundOnItsOwnLine) {
  const YamlDocument document("a: 1\nshpe: box", "scene.yaml");
  EXPECT_THAT([&] { YamlValue(document).Map([](YamlMap& map) { map.Require("shape"); }); },
              ThrowsMessage<InputError>(AllOf(StartsWith("scene.yaml:2: shpe"), HasSubstr("'shape'"))));
}

}  // namespace
}  // namespace lookout
