#include "io/recordings/capture/bag_recording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "io/recordings/capture/folder_listing.hpp"
#include "io/recordings/mcap/byte_reader.hpp"

namespace lookout {
namespace {

// A packet is logged with its turn: at most this long after it came.
constexpr Duration kLongestLag = std::chrono::seconds(1);

std::unique_ptr<BagFile> OpenBagFile(const std::filesystem::path& path) {
  return HasExtension(path, {".db3"}) ? OpenSqliteBagFile(path) : OpenMcapBagFile(path);
}

struct StampedPacket {
  Duration stamp;
  std::span<const std::byte> bytes;
};

// A VelodyneScan in CDR: a header of stamp and frame, then packets of stamp and bytes. Numbers are aligned.
std::vector<StampedPacket> ParseVelodyneScan(std::span<const std::byte> message) {
  constexpr std::uint16_t kLittleEndianCdr = 0x0100;
  ByteReader cdr(message);
  const auto next_number = [&] {
    cdr.Bytes((cdr.rest().size() - message.size()) % sizeof(std::uint32_t));
    return cdr.Read<std::uint32_t>();
  };
  const auto next_stamp = [&] {
    const std::chrono::seconds whole(next_number());
    return whole + Duration(next_number());
  };
  if (cdr.Read<std::uint16_t>() != kLittleEndianCdr) {
    throw Damaged("not little-endian CDR; unpack compressed messages with ros2 bag convert");
  }
  next_stamp();
  cdr.Text();
  std::vector<StampedPacket> packets;
  for (std::uint32_t left = next_number(); left > 0; --left)
    packets.push_back({next_stamp(), cdr.Bytes(kPacketBytes)});
  return packets;
}

}  // namespace

BagRecording::BagRecording(std::string name, const std::vector<std::filesystem::path>& files,
                           std::size_t lidar_count)
    : name_(std::move(name)) {
  BagTopics topics;
  for (const auto& file : files) {
    try {
      topics.merge(OpenBagFile(file)->Topics());
      files_.push_back(file);
    } catch (const InputError& error) {  // The last part of a bag is often lost with the power.
      warnings_.emplace_back(error.what());
    }
  }
  if (files_.empty()) throw InputError(warnings_.at(0));
  ChooseTopics(topics, lidar_count);
}

void BagRecording::ChooseTopics(const BagTopics& topics, std::size_t lidar_count) {
  std::vector<std::string> all;
  std::vector<std::string> roles;
  for (const auto& [topic, type] : topics) {
    all.push_back(fmt::format("{} ({})", topic, type));
    if (type != kVelodyneScanType) continue;
    const std::size_t index = roles.size();
    roles.push_back(fmt::format("{} is lidars.{}{}", topic, index,
                                index < lidar_count ? "" : ", which is not configured and was left out"));
    if (index < lidar_count) lidars_.push_back({topic});
  }
  if (lidars_.empty()) {
    throw InputError(fmt::format("{} has no topic of type {}. Its topics: {}", name_, kVelodyneScanType,
                                 all.empty() ? "none" : fmt::to_string(fmt::join(all, ", "))));
  }
  if (roles.size() > 1)
    warnings_.push_back(fmt::format("{} holds several lidars: {}", name_, fmt::join(roles, "; ")));
}

std::optional<Input> BagRecording::Next() {
  while (!IsSettled() && ReadScan()) continue;
  const std::optional<std::size_t> lidar = Earliest();
  if (!lidar) {
    if (given_) return std::nullopt;
    std::vector<std::string> causes = Warnings();
    causes.insert(causes.begin(), fmt::format("{} has no packets on {}", name_, lidars_.front().topic));
    throw InputError(fmt::to_string(fmt::join(causes, "; ")));
  }
  std::deque<Packet>& waiting = lidars_[*lidar].waiting;
  if (given_) waiting.front().arrival = std::max(waiting.front().arrival, given_->arrival);
  given_ = waiting.front();
  waiting.pop_front();
  return Datagram{.lidar = *lidar, .payload = given_->bytes, .arrival = given_->arrival, .drops = {}};
}

std::optional<std::size_t> BagRecording::Earliest() const {
  const auto earliest = std::ranges::min_element(lidars_, {}, [](const Lidar& lidar) {
    return lidar.waiting.empty() ? Instant::max() : lidar.waiting.front().arrival;
  });
  if (earliest->waiting.empty()) return std::nullopt;
  return earliest - lidars_.begin();
}

// Whether no scan that is still unread can hold an earlier packet than those that wait.
bool BagRecording::IsSettled() const {
  constexpr std::size_t kMostWaiting = 20'000;  // More than any lidar sends in that lag.
  const auto is_overdue = [&](const Lidar& lidar) {
    return lidar.waiting.size() > kMostWaiting ||
           (!lidar.waiting.empty() && lidar.waiting.front().arrival < logged_ - kLongestLag);
  };
  return std::ranges::none_of(lidars_, [](const Lidar& lidar) { return lidar.waiting.empty(); }) ||
         std::ranges::any_of(lidars_, is_overdue);
}

// False at the end of the bag.
bool BagRecording::ReadScan() {
  if (file_index_ == files_.size()) return false;
  if (!file_) file_ = OpenBagFile(files_[file_index_]);
  const auto scan = file_->Next();
  if (!scan) {
    if (const auto warning = file_->Warning()) warnings_.push_back(*warning);
    file_.reset();
    ++file_index_;
    return true;
  }
  const auto lidar = std::ranges::find(lidars_, scan->topic, &Lidar::topic);
  if (lidar == lidars_.end()) return true;
  logged_ = log_times_.Next(scan->logged);
  try {
    Unpack(scan->data, *lidar);
  } catch (const Damaged& damage) {
    ++damaged_scans_;
    damage_ = damage.what();
  }
  return true;
}

// A driver may stamp by the sensor's clock, which can be anywhere; then the recorder's says where it belongs.
void BagRecording::Unpack(std::span<const std::byte> message, Lidar& lidar) const {
  const std::vector<StampedPacket> packets = ParseVelodyneScan(message);
  if (packets.empty()) return;
  const Duration lag = logged_ - Instant(packets.back().stamp);
  if (lag < lidar.stamp_offset - kLongestLag / 2 || lag > lidar.stamp_offset + kLongestLag / 2) {
    lidar.stamp_offset = lag;
  }
  for (const StampedPacket& packet : packets) {
    const Duration before_last = std::clamp(packets.back().stamp - packet.stamp, Duration(), kLongestLag);
    Packet& queued = lidar.waiting.emplace_back();
    queued.arrival = std::max(Instant(packets.back().stamp + lidar.stamp_offset - before_last), Instant());
    std::ranges::copy(packet.bytes, queued.bytes.begin());
  }
}

double BagRecording::FractionRead() const {
  return (static_cast<double>(file_index_) + (file_ ? file_->FractionRead() : 0)) /
         static_cast<double>(files_.size());
}

std::vector<std::string> BagRecording::Warnings() const {
  std::vector<std::string> warnings = warnings_;
  if (damaged_scans_ > 0)
    warnings.push_back(fmt::format("scans skipped as unreadable: {} ({})", damaged_scans_, damage_));
  return warnings;
}

}  // namespace lookout
