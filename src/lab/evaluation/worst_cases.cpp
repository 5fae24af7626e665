#include "lab/evaluation/worst_cases.hpp"

#include <algorithm>

namespace lookout {

void WorstCases::Offer(const std::string& subject, double badness, const std::function<Picture()>& draw) {
  constexpr std::size_t kKept = 6;
  auto rival = std::ranges::find(cases_, subject, &Case::subject);
  if (rival == cases_.end() && cases_.size() == kKept) --rival;
  if (rival != cases_.end()) {
    if (rival->badness >= badness) return;
    cases_.erase(rival);
  }
  cases_.insert(std::ranges::upper_bound(cases_, badness, std::greater{}, &Case::badness),
                {subject, badness, draw()});
}

std::vector<Picture> WorstCases::Pictures() const {
  std::vector<Picture> pictures;
  std::ranges::transform(cases_, std::back_inserter(pictures), &Case::picture);
  return pictures;
}

std::array<Xy, 4> OutlineOf(const UprightBox& box) {
  std::array<Xy, 4> outline_m{};
  std::ranges::transform(box.Corners(), outline_m.begin(),
                         [](const Eigen::Vector2f& corner_m) { return Xy{corner_m.x(), corner_m.y()}; });
  return outline_m;
}

Picture PictureAround(const Frame& frame, const UprightBox& subject, const std::string& what) {
  constexpr float kSurroundingsM = 5;
  Picture picture{.caption = what + ", in " + frame.name,
                  .centre_m = {subject.centre_m.x(), subject.centre_m.y()},
                  .side_m = std::round(subject.size_m.head<2>().norm() + kSurroundingsM)};
  Picture::Layer points{.ink = Picture::Ink::kContext, .legend = "returns"};
  for (const Eigen::Vector3f& place_m : frame.Places()) {
    if ((place_m - subject.centre_m).head<2>().norm() < picture.side_m) {
      points.dots_m.push_back({place_m.x(), place_m.y()});
    }
  }
  picture.layers.push_back(std::move(points));
  return picture;
}

Picture PictureOfTracks(const Frame& frame, const UprightBox& subject, const std::string& what) {
  Picture picture = PictureAround(frame, subject, what);
  Picture::Layer labels{.ink = Picture::Ink::kTruth, .legend = "truth"};
  Picture::Layer tracks{.ink = Picture::Ink::kResult, .legend = "tracks"};
  for (const KnownObject& object : frame.objects) labels.outlines_m.push_back(OutlineOf(object.label.box));
  for (const TrackReport& track : frame.tracks) {
    if ((track.box.centre_m - subject.centre_m.head<2>()).norm() < picture.side_m + track.box.length_m) {
      tracks.outlines_m.push_back(OutlineOf(BoxOf(track)));
    }
  }
  picture.layers.insert(
      picture.layers.end(),
      {labels,
       tracks,
       {.ink = Picture::Ink::kWrong, .legend = "this case", .outlines_m = {OutlineOf(subject)}}});
  return picture;
}

}  // namespace lookout
