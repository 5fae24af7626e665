#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

// Every score comes from the built program, so that the gate holds whatever becomes of the code inside.
namespace lookout {

// By names such as "ground.all.f1". A score with nothing to count is left out.
using Scores = std::map<std::string, double>;

// Takes the folder of real data. Throws if the program fails.
using Measure = std::function<Scores(const std::filesystem::path&)>;

// `lookout eval WHAT INPUT OPTIONS...`, as "table.row.column".
Measure Eval(const std::string& what, const std::string& input, const std::vector<std::string>& options = {});

// `eval objects` and `eval tracking` of a sensor that stands still. `scans` is for a set that holds only
// labels, and names the one that has its scans, 0.1 s apart.
Measure FixedSensor(const std::string& set, const std::string& scans = "");

// "precision", "recall" and "f1" of the airborne returns in CLIP.pcap by CLIP.label, and "solids_lost": the
// share of solid returns within 12 m that are called airborne or ignored.
Measure SmokeClip(const std::string& clip);

// Puts a cylinder, as wide as a person and as dark as smoke, ahead of the VLP-16 of a capture. "kept" is the
// share of its returns that are called an obstacle.
Measure DarkCylinder(const std::string& capture, double range_m);

}  // namespace lookout
