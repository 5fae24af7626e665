#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "io/config/config.hpp"

namespace lookout {

// What a check has found, and the configuration with its fixes applied.
class Findings {
 public:
  explicit Findings(const Config& config);

  // What follows is about this.
  void About(std::string subject) { subject_ = std::move(subject); }
  void AboutLidar(std::size_t lidar) { About("lidars." + std::to_string(lidar)); }

  void Fine(std::string_view text) { Add("ok", text); }
  void Note(std::string_view text) { Add("note", text); }
  void Fault(std::string_view text) {
    Add("FIX", text);
    ++fault_count_;
  }

  // `key` goes on from the subject, as in "mount.z_m".
  void Set(std::string_view key, std::string_view value);
  void Set(std::string_view key, double value, int decimals = 2);

  // With all that was set so far.
  [[nodiscard]] Config Fixed() const { return ReadConfig(document_); }

  [[nodiscard]] int fault_count() const { return fault_count_; }

  // YAML: the findings as comments, and then the configuration.
  [[nodiscard]] std::string Text() const;

 private:
  void Add(std::string_view mark, std::string_view text);

  YamlDocument document_;
  std::string subject_;
  std::string told_subject_;
  std::string comments_;
  int fault_count_ = 0;
};

}  // namespace lookout
