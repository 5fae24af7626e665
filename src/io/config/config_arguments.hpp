#pragma once

#include <CLI/CLI.hpp>
#include <filesystem>
#include <iostream>
#include <optional>
#include <string>
#include <vector>

#include "io/config/config.hpp"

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

  // With the model in the state folder, if one is named.
  [[nodiscard]] Config Load() const { return WithModel(Apply(Document())); }

  // With the default state folder if none is named, and without reading it.
  [[nodiscard]] Config LoadAsDaemon() const {
    Config config = Apply(Document());
    if (!config.names_state_dir) config.state_dir = DefaultStateDir();
    return config;
  }

  // What was stored in `recording` takes the place of --config, unless that is given.
  [[nodiscard]] Config LoadOver(const std::optional<StoredYaml>& stored,
                                const std::filesystem::path& recording) const {
    return stored && !file_ ? WithModel(Apply(YamlDocument::FromStored(*stored, recording))) : Load();
  }

 private:
  static Config WithModel(Config config) {
    for (const std::string& warning : UseStoredModel(config))
      std::cerr << "lookout: warning: " << warning << '\n';
    return config;
  }

  [[nodiscard]] YamlDocument Document() const {
    return file_ ? YamlDocument::FromFile(*file_) : YamlDocument();
  }

  [[nodiscard]] Config Apply(YamlDocument document) const {
    for (const std::string& setting : settings_) document.Set(setting);
    return ReadConfig(document);
  }

  std::optional<std::string> file_;
  std::vector<std::string> settings_;
};

}  // namespace lookout
