#include "apps/daemon/learning_service.hpp"

#include <algorithm>
#include <utility>

#include "core/base/input_error.hpp"

namespace lookout {

LearningService::LearningService(const Config& config, Instant now) : saver_(config.state_dir), saved_(now) {
  if (saver_.is_guest()) {
    const std::string taken = "another Lookout has the state folder " + config.state_dir.string();
    if (config.names_state_dir) throw InputError(taken + ": give each its own 'state_dir'");
    troubles_.push_back(taken + ", so this one saves nothing: give it its own 'state_dir'");
  }
  if (config.learning.enabled) thread_.emplace(config.learning.method);
  Load();
  Tend(now);
}

void LearningService::Tend(Instant now) {
  if (saver_.IsSuperseded()) Load();
  if (thread_) {
    const bool is_frozen = saver_.IsFrozen();
    thread_->SetPaused(is_frozen);
    if (const LearnThread::Report* const report = is_frozen ? nullptr : thread_->NewReport()) Hear(*report);
    saver_.SetProgress(heard_.progress);
    if (!heard_.failure.empty()) saver_.SetState(LearningState::kFailed);
    if (is_frozen) saver_.SetState(LearningState::kFrozen);
  }
  saver_.SaveIfAsked();
  if (now >= saved_ + kSavingPeriod) {
    saved_ = now;
    saver_.Save();
  }
  PassOn(now);
}

std::vector<std::string> LearningService::TakeTroubles() {
  std::ranges::move(saver_.TakeTroubles(), std::back_inserter(troubles_));
  return std::exchange(troubles_, {});
}

void LearningService::Load() {
  LearnedState learned_state = saver_.Load();
  heard_ = {.progress = status().progress};
  if (thread_) thread_->StartFrom(std::move(learned_state));
}

void LearningService::Hear(const LearnThread::Report& report) {
  if (report.learned != heard_.learned) saver_.Adopt(report.learned);
  if (report.failure != heard_.failure) troubles_.push_back("learning has stopped: " + report.failure);
  heard_ = report;
}

void LearningService::PassOn(Instant now) {
  const LearningUpdate& update = saver_.update();
  if (update.model != passed_on_.model || update.status != passed_on_.status) {
    if (std::ranges::count(lent_, update.model) == 0) lent_.push_back(update.model);
    passed_on_ = {update.model, update.status, now};
    updates_.Push(passed_on_);
  }
  std::erase_if(lent_, [](const auto& model) { return model.use_count() == 1; });
}

}  // namespace lookout
