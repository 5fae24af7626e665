#pragma once

#include <gmock/gmock.h>

#include <string>
#include <vector>

#include "io/store/state_saver.hpp"
#include "support/scratch_folder.hpp"
#include "support/test_models.hpp"

namespace lookout {

class StoreFixture : public testing::Test {
 protected:
  // A different model for each `mark` from 1.
  static std::shared_ptr<const Learned> Marked(std::uint8_t mark, std::size_t sample_count = 2) {
    const auto model = ModelThatSays(Kind::kCyclist, mark);
    return std::make_shared<Learned>(model, LearnedState{model, {{1, std::vector<Sample>(sample_count)}}});
  }

  void Store(std::uint8_t mark) const { FolderEdit(folder).Append(Marked(mark)->file); }

  [[nodiscard]] std::uint32_t StoredChecksum() const { return folder.Read().Status().model.checksum; }

  [[nodiscard]] std::vector<std::string> Names() const {
    std::vector<std::string> names;
    for (const Generation& generation : folder.List()) names.push_back(generation.FileName());
    return names;
  }

  ScratchFolder scratch;
  StateFolder folder{scratch.path()};
};

}  // namespace lookout
