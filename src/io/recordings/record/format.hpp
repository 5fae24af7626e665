#pragma once

#include <cstdint>
#include <filesystem>
#include <string_view>

// What marks Lookout's own recordings. docs/recording.md describes them, and every release must open them.
namespace lookout {

constexpr std::uint32_t kRecordingFormatVersion = 1;

constexpr std::string_view kRecorderLibrary = "lookout-recorder";  // In the MCAP header.

constexpr std::string_view kSetupTopic = "/lookout/setup";
constexpr std::string_view kInputTopic = "/lookout/input";
constexpr std::string_view kFrameTopic = "/lookout/frame";
constexpr std::string_view kSnapshotTopic = "/lookout/snapshot";

constexpr std::string_view kRotatedNamePrefix = "lookout-";  // Of the files that the daemon names itself.
constexpr std::string_view kBlackBoxNamePrefix = "lookout-black-box-";

bool IsOwnRecordingFile(const std::filesystem::path& path);

}  // namespace lookout
