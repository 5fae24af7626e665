#pragma once

#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace lookout {

// One parser with a sound input for it. Whatever the bytes, `read` must return or throw InputError.
struct FuzzedForm {
  std::string seed;
  std::function<void(std::string_view)> read;
};

using FuzzedForms = std::vector<FuzzedForm>;

// By the names that scripts/fuzz takes.
const std::map<std::string, FuzzedForms (*)()>& FuzzTargets();

FuzzedForms PacketForms();
FuzzedForms OusterForms();
FuzzedForms LivoxForms();
FuzzedForms PcapForms();
FuzzedForms PcdForms();
FuzzedForms KittiForms();
FuzzedForms McapForms();
FuzzedForms BagForms();
FuzzedForms CalibrationForms();
FuzzedForms ConfigForms();
FuzzedForms SceneForms();
FuzzedForms ModelForms();
FuzzedForms LabelForms();

// Lets anything but an InputError through.
void ReadOrRefuse(const FuzzedForm& form, std::string_view bytes);

// Throws std::logic_error if a parser has accepted something and broken this promise.
void Promise(bool is_kept, const char* promise);

// Contents by relative path.
using FuzzedFiles = std::map<std::filesystem::path, std::string>;

// Adds a form for each of `files`, which is varied while the others and `fixed` lie around it. `read` is
// given their folder.
void AddFileForms(FuzzedForms& forms, const FuzzedFiles& files,
                  const std::function<void(const std::filesystem::path&)>& read,
                  const FuzzedFiles& fixed = {});

inline std::span<const std::byte> BytesOf(std::string_view text) { return std::as_bytes(std::span(text)); }

}  // namespace lookout
