#include "apps/tool/model_description.hpp"

#include <fmt/format.h>

#include <string_view>
#include <vector>

#include "core/classification/model.hpp"

namespace lookout {
namespace {

std::string_view StandingOf(const Generation& generation, const StoredLearnedState& stored) {
  if (generation.standing == Generation::Standing::kRolledBack) return "rolled back";
  if (generation.standing == Generation::Standing::kDamaged) return "damaged";
  if (generation.number == stored.generation) return "in use";
  return generation.number > stored.generation ? "refused" : "earlier";
}

// What it was before it learned anything.
std::string_view BaseOf(std::shared_ptr<const Model> model) {
  if (!model) return "built-in";
  if (const auto* const pool = std::get_if<Pool>(&model->method())) model = pool->base;
  if (!model) return "blank";
  return ChecksumOf(model) == ChecksumOf(BuiltInModel()) ? "built-in" : "other";
}

std::size_t StoredSampleCount(const LearnedState& learned_state) {
  std::size_t count = 0;
  for (const SiteMemory& site : learned_state.sites) count += site.learned.size() + site.held_out.size();
  return count;
}

}  // namespace

std::string DescribeInWords(const StateFolder& folder, const StoredLearnedState& stored) {
  const LearningStatus status = stored.Status();
  std::string text =
      fmt::format("Folder   {}{}\nModel    {}\nBase     {}\nSites    {}, with {} samples\nFrozen   {}\n",
                  folder.path().string(), folder.IsClaimed() ? ", which a running Lookout has" : "",
                  status.model.Text(), BaseOf(stored.learned_state.model), status.progress.sites,
                  StoredSampleCount(stored.learned_state), folder.IsFrozen() ? "yes" : "no");
  for (const Generation& generation : folder.List()) {
    text += fmt::format("         {:<30} {}\n", generation.FileName(), StandingOf(generation, stored));
  }
  return text;
}

std::string DescribeAsJson(const StateFolder& folder, const StoredLearnedState& stored) {
  std::vector<std::string> generations;
  for (const Generation& generation : folder.List()) {
    generations.push_back(fmt::format(R"({{"number":{},"file":"{}","standing":"{}"}})", generation.number,
                                      generation.FileName(), StandingOf(generation, stored)));
  }
  const LearningStatus status = stored.Status();
  return fmt::format(
      R"({{"model":"{}","base":"{}","sites":{},"samples":{},"frozen":{},"running":{},"generations":[{}]}})"
      "\n",
      status.model.Text(), BaseOf(stored.learned_state.model), status.progress.sites,
      StoredSampleCount(stored.learned_state), folder.IsFrozen(), folder.IsClaimed(),
      fmt::join(generations, ","));
}

}  // namespace lookout
