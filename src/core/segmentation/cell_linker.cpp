#include "core/segmentation/cell_linker.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

namespace lookout {
namespace {

// Along the beam, the tolerance grows with the gap between two beams. On a car's side, seen at a slant, even
// the densest lidar leaves gaps of this share of the range.
constexpr float kLeastRadialGrowth = 0.02F;
constexpr float kLeastRadialToleranceM = 0.25F;
constexpr float kLongestAdoptedM = 1.5F;
constexpr int kFarthestReachWedges = 32;
constexpr int kLongOpenWedges = 16;

// The gap across the beam that still joins two cells: two firings at 20 Hz, and what lies between two legs.
float SideTolerance(float range_m) { return 0.2F + 0.008F * range_m; }

// How many wedges apart two cells at this range can be and still join.
int Reach(float range_m) {
  const float wedges = SideTolerance(range_m) / (std::max(range_m, 0.1F) * kWedgeRad);
  return std::min(static_cast<int>(wedges) + 1, kFarthestReachWedges);
}

float RoughDistance(const Cell& a, const Cell& b) {
  const int wedges = std::min(WedgeSlot(a.wedge - b.wedge), WedgeSlot(b.wedge - a.wedge));
  return std::max(std::abs(a.near_m - b.near_m), static_cast<float>(wedges) * kWedgeRad * a.near_m);
}

Cell* Root(Cell* cell) {
  while (cell->link.parent != nullptr) {
    Cell* parent = cell->link.parent;
    if (parent->link.parent != nullptr) cell->link.parent = parent->link.parent;
    cell = parent;
  }
  return cell;
}

// The root of the component that a cell is released with.
Cell* Owner(Cell* cell) { return Root(cell->link.host != nullptr ? cell->link.host : cell); }

inline void Unite(Cell& a, Cell& b) {
  Cell* older = Root(&a);
  Cell* newer = Root(&b);
  if (older == newer) return;
  if (newer->wedge < older->wedge) std::swap(older, newer);
  newer->link.parent = older;
  older->link.reach = std::max(older->link.reach, newer->link.reach);
  older->link.cut |= newer->link.cut;
}

// `gap` is squared, in units of the tolerance.
inline void Touch(Cell& cell, Cell& earlier, float gap) {
  if (earlier.link.released) {
    if (cell.low == earlier.low) Root(&cell)->link.cut |= earlier.link.cut;
  } else if (cell.low == earlier.low) {
    Unite(earlier, cell);
  } else if (gap < 0.25F) {
    // A foot goes with its body but joins it to nothing, or a kerb would string a whole street together.
    (cell.low ? cell : earlier).link.host = cell.low ? &earlier : &cell;
  }
}

// A component that lies across the end of a cloud begins after its widest gap.
void StartAfterWidestGap(CellSpan cells) {
  WedgeNumber widest = cells.front()->wedge + kWedgeCount - cells.back()->wedge;
  if (widest > kFarthestReachWedges) return;
  std::size_t start = 0;
  for (std::size_t i = 1; i < cells.size(); ++i) {
    const WedgeNumber gap = cells[i]->wedge - cells[i - 1]->wedge;
    if (gap <= widest) continue;
    widest = gap;
    start = i;
  }
  std::ranges::rotate(cells, cells.begin() + static_cast<std::ptrdiff_t>(start));
}

}  // namespace

// What may join one cell.
struct CellLinker::Neighbourhood {
  const Cell& cell;
  float radial_m = 0;
  float per_side_rad = 0;

  [[nodiscard]] bool Reaches(const Cell& nearer) const { return nearer.far_m >= cell.near_m - radial_m; }

  // Squared, in units of the tolerance.
  [[nodiscard]] float GapTo(const Cell& earlier, float apart_rad) const {
    const float radial =
        Positive(std::max(earlier.near_m - cell.far_m, cell.near_m - earlier.far_m)) / radial_m;
    const float side = Positive(apart_rad + cell.from_rad - earlier.to_rad) * per_side_rad;
    return radial * radial + side * side;
  }
};

CellLinker::CellLinker(float beam_spacing_rad, std::size_t cell_capacity)
    : radial_growth_(std::max(beam_spacing_rad, kLeastRadialGrowth)) {
  open_.reserve(cell_capacity);
  seekers_.reserve(kBinCount);
  chosen_.reserve(cell_capacity);
  roots_.reserve(cell_capacity);
  grouped_.reserve(cell_capacity);
  components_.reserve(cell_capacity);
}

float CellLinker::RadialTolerance(float range_m) const {
  return kLeastRadialToleranceM + radial_growth_ * range_m;
}

void CellLinker::Link(ObstacleGrid& grid, WedgeNumber number) {
  std::span<Cell> cells = grid[number].cells;
  for (Cell& cell : cells) {
    open_.push_back(&cell);
    WedgeNumber& reach = Root(&cell)->link.reach;
    reach = std::max(reach, number + Reach(cell.near_m));
  }
  LinkOutwards(cells);
  seekers_.assign(open_.end() - std::ssize(cells), open_.end());
  for (int apart = 1; !seekers_.empty(); ++apart) LinkWedges(grid[number - apart].cells, apart);
}

inline CellLinker::Neighbourhood CellLinker::Around(const Cell& cell) const {
  return {cell, RadialTolerance(cell.near_m), cell.near_m / SideTolerance(cell.near_m)};
}

void CellLinker::LinkOutwards(std::span<Cell> cells) const {
  for (auto cell = cells.begin(); cell != cells.end(); ++cell) {
    const Neighbourhood around = Around(*cell);
    for (auto after = cell; after != cells.begin(); --after) {
      Cell& nearer = after[-1];
      if (!around.Reaches(nearer)) break;
      const float gap = around.GapTo(nearer, 0);
      if (gap >= 1) continue;
      Touch(*cell, nearer, gap);
      if (cell->low == nearer.low) break;
    }
  }
}

void CellLinker::LinkWedges(std::span<Cell> earlier, int wedges_apart) {
  const float apart_rad = static_cast<float>(wedges_apart) * kWedgeRad;
  auto first = earlier.begin();
  auto still_seeking = seekers_.begin();
  for (Cell* const seeker : seekers_) {
    Cell& cell = *seeker;
    const Neighbourhood around = Around(cell);
    bool is_done = apart_rad * around.per_side_rad > 1 || wedges_apart == kFarthestReachWedges;
    while (first != earlier.end() && !around.Reaches(*first)) ++first;
    for (auto other = first; other != earlier.end(); ++other) {
      if (other->near_m > cell.far_m + around.radial_m) break;
      const float gap = around.GapTo(*other, apart_rad);
      if (gap >= 1) continue;
      // A neighbour at the same range has already sought what lies further back.
      is_done |= cell.bin == other->bin && !cell.low && !other->low && !other->link.released;
      // Most neighbours have been joined already, and then nearly always hang from the same root.
      if (other->link.parent != cell.link.parent || cell.link.parent == nullptr) Touch(cell, *other, gap);
    }
    *still_seeking = seeker;
    still_seeking += is_done ? 0 : 1;
  }
  seekers_.erase(still_seeking, seekers_.end());
}

std::span<const Component> CellLinker::Release(WedgeNumber next) {
  AdoptSmallLowThings(next);
  const bool may_cut = next % kCutStride == 0;
  return ReleaseIf([=](Cell& root) {
    if (root.link.reach < next) return true;
    const bool overdue = may_cut && next - root.wedge > kLongestOpenWedges - kCutStride;
    root.link.cut |= overdue;
    return overdue;
  });
}

std::span<const Component> CellLinker::ReleaseAll() {
  AdoptSmallLowThings(std::numeric_limits<WedgeNumber>::max());
  return ReleaseIf([](const Cell&) { return true; });
}

// A low thing that touches something tall and does not run on like a kerb is part of it: a crate whose top is
// just at kerb height would otherwise come in two. Until that is known, the tall one waits.
void CellLinker::AdoptSmallLowThings(WedgeNumber next) {
  for (Cell* cell : open_) {
    if (!cell->low) continue;
    Cell& root = *Root(cell);
    root.link.sprawls |= RoughDistance(root, *cell) > kLongestAdoptedM;
    if (cell->link.host != nullptr) root.link.adopter = cell->link.host;
  }
  for (Cell* cell : open_) {
    Cell::Link& link = cell->link;
    if (!cell->low || link.parent != nullptr || link.adopter == nullptr || link.sprawls) continue;
    Cell::Link& adopters = Root(link.adopter)->link;
    if (adopters.released) continue;
    if (link.reach < next) link.parent = Root(link.adopter);
    adopters.reach = std::max(adopters.reach, link.reach);
  }
}

std::span<const Component> CellLinker::LongOpen(WedgeNumber next) {
  chosen_.clear();
  for (Cell* cell : open_) {
    const Cell& root = *Root(cell);
    if (!cell->low && root.link.reach >= next && next - root.wedge > kLongOpenWedges) chosen_.push_back(cell);
  }
  return GroupChosen();
}

void CellLinker::CutBefore(const Component& open, WedgeNumber wedge) {
  // The last cell is never the root of a component that is this long, so the way up leads to one that may be
  // changed.
  Cell::Link& root = Root(open.cells.back()->link.parent)->link;
  root.release_before = wedge;
  root.cut = true;
}

template <typename IsDone>
std::span<const Component> CellLinker::ReleaseIf(IsDone is_done) {
  chosen_.clear();
  std::erase_if(open_, [&](Cell* cell) {
    Cell& root = *Owner(cell);
    if (!is_done(root) && cell->wedge >= root.link.release_before) return false;
    cell->link.released = true;
    cell->link.cut |= root.link.cut;
    chosen_.push_back(cell);
    return true;
  });
  return GroupChosen();
}

// A counting sort by component, which keeps the order of the sweep within each.
std::span<const Component> CellLinker::GroupChosen() {
  roots_.clear();
  for (Cell* cell : chosen_) {
    Cell* root = Owner(cell);
    if (root->link.tally++ == 0) roots_.push_back(root);
  }
  grouped_.resize(chosen_.size());
  components_.clear();
  std::uint32_t start = 0;
  for (Cell* root : roots_) {
    components_.push_back(
        {.cells = CellSpan(grouped_).subspan(start, root->link.tally), .cut = root->link.cut});
    start += std::exchange(root->link.tally, start);
  }
  for (Cell* cell : chosen_) grouped_[Owner(cell)->link.tally++] = cell;
  for (Cell* root : roots_) root->link.tally = 0;
  for (const Component& component : components_) StartAfterWidestGap(component.cells);
  return components_;
}

}  // namespace lookout
