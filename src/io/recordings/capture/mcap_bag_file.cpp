#include "io/recordings/capture/bag_file.hpp"
#include "io/recordings/mcap/mcap_reader.hpp"

namespace lookout {
namespace {

class McapBagFile : public BagFile {
 public:
  explicit McapBagFile(const std::filesystem::path& path) : path_(path), reader_(path) {}

  BagTopics Topics() override {
    McapReader whole(path_);
    whole.SkipToEnd();
    if (whole.channels().empty() && whole.warning()) throw InputError(*whole.warning());
    BagTopics topics;
    for (const auto& [id, channel] : whole.channels()) topics[channel.topic] = channel.schema_name;
    return topics;
  }

  std::optional<Scan> Next() override {
    while (const auto message = reader_.Next()) {
      if (message->channel->schema_name != kVelodyneScanType) continue;
      return Scan{message->channel->topic, Duration(message->time_ns), message->data};
    }
    return std::nullopt;
  }

  [[nodiscard]] double FractionRead() const override { return reader_.FractionRead(); }
  [[nodiscard]] std::optional<std::string> Warning() const override { return reader_.warning(); }

 private:
  std::filesystem::path path_;
  McapReader reader_;
};

}  // namespace

std::unique_ptr<BagFile> OpenMcapBagFile(const std::filesystem::path& path) {
  return std::make_unique<McapBagFile>(path);
}

}  // namespace lookout
