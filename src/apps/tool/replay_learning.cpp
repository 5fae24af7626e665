#include "apps/tool/replay_learning.hpp"

#include <fmt/core.h>

#include <memory>
#include <stdexcept>

#include "core/base/input_error.hpp"

namespace lookout {
namespace {

LearnedState LoadToLearn(StateSaver& saver, const std::string& folder) {
  if (saver.is_guest()) throw InputError("--learn: another Lookout has the state folder " + folder);
  if (saver.IsFrozen()) throw InputError("--learn: " + folder + " is frozen; see `lookout model thaw`");
  if (saver.update().status.saving == SavingState::kFailed) throw InputError(saver.TakeTroubles().back());
  return saver.Load();
}

}  // namespace

ReplayLearning::ReplayLearning(const Config& config)
    : saver_(config.state_dir, Claimant::kReplay),
      learner_({config.learning.method}, LoadToLearn(saver_, config.state_dir)) {
  saver_.SetProgress(learner_.progress());
}

const LearningUpdate* ReplayLearning::Advance(Instant now) {
  if (learner_.Advance(now)) saver_.Adopt(std::make_shared<Learned>(learner_));
  if (learner_.progress() == update().status.progress) return nullptr;
  saver_.SetProgress(learner_.progress());
  return &update();
}

std::string ReplayLearning::Finish() {
  if (learner_.Finish()) saver_.Adopt(std::make_shared<Learned>(learner_));
  const LearningProgress progress = learner_.progress();
  const std::string effort = fmt::format("{} samples, {} rounds", progress.samples, progress.rounds);
  if (progress.adoptions == 0) return effort + "; no model proved better";

  saver_.Save();
  const LearningStatus& status = update().status;
  if (status.saving == SavingState::kFailed) throw std::runtime_error(saver_.TakeTroubles().back());
  if (status.saving == SavingState::kOk && saver_.has_unsaved()) {
    throw std::runtime_error(fmt::format("nothing is saved: `lookout model` {} meanwhile",
                                         saver_.IsFrozen() ? "froze the folder" : "changed the model"));
  }
  return fmt::format(
      "{}; model {} {}", effort, status.model.Text(),
      status.saving == SavingState::kOk ? "is saved" : "is not saved, for want of a state_dir");
}

}  // namespace lookout
