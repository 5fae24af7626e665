#include "io/store/state_saver.hpp"

#include <algorithm>

#include "core/classification/model.hpp"

namespace lookout {

Learned::Learned(std::shared_ptr<const Model> model_in_use, const LearnedState& learned_state)
    : model(std::move(model_in_use)),
      checksum(ChecksumOf(model)),
      file(SerialiseLearnedState(learned_state)) {}

void StateSaver::Attempt(const auto& writing) {
  SavingState& saving = update_.status.saving;
  try {
    if (!claim_) Claim();
    if (claim_) writing();
    saving = claim_ ? SavingState::kOk : SavingState::kOff;
  } catch (const std::exception& error) {
    if (std::exchange(saving, SavingState::kFailed) != SavingState::kFailed)
      troubles_.push_back(std::string("what is learned cannot be saved: ") + error.what());
  }
}

StateSaver::StateSaver(const std::filesystem::path& folder, Claimant claimant)
    : claimant_(claimant), update_{BuiltInModel()} {
  if (!folder.empty()) folder_.emplace(folder);
  Attempt([] {});
}

void StateSaver::Claim() {
  if (!folder_ || is_guest_) return;
  claim_ = folder_->Claim(claimant_);
  is_guest_ = !claim_;
}

LearnedState StateSaver::Load() {
  if (!folder_) return {};
  // Asked first, so that what is added meanwhile supersedes.
  known_ = folder_->List();
  next_generation_ = folder_->NextNumber();
  StoredLearnedState stored = folder_->Read();
  for (const std::uint32_t number : stored.damaged)
    known_.push_back({number, Generation::Standing::kDamaged});
  if (!stored.damaged.empty()) Attempt([&] { FolderEdit(*folder_).SetAside(folder_->Read().damaged); });
  troubles_.insert(troubles_.end(), stored.refusals.begin(), stored.refusals.end());

  unsaved_ = nullptr;
  update_.model = stored.learned_state.model ? stored.learned_state.model : BuiltInModel();
  const SavingState saving = update_.status.saving;
  update_.status = stored.Status();
  update_.status.saving = saving;
  return std::move(stored.learned_state);
}

bool StateSaver::IsSuperseded() const {
  return folder_ && std::ranges::any_of(folder_->List(), [this](const Generation& generation) {
           return std::ranges::count(known_, generation) == 0;
         });
}

void StateSaver::Adopt(std::shared_ptr<const Learned> learned) {
  update_.model = learned->model;
  update_.status.model = {next_generation_, learned->checksum};
  unsaved_ = std::move(learned);
}

void StateSaver::SetProgress(const LearningProgress& progress) {
  update_.status.progress = progress;
  SetState(progress.is_resting ? LearningState::kResting : LearningState::kLearning);
}

void StateSaver::Save() {
  Attempt([this] {
    if (!unsaved_) return;
    const FolderEdit edit(*folder_);
    if (IsSuperseded() || (claimant_ == Claimant::kReplay && IsFrozen())) return;
    update_.status.model.generation = edit.Append(unsaved_->file);
    next_generation_ = update_.status.model.generation + 1;
    known_ = folder_->List();
    unsaved_ = nullptr;
  });
}

void StateSaver::SaveIfAsked() {
  // One try for each request, which may outlive its asker.
  const bool is_asked = claim_ && folder_->IsAskedToSave();
  if (std::exchange(was_asked_, is_asked) || !is_asked) return;
  Save();
  if (unsaved_) return;
  folder_->ConfirmSaved();
  was_asked_ = false;
}

}  // namespace lookout
