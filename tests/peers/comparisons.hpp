#pragma once

#include <span>

#include "peers/comparison_table.hpp"
#include "peers/lookout_run.hpp"
#include "peers/scans.hpp"
#include "peers/segmentation.hpp"

// Each adds its rows to the table. docs/peers.md defines the scores.
namespace lookout::peers {

void CompareSegmentation(std::span<const SegmentingPeer> peers, const Scans& drive, const Scans& ground,
                         const LookoutRun& run, ComparisonTable& table);

void CompareFeatures(const Scans& drive, const LookoutRun& run, ComparisonTable& table);

void CompareSvms(ComparisonTable& table);

}  // namespace lookout::peers
