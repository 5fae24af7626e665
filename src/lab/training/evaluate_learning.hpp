#pragma once

#include <functional>

#include "core/learning/method.hpp"
#include "lab/evaluation/report.hpp"
#include "lab/training/site_experience.hpp"

namespace lookout {

// The same sort of site twice: to learn at, and with another layout and other people to be scored at.
struct SitePair {
  SiteExperience school;
  SiteExperience exam;
};

struct LearningTrial {
  SitePair hall;
  SitePair plant;
  Method method = Method::kForest;
  Duration with_teacher{};  // The plant is gone through again and again for this long.
};

// docs/learning.md defines each score. `progress` hears the fraction done.
Report EvaluateLearning(const LearningTrial& trial, const std::function<void(double)>& progress);

}  // namespace lookout
