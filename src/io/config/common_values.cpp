#include "io/config/common_values.hpp"

#include <arpa/inet.h>
#include <fmt/format.h>

#include "io/host/address.hpp"

namespace lookout {

ListenAddress ReadListenAddress(const YamlValue& value) {
  const std::string& text = value.Text();
  const std::optional<HostAndPort> parts = SplitHostAndPort(text);
  in_addr parsed{};
  if (!parts || inet_pton(AF_INET, parts->host.c_str(), &parsed) != 1) {
    value.Fail(fmt::format(
        "expected an IPv4 address and a port up to 65535, as in 0.0.0.0:2368, not '{:.60}'", text));
  }
  return {parts->host, parts->port};
}

std::filesystem::path ReadFolder(const YamlValue& value) {
  std::filesystem::path folder = value.Path();
  std::error_code ignored;
  if (is_regular_file(folder, ignored)) value.Fail(folder.string() + " is a file, not a folder");
  return folder;
}

std::uint64_t ReadMegabytes(const YamlValue& value, std::int64_t least_mb) {
  constexpr std::int64_t kBytesPerMb = 1'000'000;
  constexpr std::int64_t kMostMb = 10'000'000;
  return value.Integer(least_mb, kMostMb) * kBytesPerMb;
}

}  // namespace lookout
