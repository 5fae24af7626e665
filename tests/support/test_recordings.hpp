#pragma once

// Small bags and clouds. Whoever includes this links lookout::capture, LZF and SQLite.

#include <liblzf/lzf.h>
#include <sqlite3.h>

#include <cmath>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "io/recordings/capture/bag_file.hpp"
#include "io/recordings/mcap/mcap_writer.hpp"
#include "support/packet_source.hpp"

namespace lookout {

inline std::string Raw(auto... numbers) {
  return (std::string(reinterpret_cast<const char*>(&numbers), sizeof numbers) + ...);
}

inline std::vector<std::string> PcdInEachEncoding() {
  const std::string header =
      "# .PCD v0.7\nVERSION 0.7\nFIELDS intensity normal z y x\nSIZE 1 4 2 8 4\nTYPE U F I F F\n"
      "COUNT 1 2 1 1 1\nWIDTH 1\nHEIGHT 2\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA ";
  using Byte = std::uint8_t;
  using Short = std::int16_t;
  const std::string by_field =
      Raw(Byte{200}, Byte{10}, 0.F, 0.F, 0.F, 0.F, Short{-3}, Short{6}, 2.5, 5.0, 1.F, NAN);
  std::string packed(100, '\0');
  packed.resize(lzf_compress(by_field.data(), by_field.size(), packed.data(), packed.size()));
  return {header + "ascii\n200 0 0 -3 2.5 1\n10 0 0 6 5e0 nan\n",
          header + "binary\n" +
              Raw(Byte{200}, 0.F, 0.F, Short{-3}, 2.5, 1.F, Byte{10}, 0.F, 0.F, Short{6}, 5.0, NAN),
          header + "binary_compressed\n" +
              Raw(static_cast<std::uint32_t>(packed.size()), static_cast<std::uint32_t>(by_field.size())) +
              packed};
}

struct BagMessage {
  std::string topic;
  Duration logged;
  std::string data;
  std::string type{kVelodyneScanType};
};

// Three packets 10 ms apart, the last of them stamped `stamp`.
inline BagMessage ScanAt(const std::string& topic, Duration logged, Duration stamp) {
  using namespace std::chrono_literals;
  std::string cdr("\0\1\0\0", 4);
  const auto add_number = [&](std::uint32_t number) {
    cdr.resize((cdr.size() + 3) / 4 * 4);
    cdr.append(reinterpret_cast<const char*>(&number), sizeof number);
  };
  for (const std::uint32_t number : {0, 0, 2}) add_number(number);
  cdr.append("v", 2);
  add_number(3);
  for (const Duration time : {stamp - 20ms, stamp - 10ms, stamp}) {
    add_number(time / 1s);
    add_number((time % 1s).count());
    cdr.append(reinterpret_cast<const char*>(PacketSource().Next().bytes().data()), kPacketBytes);
  }
  return {topic, logged, cdr};
}

inline BagMessage ScanAt(const std::string& topic, Duration time) {
  return ScanAt(topic, time + std::chrono::milliseconds(1), time);
}

inline void WriteMcapBag(const std::filesystem::path& path, const std::vector<BagMessage>& messages) {
  McapWriter writer(path, "test");
  for (const BagMessage& message : messages) {
    const std::uint16_t schema = writer.AddSchema(message.type, "ros2msg", "");
    writer.Write(writer.AddChannel(schema, message.topic, "cdr"), message.logged.count(), message.data);
    writer.Flush();
  }
  writer.Close();
}

inline void WriteSqliteBag(const std::filesystem::path& path, const std::vector<BagMessage>& messages) {
  sqlite3* database = nullptr;
  sqlite3_open(path.c_str(), &database);
  std::ostringstream sql;
  sql << "PRAGMA synchronous=OFF; PRAGMA journal_mode=WAL; CREATE TABLE topics(id INTEGER PRIMARY KEY, name, "
         "type);"
         "CREATE TABLE messages(id INTEGER PRIMARY KEY, topic_id, timestamp, data);";
  for (const BagMessage& message : messages) {
    sql << "INSERT INTO topics VALUES(NULL, '" << message.topic << "', '" << message.type << "');"
        << "INSERT INTO messages VALUES(NULL, last_insert_rowid(), " << message.logged.count() << ", x'"
        << std::hex;
    for (const unsigned char byte : message.data) sql << byte / 16 << byte % 16;
    sql << std::dec << "');";
  }
  const int status = sqlite3_exec(database, sql.str().c_str(), nullptr, nullptr, nullptr);
  sqlite3_close(database);
  if (status != SQLITE_OK) throw std::runtime_error(sqlite3_errstr(status));
}

}  // namespace lookout
