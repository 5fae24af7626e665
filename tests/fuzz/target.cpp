#include "fuzz/target.hpp"

#include <memory>
#include <stdexcept>

#include "core/base/input_error.hpp"
#include "support/scratch_folder.hpp"

namespace lookout {

const std::map<std::string, FuzzedForms (*)()>& FuzzTargets() {
  static const std::map<std::string, FuzzedForms (*)()> targets{
      {"packets", PacketForms}, {"pcap", PcapForms},    {"pcd", PcdForms},
      {"kitti", KittiForms},    {"mcap", McapForms},    {"bags", BagForms},
      {"config", ConfigForms},  {"scenes", SceneForms}, {"calibration", CalibrationForms},
      {"models", ModelForms},   {"labels", LabelForms}, {"ouster", OusterForms},
      {"livox", LivoxForms}};
  return targets;
}

void ReadOrRefuse(const FuzzedForm& form, std::string_view bytes) {
  try {
    form.read(bytes);
  } catch (const InputError& refusal) {
    Promise(*refusal.what() != '\0', "a refusal names its cause");
  }
}

void Promise(bool is_kept, const char* promise) {
  if (!is_kept) throw std::logic_error(std::string("it is not so that ") + promise);
}

void AddFileForms(FuzzedForms& forms, const FuzzedFiles& files,
                  const std::function<void(const std::filesystem::path&)>& read, const FuzzedFiles& fixed) {
  for (const auto& [varied, seed] : files) {
    const auto folder = std::make_shared<ScratchFolder>();
    for (const FuzzedFiles* const some : {&files, &fixed}) {
      for (const auto& [name, content] : *some) {
        std::filesystem::create_directories(folder->path() / name.parent_path());
        folder->Write(name, content);
      }
    }
    forms.push_back({seed, [folder, read, name = varied](std::string_view bytes) {
                       // Some file systems write a file to disk at once if it is overwritten.
                       std::filesystem::remove(folder->path() / name);
                       folder->Write(name, bytes);
                       read(folder->path());
                     }});
  }
}

}  // namespace lookout
