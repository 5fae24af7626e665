#include <fmt/format.h>
#include <liblzf/lzf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>

#include "io/recordings/capture/cloud_formats.hpp"
#include "io/recordings/mcap/byte_reader.hpp"
#include "io/text/text_lines.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMaxPcdBytes = std::size_t{512} << 20;

struct PcdType {
  std::string_view letter;
  std::size_t bytes;
  // Of one field of all the points, whose values lie `stride` bytes apart.
  void (*read)(const std::byte* first, std::size_t stride, float Point::* member, std::span<Point> points);
};

template <typename Number>
void ReadPcdField(const std::byte* first, std::size_t stride, float Point::* member,
                  std::span<Point> points) {
  for (std::size_t i = 0; i < points.size(); ++i) {
    Number value;
    std::memcpy(&value, first + i * stride, sizeof value);
    points[i].*member = static_cast<float>(value);
  }
}

template <typename Number>
constexpr PcdType PcdTypeOf(std::string_view letter) {
  return {letter, sizeof(Number), ReadPcdField<Number>};
}

constexpr std::array kPcdTypes{PcdTypeOf<float>("F"),         PcdTypeOf<double>("F"),
                               PcdTypeOf<std::uint8_t>("U"),  PcdTypeOf<std::int8_t>("I"),
                               PcdTypeOf<std::uint16_t>("U"), PcdTypeOf<std::int16_t>("I"),
                               PcdTypeOf<std::uint32_t>("U"), PcdTypeOf<std::int32_t>("I"),
                               PcdTypeOf<std::uint64_t>("U"), PcdTypeOf<std::int64_t>("I")};

// A field that a point takes.
struct PcdField {
  float Point::* member;
  const PcdType* type;
  std::size_t word;    // In a line of text.
  std::size_t offset;  // In a binary row.
  std::size_t bytes;   // Of all its values.
};

struct PcdLayout {
  std::vector<PcdField> fields;
  std::size_t row_words = 0;
  std::size_t row_bytes = 0;
  std::size_t points = 0;
};

using PcdHeader = std::map<std::string_view, std::vector<std::string_view>>;

PcdHeader ReadPcdHeader(TextLines& lines) {
  constexpr auto kKeys = std::to_array<std::string_view>(
      {"VERSION", "FIELDS", "SIZE", "TYPE", "COUNT", "WIDTH", "HEIGHT", "VIEWPOINT", "POINTS", "DATA"});
  PcdHeader header;
  while (!header.contains("DATA")) {
    if (!lines.Next()) lines.Refuse("the PCD header has no DATA line");
    const auto words = lines.words();
    if (std::ranges::count(kKeys, words[0]) == 0 || words.size() < 2) {
      lines.Refuse(
          fmt::format("expected a line of a PCD header: one of {}, and its values", fmt::join(kKeys, ", ")));
    }
    header[words[0]].assign(words.begin() + 1, words.end());
  }
  return header;
}

std::size_t PcdCount(const TextLines& lines, std::string_view key, std::string_view word) {
  const double count = lines.Number(word);
  if (count != std::floor(count) || count < 0 || count > kMaxCloudPoints) {
    lines.Refuse(fmt::format("the header's {} is {}; it must be a whole number, and the limit is {}", key,
                             count, kMaxCloudPoints));
  }
  return static_cast<std::size_t>(count);
}

std::size_t CountPcdPoints(const TextLines& lines, const PcdHeader& header) {
  const auto given = [&](std::string_view key) -> std::optional<std::size_t> {
    if (!header.contains(key)) return std::nullopt;
    return PcdCount(lines, key, header.at(key).front());
  };
  if (const auto points = given("POINTS")) return *points;
  if (!given("WIDTH")) lines.Refuse("the header has neither POINTS nor WIDTH");
  return PcdCount(lines, "WIDTH x HEIGHT", std::to_string(*given("WIDTH") * given("HEIGHT").value_or(1)));
}

PcdLayout FindPcdLayout(const TextLines& lines, PcdHeader& header) {
  const auto& names = header["FIELDS"];
  header.try_emplace("COUNT", names.size(), "1");
  for (const char* key : {"SIZE", "TYPE", "COUNT"}) {
    if (header[key].size() != names.size()) {
      lines.Refuse(
          fmt::format("the header has {} FIELDS, but {} of {}", names.size(), header[key].size(), key));
    }
  }
  const auto position = [&](std::string_view name) -> std::size_t {
    return std::ranges::find(names, name) - names.begin();
  };
  const std::size_t intensity = position(position("intensity") < names.size() ? "intensity" : "reflectivity");
  const std::array<std::pair<std::size_t, float Point::*>, 4> wanted{{{position("x"), &Point::x_m},
                                                                      {position("y"), &Point::y_m},
                                                                      {position("z"), &Point::z_m},
                                                                      {intensity, &Point::intensity}}};
  if (std::max({wanted[0].first, wanted[1].first, wanted[2].first}) == names.size()) {
    lines.Refuse("the header's FIELDS must include x, y and z");
  }

  PcdLayout layout{.fields = {}, .points = CountPcdPoints(lines, header)};
  for (std::size_t i = 0; i < names.size(); ++i) {
    const std::size_t size = PcdCount(lines, "SIZE", header["SIZE"][i]);
    const std::size_t count = PcdCount(lines, "COUNT", header["COUNT"][i]);
    const auto* const type = std::ranges::find_if(kPcdTypes, [&](const PcdType& each) {
      return each.letter == header["TYPE"][i] && each.bytes == size;
    });
    if (type == kPcdTypes.end() || count == 0) {
      lines.Refuse(fmt::format("the header's field {} has an impossible SIZE, TYPE or COUNT", i + 1));
    }
    for (const auto& [index, member] : wanted) {
      if (index == i)
        layout.fields.push_back({member, type, layout.row_words, layout.row_bytes, size * count});
    }
    layout.row_words += count;
    layout.row_bytes += size * count;
    if (layout.row_bytes > kMaxPcdBytes / std::max<std::size_t>(layout.points, 1)) {
      lines.Refuse(fmt::format("the header claims more data than the limit of {} bytes", kMaxPcdBytes));
    }
  }
  return layout;
}

void ReadPcdText(TextLines& lines, const PcdLayout& layout, std::vector<Point>& points) {
  for (std::vector<double> row; lines.NextNumbers(layout.row_words, row);) {
    if (points.size() == layout.points)
      lines.Refuse(fmt::format("more points than the header's {}", layout.points));
    Point& point = points.emplace_back();
    for (const PcdField& field : layout.fields) {
      point.*field.member = static_cast<float>(row[field.word]);
    }
  }
  if (points.size() < layout.points) {
    lines.Refuse(fmt::format("cut short after {} of {} points", points.size(), layout.points));
  }
}

// Data that were compressed lie field by field, others point by point.
void ReadPcdBinary(std::span<const std::byte> data, const PcdLayout& layout, bool by_field,
                   std::vector<Point>& points) {
  if (data.size() < layout.points * layout.row_bytes)
    throw Damaged("it has fewer points than its header says");
  points.resize(layout.points);
  for (const PcdField& field : layout.fields) {
    const std::size_t start = by_field ? field.offset * layout.points : field.offset;
    const std::size_t stride = by_field ? field.bytes : layout.row_bytes;
    if (!points.empty()) field.type->read(&data[start], stride, field.member, points);
  }
}

std::vector<std::byte> UnpackPcd(ByteReader data, const PcdLayout& layout) {
  constexpr std::size_t kBestLzfRatio = 88;
  if (layout.points == 0) return {};
  const auto packed_bytes = data.Read<std::uint32_t>();
  const auto unpacked_bytes = data.Read<std::uint32_t>();
  const auto packed = data.Bytes(packed_bytes);
  if (unpacked_bytes != layout.points * layout.row_bytes || unpacked_bytes > kBestLzfRatio * packed_bytes) {
    throw Damaged("the size of its data does not fit its header");
  }
  std::vector<std::byte> unpacked(unpacked_bytes);
  if (lzf_decompress(packed.data(), packed_bytes, unpacked.data(), unpacked_bytes) != unpacked_bytes) {
    throw Damaged("its data cannot be unpacked");
  }
  return unpacked;
}

}  // namespace

void ReadPcdCloud(const std::filesystem::path& file, std::vector<Point>& points) {
  TextLines lines(file, kMaxPcdBytes);
  PcdHeader header = ReadPcdHeader(lines);
  const PcdLayout layout = FindPcdLayout(lines, header);
  const std::string_view encoding = header["DATA"].front();
  const auto data = std::as_bytes(std::span(lines.rest()));
  points.clear();
  try {
    if (encoding == "ascii") {
      ReadPcdText(lines, layout, points);
    } else if (encoding == "binary") {
      ReadPcdBinary(data, layout, false, points);
    } else if (encoding == "binary_compressed") {
      ReadPcdBinary(UnpackPcd(ByteReader(data), layout), layout, true, points);
    } else {
      lines.Refuse("DATA must be ascii, binary or binary_compressed");
    }
  } catch (const Damaged& damage) {
    throw InputError(fmt::format("{} is cut short or damaged: {}", file.string(), damage.what()));
  }
}

}  // namespace lookout
