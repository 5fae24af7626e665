#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "config/config.hpp"

namespace lookout {

// The options of every command that runs the pipeline. It must stay in place until they are parsed.
class ConfigArguments {
 public:
  void AddTo(CLI::App& app) {
    app.add_option("--config", file_, "A YAML configuration; every key has a default")->type_name("FILE");
    app.add_option("--set", settings_, "Overrides one key, as in lidars.0.mount.z_m=1.2; may be repeated")
        ->type_name("KEY=VALUE")
        ->allow_extra_args(false);
  }

  [[nodiscard]] Config Load(const std::filesystem::path& default_state_dir = {}) const {
    return Apply(file_ ? YamlDocument::FromFile(*file_) : YamlDocument(), default_state_dir);
  }

  // What was stored in `recording` takes the place of --config, unless that is given.
  [[nodiscard]] Config LoadOver(const std::optional<StoredYaml>& stored,
                                const std::filesystem::path& recording) const {
    return stored && !file_ ? Apply(YamlDocument::FromStored(*stored, recording), {}) : Load();
  }

 private:
  [[nodiscard]] Config Apply(YamlDocument document, const std::filesystem::path& default_state_dir) const {
    for (const std::string& setting : settings_) document.Set(setting);
    return ReadConfig(document, default_state_dir);
  }

  std::optional<std::string> file_;
  std::vector<std::string> settings_;
};

}  // namespace lookout
