#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "core/learning/learner.hpp"
#include "io/store/state_folder.hpp"

namespace lookout {

// What a Learner knows at one moment, ready to be used and saved on another thread.
struct Learned {
  Learned(std::shared_ptr<const Model> model_in_use, const LearnedState& learned_state);
  explicit Learned(const Learner& learner) : Learned(learner.model(), learner.learned_state()) {}

  std::shared_ptr<const Model> model;
  std::uint32_t checksum;
  std::vector<std::byte> file;
};

// The model in use of a program that learns, and its tie to the state folder. No trouble with the disk is
// thrown: it shows in the status and the notes.
class StateSaver {
 public:
  // An empty path stands for no folder.
  explicit StateSaver(const std::filesystem::path& folder, Claimant claimant = Claimant::kDaemon);

  // Another program had the folder first, so this one only reads it.
  [[nodiscard]] bool is_guest() const { return is_guest_; }

  // Puts the newest good generation to use, in place of anything unsaved.
  LearnedState Load();

  // Whether another program has added, rolled back or set aside a generation since. Then nothing is saved
  // until a Load.
  [[nodiscard]] bool IsSuperseded() const;
  [[nodiscard]] bool IsFrozen() const { return folder_ && folder_->IsFrozen(); }

  void Adopt(std::shared_ptr<const Learned> learned);
  void SetProgress(const LearningProgress& progress);
  void SetState(LearningState state) { update_.status.state = state; }

  // Writes nothing unless a model was adopted since the last time.
  void Save();
  void SaveIfAsked();
  [[nodiscard]] bool has_unsaved() const { return unsaved_ != nullptr; }

  [[nodiscard]] const LearningUpdate& update() const { return update_; }

  // What has gone wrong since the last call, in words.
  std::vector<std::string> TakeTroubles() { return std::exchange(troubles_, {}); }

 private:
  void Claim();
  void Attempt(const auto& writing);

  std::optional<StateFolder> folder_;
  Claimant claimant_;
  std::unique_ptr<OpenFile> claim_;
  bool is_guest_ = false;
  bool was_asked_ = false;
  std::vector<Generation> known_;  // Any other in the folder is the work of another program.
  std::uint32_t next_generation_ = 1;
  std::shared_ptr<const Learned> unsaved_;
  LearningUpdate update_;
  std::vector<std::string> troubles_;
};

}  // namespace lookout
