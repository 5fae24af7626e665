#include "core/segmentation/segmenter.hpp"

#include <algorithm>
#include <limits>
#include <tuple>
#include <utility>

namespace lookout {
namespace {

constexpr float kUsualHeadroomM = 2.2F;
constexpr float kHeadroomOverSensorM = 0.3F;
constexpr int kHeldBackWedges = kWedgeCount * 3 / 4;

// A beam that seems to have come this far short of a full turn has gone back a little instead.
constexpr int kBackwardWedges = 32;

// More than any packet covers; such a leap is a cropped field of view or a loss.
constexpr int kLeapWedges = 32;

// The spacing of the beams that meet standing things, which are those from a little below the horizon up to
// it.
float BeamSpacing(const BeamLayout& beams) {
  const auto& all = beams.elevations_rad;
  auto lowest = std::ranges::lower_bound(all, Radians(-6.0F));
  auto end = std::ranges::upper_bound(all, Radians(2.0F));
  if (end - lowest < 2) std::tie(lowest, end) = std::pair(all.begin(), all.end());
  return (*(end - 1) - *lowest) / static_cast<float>(end - lowest - 1);
}

std::size_t CellsPerWedge(const WedgeSorter& sorter) {
  return std::min<std::size_t>(sorter.capacity(), kBinCount);
}

// From the sensor, because the vehicle frame's origin need not lie on the ground.
float BodyOverSensor(const SegmenterOptions& options) {
  float top_m = std::numeric_limits<float>::lowest();
  for (const Eigen::AlignedBox3f& box : options.body) top_m = std::max(top_m, box.max().z());
  return top_m - options.mount.position_m.z();
}

}  // namespace

Segmenter::Segmenter(const SegmenterOptions& options, const BeamLayout& beams, PointLabelSink* labels,
                     WedgeSink* wedges)
    : headroom_m_(options.headroom_m),
      body_over_sensor_m_(BodyOverSensor(options)),
      beam_spacing_rad_(BeamSpacing(beams)),
      labels_(labels),
      wedges_(wedges),
      sorter_(options, beams, labels),
      gate_(beams, sorter_.wedges(), sorter_.capacity()),
      profile_(beam_spacing_rad_, sorter_.capacity()),
      cell_builder_(beam_spacing_rad_, sorter_.capacity(), labels),
      linker_(beam_spacing_rad_, kWedgeCount * CellsPerWedge(sorter_)),
      cluster_maker_(kWedgeCount * sorter_.capacity(), kWedgeCount * CellsPerWedge(sorter_), labels) {
  last_seen_.fill(Instant::min());
  for (int slot = 0; slot < kWedgeCount; ++slot) {
    grid_[slot].cells.reserve(CellsPerWedge(sorter_));
    grid_[slot].points.reserve(sorter_.capacity());
    if (labels != nullptr) grid_[slot].indices.reserve(sorter_.capacity());
  }
}

void Segmenter::Add(const RayBatch& packet) {
  if (last_packet_ && packet.time - *last_packet_ > packet.turn_period) Finish();
  if (!last_packet_) BeginAt(packet);
  const Instant before = *std::exchange(last_packet_, packet.time);
  sorter_.AddPacket(packet.points, packet.first_index, beam_ + SmokeGate::kLookAhead);

  if (const std::optional<int> hindmost = sorter_.HindmostSlot(packet.azimuths.last_rad)) {
    const int advance = WedgeSlot(*hindmost - SmokeGate::kLookAhead - beam_);
    const bool backward =
        advance > kWedgeCount - kBackwardWedges && packet.time - before < packet.turn_period / 2;
    if (!backward) AdvanceBeam(advance, before, packet);
  } else if (std::exchange(turn_, packet.turn) != packet.turn) {
    CloseWholeTurn(packet.time - packet.turn_period / 2);
  }
}

void Segmenter::BeginAt(const RayBatch& packet) {
  const int slot = sorter_.HindmostSlot(packet.azimuths.first_rad).value_or(0);
  beam_ = linked_ = grounded_ = grounded_ + WedgeSlot(slot - SmokeGate::kLookAhead - grounded_);
  gate_.Restart(beam_);
  uncollected_wedges_ = 0;
  last_packet_ = packet.time;
  turn_ = packet.first_turn;
}

void Segmenter::AdvanceBeam(int wedges, Instant before, const RayBatch& packet) {
  beam_ += wedges;
  const bool first_turn = !started_;
  if (first_turn && beam_ - grounded_ < kHeldBackWedges) return;
  if (first_turn) FindFloorAhead();
  uncollected_wedges_ += beam_ - grounded_;
  TellGateTheFloor();
  gate_.Advance(beam_ + SmokeGate::kLookAhead);

  while (grounded_ < beam_) {
    // The wedges before a leap were crossed before it.
    const bool before_leap =
        wedges > kLeapWedges && grounded_ < beam_ - kLeapWedges / 2 + SmokeGate::kLookAhead;
    const WedgeNumber behind =
        std::max<WedgeNumber>((before_leap ? beam_ - wedges : beam_) + SmokeGate::kLookAhead - grounded_, 0);
    const WedgeNumber number = grounded_;
    RemoveNextGround((before_leap ? before : packet.time) - packet.turn_period * behind / kWedgeCount);
    if (!first_turn) KeepFloorUpToDate(number);
    KeepUpLinking();
  }
}

void Segmenter::AddCloud(std::span<const Point> cloud, Instant time) {
  sorter_.AddCloud(cloud);
  CloseWholeTurn(time);
}

void Segmenter::CloseWholeTurn(Instant time) {
  LinkWaiting();
  FindFloorAhead();
  TellGateTheFloor();
  gate_.TakeWholeTurn(grounded_);
  ground_follower_.Forget();
  bump_finder_.Forget();
  for (int i = 0; i < kWedgeCount; ++i) RemoveNextGround(time);
  beam_ = grounded_;
  uncollected_wedges_ = kWedgeCount;
  whole_turn_waits_ = true;
}

void Segmenter::Finish() {
  if (!last_packet_) return;
  LinkWaiting();
  if (!started_) FindFloorAhead();
  uncollected_wedges_ += beam_ - grounded_;
  TellGateTheFloor();
  gate_.Finish(grounded_ + kWedgeCount);
  for (int i = 0; i < kWedgeCount; ++i) {
    RemoveNextGround(*last_packet_);
    KeepUpLinking();
  }
  LinkWaiting();
  MakeClusters(linker_.ReleaseAll());
  last_packet_.reset();
}

std::span<const Cluster> Segmenter::Collect() {
  LinkWaiting();
  for (const Component& open : linker_.LongOpen(linked_)) {
    if (const auto wedge = cluster_maker_.LastHollow(grid_, open.cells)) linker_.CutBefore(open, *wedge);
  }
  MakeClusters(linker_.Release(linked_));
  uncollected_wedges_ = 0;
  return cluster_maker_.Take();
}

Arc Segmenter::uncollected() const {
  const WedgeNumber wedges = std::min<WedgeNumber>(uncollected_wedges_, kWedgeCount);
  return {.from_rad = sorter_.EntryBearing(sorter_.clockwise() ? beam_ : beam_ - wedges),
          .span_rad = static_cast<float>(wedges) * kWedgeRad};
}

void Segmenter::FindFloorAhead() {
  floor_finder_.DropSamples();
  for (int slot = 0; slot < kWedgeCount; slot += FloorFinder::kWedgeStride) {
    profile_.Measure(sorter_[slot], floor_finder_.ground_thickness_m());
    floor_finder_.Sample(sorter_[slot], profile_.bins());
  }
  started_ = true;
}

void Segmenter::TellGateTheFloor() {
  const Floor floor = floor_finder_.Assumed();
  gate_.SetFloor(floor.sensor_height_m, floor.gradient);
}

void Segmenter::SetVeiled(const Directions& veiled) {
  std::bitset<kWedgeCount> by_slot;
  for (int slot = 0; slot < kWedgeCount; ++slot)
    by_slot[slot] = veiled[DirectionOf(sorter_.EntryBearing(slot))];
  gate_.SetVeiled(by_slot);
}

void Segmenter::KeepFloorUpToDate(WedgeNumber just_measured) {
  if (just_measured % FloorFinder::kWedgeStride == 0)
    floor_finder_.Sample(sorter_[just_measured], profile_.bins());
}

void Segmenter::SetBody(const SegmenterOptions& options) {
  sorter_.SetBody(options);
  body_over_sensor_m_ = BodyOverSensor(options);
}

// Above the ground as it is assumed, which lies too deep when no floor is in sight.
float Segmenter::Headroom() const {
  const float too_deep_m = floor() ? 0 : FloorFinder::kUnseenDepthM;
  const float sensor_height_m = floor_finder_.Assumed().sensor_height_m - too_deep_m;
  const float asked_m =
      headroom_m_.value_or(std::max(kUsualHeadroomM, sensor_height_m + kHeadroomOverSensorM));
  return too_deep_m + std::max(asked_m, sensor_height_m + body_over_sensor_m_);
}

void Segmenter::RemoveNextGround(Instant time) {
  Wedge& wedge = sorter_[grounded_];
  const Floor floor = floor_finder_.Assumed();
  grid_[grounded_ + 1].Prefetch();
  const std::size_t unsifted_count = wedge.points.size();
  for (const std::uint64_t index : gate_.Sift(grounded_))
    labels_->OnLabel(index, PointLabel::kAirborne, std::nullopt);
  profile_.Measure(wedge, floor_finder_.ground_thickness_m());
  ground_follower_.Follow(grounded_, wedge, floor, profile_.bins());
  bump_finder_.Follow(grounded_, floor.gradient.dot(wedge.along), floor_finder_.ground_thickness_m(),
                      profile_.bins(), grid_);

  cell_builder_.Build(grounded_, wedge, profile_, Headroom(), grid_[grounded_]);
  const bool sees = profile_.ShowsSight();
  if (sees) last_seen_[WedgeSlot(grounded_)] = time;
  if (wedges_ != nullptr)
    wedges_->OnWedge(grounded_, wedge, {time, sees, wedge.points.size() < unsifted_count});
  grid_[grounded_].time = time;
  sorter_.Recycle(grounded_++, last_packet_.has_value());
}

// Cells are overwritten a turn later, so they cannot wait for a caller who collects seldom.
void Segmenter::KeepUpLinking() {
  if (grounded_ - linked_ >= kWedgeCount / 4) LinkWaiting();
}

void Segmenter::LinkWaiting() {
  while (linked_ < grounded_) {
    linker_.Link(grid_, linked_++);
    if (!whole_turn_waits_ && linked_ % CellLinker::kCutStride == 0) MakeClusters(linker_.Release(linked_));
  }
  if (std::exchange(whole_turn_waits_, false)) MakeClusters(linker_.ReleaseAll());
}

void Segmenter::MakeClusters(std::span<const Component> components) {
  for (const Component& component : components) cluster_maker_.Add(grid_, linker_, component);
}

}  // namespace lookout
