#include <fmt/core.h>
#include <sqlite3.h>

#include <cstdint>

#include "core/base/input_error.hpp"
#include "io/host/input_file.hpp"
#include "io/recordings/capture/bag_file.hpp"

namespace lookout {
namespace {

// Told that the file cannot change, SQLite leaves nothing beside it and needs no right to. Only the log of a
// recorder that was stopped short must be taken in.
std::string SqliteUri(const std::filesystem::path& path) {
  std::string uri = "file://";
  for (const char each : std::filesystem::absolute(path).string()) {
    uri += each == '/' ? "/" : fmt::format("%{:02X}", static_cast<unsigned char>(each));
  }
  return uri + (std::filesystem::exists(path.string() + "-wal") ? "" : "?immutable=1");
}

class SqliteBagFile : public BagFile {
 public:
  explicit SqliteBagFile(const std::filesystem::path& path) : path_(path) {
    constexpr int kMaxMessageBytes = 64 << 20;
    OpenInputFile(path);  // Names the cause better than SQLite would.
    file_bytes_ = std::filesystem::file_size(path);
    sqlite3* opened = nullptr;
    const int status =
        sqlite3_open_v2(SqliteUri(path).c_str(), &opened, SQLITE_OPEN_READONLY | SQLITE_OPEN_URI, nullptr);
    database_.reset(opened);
    if (status != SQLITE_OK) Refuse();
    sqlite3_limit(opened, SQLITE_LIMIT_LENGTH, kMaxMessageBytes);
    sqlite3_db_config(opened, SQLITE_DBCONFIG_ENABLE_VIEW, 0, nullptr);  // A view can be endless.
    // Lets a file be read that is shorter than its header says.
    sqlite3_db_config(opened, SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1, nullptr);

    const Query topics = Prepare("SELECT id, name, type FROM topics");
    int step = SQLITE_OK;
    while ((step = sqlite3_step(topics.get())) == SQLITE_ROW) {
      topics_[Text(topics, 1)] = Text(topics, 2);
      if (Text(topics, 2) == kVelodyneScanType)
        lidar_topics_[sqlite3_column_int64(topics.get(), 0)] = Text(topics, 1);
    }
    if (step != SQLITE_DONE) Refuse();
    scans_ =
        Prepare(fmt::format("SELECT topic_id, timestamp, data FROM messages NOT INDEXED "
                            "WHERE topic_id IN (SELECT id FROM topics WHERE type = '{}') ORDER BY rowid",
                            kVelodyneScanType));
  }

  BagTopics Topics() override { return topics_; }

  std::optional<Scan> Next() override {
    const int step = sqlite3_step(scans_.get());
    if (step != SQLITE_ROW) {
      if (step != SQLITE_DONE) {
        warning_ = fmt::format("{} is cut short or damaged after {} scans, and was read up to there ({})",
                               path_.string(), scan_count_, sqlite3_errmsg(database_.get()));
      }
      return std::nullopt;
    }
    const auto* const data = static_cast<const std::byte*>(sqlite3_column_blob(scans_.get(), 2));
    const std::size_t size = sqlite3_column_bytes(scans_.get(), 2);
    ++scan_count_;
    scan_bytes_ += size;
    return Scan{lidar_topics_[sqlite3_column_int64(scans_.get(), 0)],
                Duration(sqlite3_column_int64(scans_.get(), 1)),
                {data, size}};
  }

  [[nodiscard]] double FractionRead() const override {
    return std::min(static_cast<double>(scan_bytes_) / static_cast<double>(file_bytes_), 1.0);
  }
  [[nodiscard]] std::optional<std::string> Warning() const override { return warning_; }

 private:
  using Query = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

  static std::string Text(const Query& query, int column) {
    const auto* const text = reinterpret_cast<const char*>(sqlite3_column_text(query.get(), column));
    return text != nullptr ? text : "";
  }

  [[nodiscard]] Query Prepare(const std::string& sql) const {
    sqlite3_stmt* query = nullptr;
    if (sqlite3_prepare_v2(database_.get(), sql.c_str(), -1, &query, nullptr) != SQLITE_OK) Refuse();
    return {query, sqlite3_finalize};
  }

  [[noreturn]] void Refuse() const {
    throw InputError(
        fmt::format("{} cannot be read as a ROS 2 bag: {}", path_.string(), sqlite3_errmsg(database_.get())));
  }

  std::filesystem::path path_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_{nullptr, sqlite3_close};
  Query scans_{nullptr, sqlite3_finalize};
  BagTopics topics_;
  std::map<std::int64_t, std::string> lidar_topics_;
  std::uintmax_t file_bytes_ = 0;
  std::uint64_t scan_bytes_ = 0;
  std::uint64_t scan_count_ = 0;
  std::optional<std::string> warning_;
};

}  // namespace

std::unique_ptr<BagFile> OpenSqliteBagFile(const std::filesystem::path& path) {
  return std::make_unique<SqliteBagFile>(path);
}

}  // namespace lookout
