// Times Lookout beside the peers that the distribution packages; docs/peers.md has the method.

#include <array>
#include <exception>
#include <iostream>

#include "peers/comparisons.hpp"
#include "peers/limits.hpp"
#include "peers/pcl_methods.hpp"

int main(int argc, char** argv) try {
  using namespace lookout::peers;
  if (argc != 3) {
    std::cerr << "usage: peer_benchmark SCANS_WITH_BOXES SEMANTIC_KITTI\n";
    return 2;
  }
  const Scans drive = ReadDrive(argv[1]);
  const Scans ground = ReadGroundScans(argv[2]);
  const LookoutRun run = RunLookout(drive);

  ComparisonTable table;
  CompareSegmentation(std::array{RansacAndVoxels()}, drive, ground, run, table);
  CompareFeatures(drive, run, table);
  CompareSvms(table);
  std::cout << table.Markdown() << '\n' << LimitsMarkdown(StageLoads(drive, run));
} catch (const std::exception& error) {
  std::cerr << "peer_benchmark: " << error.what() << '\n';
  return 2;
}
