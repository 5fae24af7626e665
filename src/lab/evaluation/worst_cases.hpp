#pragma once

#include <functional>
#include <string>
#include <vector>

#include "lab/evaluation/frames.hpp"
#include "lab/evaluation/report.hpp"

namespace lookout {

// Keeps pictures of the few worst, and at most one of each subject.
class WorstCases {
 public:
  // `draw` is called only if the picture is kept.
  void Offer(const std::string& subject, double badness, const std::function<Picture()>& draw);

  // The worst first.
  [[nodiscard]] std::vector<Picture> Pictures() const;

 private:
  struct Case {
    std::string subject;
    double badness = 0;
    Picture picture;
  };

  std::vector<Case> cases_;
};

std::array<Xy, 4> OutlineOf(const UprightBox& box);

// The frame's points around `subject`, for more layers to be drawn on.
Picture PictureAround(const Frame& frame, const UprightBox& subject, const std::string& what);

// With the labels and the tracks there too.
Picture PictureOfTracks(const Frame& frame, const UprightBox& subject, const std::string& what);

}  // namespace lookout
