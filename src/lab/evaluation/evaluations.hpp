#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "lab/evaluation/frames.hpp"
#include "lab/evaluation/report.hpp"

// docs/evaluation.md defines each score. All throw InputError if there is nothing to score.
namespace lookout {

Report EvaluateGround(const FrameSource& frames, const SegmenterOptions& options);
Report EvaluateClustering(const FrameSource& frames, const SegmenterOptions& options);
Report EvaluateObjects(const FrameSource& frames, const Scope& scope);
Report EvaluateTracking(const FrameSource& frames, const Scope& scope);

// The tracker alone, on a detector's boxes for KITTI's tracking set. With no sequences named, on all.
Report EvaluateDetections(const std::filesystem::path& tracking_set, const std::filesystem::path& detections,
                          std::vector<std::string> sequences, AssociationMethod association);

// Throws if no road user was within the scope.
void ExpectScoredObjects(double count);

}  // namespace lookout
