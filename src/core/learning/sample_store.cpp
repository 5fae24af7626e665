#include "core/learning/sample_store.hpp"

#include <iterator>

#include "core/learning/shape_groups.hpp"
#include "core/learning/track_file.hpp"

namespace lookout {

void SampleStore::Add(const Sample& sample, std::mt19937_64& random) {
  const bool is_lookalike = sample.kind == Kind::kUnknown &&
                            FitsKind(LengthM(sample.features), TopM(sample.features), Kind::kPedestrian);
  std::vector<Sample>& shelf = shelves_[is_lookalike ? kKindCount : static_cast<std::size_t>(sample.kind)];
  if (shelf.size() < room_per_shelf_) {
    shelf.push_back(sample);
  } else {
    shelf[random() % shelf.size()] = sample;
  }
}

void SampleStore::Draw(std::size_t count, std::mt19937_64& random, std::vector<Sample>& drawn) const {
  for (const auto& shelf : shelves_) {
    std::ranges::sample(shelf, std::back_inserter(drawn), static_cast<std::ptrdiff_t>(count), random);
  }
}

void SampleStore::Thin(std::size_t count_per_shelf, std::mt19937_64& random) {
  for (auto& shelf : shelves_) {
    if (shelf.size() <= count_per_shelf) continue;
    std::ranges::shuffle(shelf, random);
    shelf.resize(count_per_shelf);
    shelf.shrink_to_fit();
  }
}

std::vector<Sample> SampleStore::All() const {
  std::vector<Sample> all;
  all.reserve(size());
  for (const auto& shelf : shelves_) all.insert(all.end(), shelf.begin(), shelf.end());
  return all;
}

std::size_t SampleStore::size() const {
  std::size_t count = 0;
  for (const auto& shelf : shelves_) count += shelf.size();
  return count;
}

std::size_t SampleStore::CountOf(Kind kind) const {
  return shelves_[static_cast<std::size_t>(kind)].size() +
         (kind == Kind::kUnknown ? shelves_.back().size() : 0);
}

std::size_t SampleStore::KindsWith(std::size_t least_count) const {
  std::size_t kinds = 0;
  for (std::size_t kind = 0; kind < kKindCount; ++kind)
    kinds += CountOf(static_cast<Kind>(kind)) >= least_count ? 1 : 0;
  return kinds;
}

}  // namespace lookout
