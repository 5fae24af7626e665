#include "gate/measures.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <numbers>
#include <optional>
#include <random>
#include <regex>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include "support/running_program.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {
namespace {

using std::filesystem::path;

std::string OutputOfLookout(std::vector<std::string> words) {
  words.insert(words.begin(), LOOKOUT_TOOL);
  RunningProgram program(words);
  if (program.ExitStatus() != 0) throw std::runtime_error("lookout failed: " + program.Errors());
  return program.Output();
}

std::string BytesOf(const path& file) {
  std::ostringstream bytes;
  if (!(bytes << std::ifstream(file, std::ios::binary).rdbuf()))
    throw std::runtime_error("cannot read " + file.string());
  return bytes.str();
}

Scores RunEval(const std::string& what, const path& input, std::vector<std::string> options) {
  options.insert(options.begin(), {"eval", what, input, "--json"});
  const std::string json = OutputOfLookout(options);
  const std::regex token(R"re("([^"]+)":(\{|[-0-9.]+)|\})re");
  Scores scores;
  std::vector<std::string> prefixes{"", ""};  // The second is that of the outermost object.
  for (auto match = std::sregex_iterator(json.begin(), json.end(), token); match != std::sregex_iterator();
       ++match) {
    if (match->str() == "}") {
      prefixes.pop_back();
    } else if (match->str(2) == "{") {
      prefixes.push_back(prefixes.back() + match->str(1) + ".");
    } else {
      scores[prefixes.back() + match->str(1)] = std::stod(match->str(2));
    }
  }
  return scores;
}

struct LabelledReturn {
  std::size_t index = 0;  // 384 x packet + 32 x block + channel.
  double range_m = 0;
  std::string_view label;
};

void ForEachReturn(const path& capture, const std::function<void(const LabelledReturn&)>& use) {
  std::istringstream table(OutputOfLookout({"points", capture}));
  std::string line;
  std::getline(table, line);
  if (!line.starts_with("scan,index,x,y,z,intensity,ring,label,"))
    throw std::runtime_error("unexpected columns: " + line);
  while (std::getline(table, line)) {
    char* rest = line.data();
    const auto next = [&] {
      const double number = std::strtod(rest, &rest);
      ++rest;
      return number;
    };
    const auto [scan, index, x_m, y_m, z_m, intensity, ring] =
        std::array{next(), next(), next(), next(), next(), next(), next()};
    use({static_cast<std::size_t>(index), std::hypot(x_m, y_m, z_m), {rest, std::strcspn(rest, ",")}});
  }
}

template <typename Field>
Field FieldAt(const char* bytes) {
  Field field;
  std::memcpy(&field, bytes, sizeof field);
  return field;
}

// The payloads of the Velodyne data packets in the bytes of a little-endian pcap file of Ethernet frames.
std::vector<char*> DataPacketsIn(std::string& pcap) {
  constexpr std::size_t kFileHeaderBytes = 24;
  constexpr std::size_t kRecordHeaderBytes = 16;
  constexpr std::size_t kFrameHeaderBytes = 42;
  constexpr std::size_t kPayloadBytes = 1206;
  std::vector<char*> packets;
  for (std::size_t frame = kFileHeaderBytes + kRecordHeaderBytes; frame < pcap.size();) {
    const std::size_t size = FieldAt<std::uint32_t>(&pcap[frame - 8]);
    if (size == kFrameHeaderBytes + kPayloadBytes && frame + size <= pcap.size())
      packets.push_back(&pcap[frame + kFrameHeaderBytes]);
    frame += size + kRecordHeaderBytes;
  }
  return packets;
}

// How far a VLP-16's beam goes to an upright cylinder on its x axis, if it meets it.
std::optional<double> RangeToCylinderM(double axis_m, double azimuth_deg, int laser) {
  constexpr double kRadiusM = 0.25;
  constexpr double kDegree = std::numbers::pi / 180;
  const double along_m = axis_m * std::cos(azimuth_deg * kDegree);
  const double discriminant = along_m * along_m - axis_m * axis_m + kRadiusM * kRadiusM;
  if (along_m <= 0 || discriminant <= 0) return std::nullopt;
  return (along_m - std::sqrt(discriminant)) / std::cos((laser % 2 == 0 ? laser - 15 : laser) * kDegree);
}

// Returns, by index, whether a return is now the cylinder's. What was nearer stays in front of it.
std::vector<bool> InsertCylinder(double axis_m, std::string& pcap) {
  constexpr double kUnitM = 0.002;
  constexpr double kSecondFiringDeg = 0.2;
  constexpr std::uint8_t kIntensityOfSmoke = 1;
  std::mt19937 random(1);
  std::normal_distribution<double> noise_m(0, 0.01);
  std::vector<bool> is_cylinder;
  for (char* const packet : DataPacketsIn(pcap)) {
    for (int slot = 0; slot < 384; ++slot) {
      const int channel = slot % 32;
      char* const block = packet + 100 * (slot / 32);
      char* const echo = block + 4 + 3 * channel;
      const double azimuth_deg =
          FieldAt<std::uint16_t>(block + 2) / 100.0 + (channel < 16 ? 0 : kSecondFiringDeg);
      const std::optional<double> range_m = RangeToCylinderM(axis_m, azimuth_deg, channel % 16);
      const double recorded_m = FieldAt<std::uint16_t>(echo) * kUnitM;
      is_cylinder.push_back(range_m && (recorded_m == 0 || *range_m < recorded_m));
      if (!is_cylinder.back()) continue;
      const auto units = static_cast<std::uint16_t>(std::lround((*range_m + noise_m(random)) / kUnitM));
      std::memcpy(echo, &units, sizeof units);
      echo[2] = kIntensityOfSmoke;
    }
  }
  return is_cylinder;
}

}  // namespace

Measure Eval(const std::string& what, const std::string& input, const std::vector<std::string>& options) {
  return [=](const path& data) { return RunEval(what, data / input, options); };
}

Measure FixedSensor(const std::string& set, const std::string& scans) {
  return [=](const path& data) {
    const ScratchFolder joined;
    if (!scans.empty()) {
      for (const path& part : {data / set / "boxes.csv", data / set / "poses.txt", data / scans / "velodyne"})
        std::filesystem::create_symlink(std::filesystem::absolute(part), joined.path() / part.filename());
      std::ofstream times(joined.path() / "times.txt");
      const auto count = std::distance(std::filesystem::directory_iterator(data / scans / "velodyne"), {});
      for (int i = 0; i < count; ++i) times << 0.1 * i << '\n';
    }
    Scores scores;
    for (const char* what : {"objects", "tracking"})
      scores.merge(
          RunEval(what, scans.empty() ? data / set : joined.path(), {"--set", "motion.source=fixed"}));
    return scores;
  };
}

Measure SmokeClip(const std::string& clip) {
  return [=](const path& data) {
    constexpr char kUndecided = 0;
    constexpr char kSolid = 99;
    constexpr char kSmoke = 110;
    constexpr double kNearM = 12;
    const std::string truth = BytesOf(data / (clip + ".label"));
    std::map<char, double> called_airborne;
    double solids = 0;
    double solids_lost = 0;
    ForEachReturn(data / (clip + ".pcap"), [&](const LabelledReturn& each) {
      const char true_class = truth.at(each.index);
      if (each.label == "airborne" && true_class != kUndecided) ++called_airborne[true_class];
      if (true_class != kSolid || each.range_m >= kNearM) return;
      ++solids;
      if (each.label == "airborne" || each.label == "ignored") ++solids_lost;
    });
    double called = 0;
    for (const auto& [true_class, count] : called_airborne) called += count;
    const auto smoke = static_cast<double>(std::ranges::count(truth, kSmoke));
    const double right = called_airborne[kSmoke];
    return Scores{{"precision", 100 * right / called},
                  {"recall", 100 * right / smoke},
                  {"f1", 200 * right / (called + smoke)},
                  {"solids_lost", 100 * solids_lost / solids}};
  };
}

Measure DarkCylinder(const std::string& capture, double range_m) {
  return [=](const path& data) {
    std::string pcap = BytesOf(data / capture);
    const std::vector<bool> is_cylinder = InsertCylinder(range_m, pcap);
    const ScratchFolder folder;
    double kept = 0;
    ForEachReturn(folder.Write("dark.pcap", pcap), [&](const LabelledReturn& each) {
      if (is_cylinder.at(each.index) && each.label == "obstacle") ++kept;
    });
    return Scores{{"kept", 100 * kept / static_cast<double>(std::ranges::count(is_cylinder, true))}};
  };
}

}  // namespace lookout
