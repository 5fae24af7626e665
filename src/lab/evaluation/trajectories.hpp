#pragma once

#include <filesystem>
#include <vector>

#include "core/prediction/path_fit.hpp"
#include "lab/evaluation/report.hpp"

namespace lookout {

// Every run of 20 steps of one person in a file of rows `frame id x y`, as the ETH and UCY sets have them.
// What is observed may be given noise, as a tracker would. Throws InputError.
std::vector<Walk> ReadWalks(const std::filesystem::path& file, float noise_m = 0);

// The errors of these weights beside those of constant velocity, over all the files together.
Report EvaluatePrediction(const std::vector<std::filesystem::path>& files, const PathWeights& weights);

}  // namespace lookout
