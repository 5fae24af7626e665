#include "core/map/movers.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <cmath>

#include "core/map/overhang.hpp"

namespace lookout {
namespace {

constexpr std::size_t kMostMovers = 1024;
constexpr std::size_t kMostHeirs = 16;
constexpr std::size_t kMostTraces = 8192;

constexpr int kTurnsWithBody = 10;

// What has not stirred for so long is taken to stay where it is.
constexpr std::int32_t kAtRestMs = 3000;

}  // namespace

Movers::Movers(CellGrid& cells, MarkStore& marks, HiddenThings& hidden)
    : cells_(cells), marks_(marks), hidden_(hidden) {
  now_.reserve(kMostMovers);
  before_.reserve(kMostMovers);
  traces_.reserve(kMostTraces);
  parts_.reserve(MarkStore::kMostMarks);
}

void Movers::NoteTrace(const Mark& mark, bool is_proof) {
  if (mark.moves()) {
    Mover& mover = now_[mark.mover - 1];
    mover.stirs = true;
    mover.history.is_proven |= is_proof;
    mover.history.has_vacated |= is_proof;
  } else if (traces_.size() < kMostTraces) {
    traces_.push_back({mark.place_m, mark.hit, mark.top_m - mark.floor_m, is_proof});
  }
}

// How far something may have walked in a blindness since then, beyond what so many turns take.
float Movers::WayUnwatched(Stamp then, int turns) const {
  const float unwatched_s = static_cast<float>(moment_.MsSince(then) - turns * moment_.live_ms()) / 1000;
  return HiddenThings::kWalkingMps * std::clamp(unwatched_s, 0.0F, 1.0F);
}

// Whether it is only more of a surface that was there before.
bool Movers::IsAnchored(const Mark& mark, Stamp since, bool by_live_only) {
  return marks_.AnyNear(mark.place_m, kNextMarkM, [&](const Mark& other) {
    // What is low and has not been there for long may be the rest of somebody who crawls.
    const bool may_crawl = other.top_m - other.floor_m < kUprightM && moment_.MsSince(other.born) < kAtRestMs;
    return !other.moves() && !may_crawl && since - other.born >= 0 && other.disproofs == 0 &&
           !other.is_doubtful() &&
           !(moment_.IsYoung(other) && (other.has_come || moment_.WasParkedBefore(other))) &&
           (!by_live_only || moment_.IsLive(other));
  });
}

void Movers::Grow(Mark& seed, Stamp since) {
  const auto joins = [&](const Mark& mark) {
    return !mark.is_gathered && !mark.is_faint && moment_.IsLive(mark) &&
           (mark.moves() || (mark.born - since > 0 && !IsAnchored(mark, since, mark.has_arrived)));
  };
  if (now_.size() == kMostMovers || seed.is_lone || !joins(seed)) return;
  Mover& mover = now_.emplace_back(Mover{.nearest_m = seed.place_m, .seen = seed.hit});
  const auto take = [&](Mark& mark) {
    mover.stirs |= mark.has_arrived && !mark.moves() && !mark.is_lone;
    mark.is_gathered = mark.has_come = true;
    mark.mover = static_cast<std::uint16_t>(now_.size());
    parts_.push_back(&mark);
  };
  parts_.clear();
  take(seed);
  for (std::size_t i = 0; i < parts_.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows.
    const Mark& mark = *parts_[i];
    mover.area_m.extend(mark.place_m);
    if ((mark.place_m - moment_.vehicle_m).squaredNorm() <
        (mover.nearest_m - moment_.vehicle_m).squaredNorm())
      mover.nearest_m = mark.place_m;
    if (mark.hit - mover.seen > 0) mover.seen = mark.hit;
    mover.top_m = std::max(mover.top_m, std::min(mark.last_top_m, mark.top_m) - mark.floor_m);
    mover.bulk_m = std::max(mover.bulk_m, mark.thickness_m());
    mover.is_upright |= mark.last_top_m - mark.floor_m > kUprightM && mark.thickness_m() >= kLeastBulkM;
    mover.is_cut_off |= std::isinf(mark.last_top_m);
    mover.stands |= !mark.floats;
    marks_.ForEachNear(mark.place_m, kLimbM, [&](Mark& other) {
      if (joins(other)) take(other);
    });
  }
}

// What walks away from the lidar steps into its own shadow, so new marks beside an old place count too.
void Movers::GatherMovers(Stamp reviewed) {
  for (Mark& mark : marks_.all()) {
    if (mark.is_used && (mark.moves() || (mark.has_arrived && mark.born - reviewed > 0)))
      Grow(mark, reviewed);
  }
  for (const Mover& before : before_) {
    if (!before.history.is_proven) continue;
    const Stamp since = before.seen - reviewed < 0 ? before.seen : reviewed;
    const float reach_m = kLimbM + WayUnwatched(before.seen, 2);
    marks_.ForEachNear(before.area_m.center(), before.area_m.diagonal().norm() / 2 + reach_m,
                       [&](Mark& mark) {
                         if (before.area_m.exteriorDistance(mark.place_m) < reach_m) Grow(mark, since);
                       });
  }
  for (const Trace& trace : traces_)
    marks_.ForEachNear(trace.place_m, trace.is_proof ? kStrideM : kLimbM,
                       [&](Mark& mark) { Grow(mark, trace.hit); });
}

void Movers::TakeTraces() {
  for (const Trace& trace : traces_) {
    const Mark* nearest = nullptr;
    marks_.ForEachNear(trace.place_m, kStrideM, [&](const Mark& mark) {
      if (mark.is_gathered && (nearest == nullptr || (mark.place_m - trace.place_m).squaredNorm() <
                                                         (nearest->place_m - trace.place_m).squaredNorm()))
        nearest = &mark;
    });
    if (nearest == nullptr) continue;
    Mover& mover = now_[nearest->mover - 1];
    mover.stirs = mover.has_past = true;
    if (!trace.is_proof) continue;
    mover.history.is_proven = true;
    // A fresh trace is of something that has crept up, which shows no place to have been left.
    mover.history.has_vacated |= moment_.MsSince(trace.hit) > moment_.live_ms();
    mover.history.turns_with_body = kTurnsWithBody;
    mover.history.was_upright |= trace.top_m > kUprightM;
    mover.history.tallest_m = std::max(mover.history.tallest_m, trace.top_m);
  }
  traces_.clear();
}

// Of two people who touch, one may drop under the beams while the other walks on.
void Movers::NoteSunkenParts() {
  constexpr float kWidestWalkerM = 0.9F;
  for (const Mark& mark : marks_.all()) {
    if (!mark.is_used || !mark.moves() || mark.is_gathered || mark.is_lone) continue;
    Mover& before = before_[mark.mover - 1];
    const float top_m = std::min(mark.last_top_m, mark.top_m) - mark.floor_m;
    if (before.history.turns_as_pair > 0 && before.area_m.diagonal().norm() > kWidestWalkerM &&
        before.seen - mark.hit <= moment_.live_ms() && spots_.IsAtRim(mark.place_m, top_m) &&
        !spots_.IsBesideShadow(mark.place_m, top_m) &&
        !marks_.AnyNear(mark.place_m, kLimbM, [](const Mark& other) { return other.is_gathered; }))
      before.sunk_m.extend(mark.place_m);
  }
}

// The mover that has the part that was going under the beams. Somebody who walks by does not stand for it.
Mover* Movers::WhoHas(const Eigen::AlignedBox2f& sunk_m, float reach_m) {
  Mover* owner = nullptr;
  float nearest_m = reach_m;
  marks_.ForEachNear(sunk_m.center(), sunk_m.diagonal().norm() / 2 + reach_m, [&](const Mark& mark) {
    const float gap_m = sunk_m.exteriorDistance(mark.place_m);
    if (!mark.is_gathered || gap_m > nearest_m || (now_[mark.mover - 1].is_upright && gap_m > kNextMarkM))
      return;
    owner = &now_[mark.mover - 1];
    nearest_m = gap_m;
  });
  return owner;
}

// Two bodies become one only by touching, and not even so once one of them is down.
bool Movers::IsAnothers(const Mover& mover, const Mover& before) const {
  const auto way_m = [&](const Mover& from) { return (mover.area_m.center() - from.area_m.center()).norm(); };
  const bool is_apart = before.history.turns_apart >= kTurnsOfHabit &&
                        before.area_m.exteriorDistance(mover.area_m) > kNextMarkM;
  return (is_apart || before.is_leaving) && std::ranges::any_of(before_, [&](const Mover& other) {
           return other.history.turns_apart >= kTurnsOfHabit && way_m(other) < way_m(before);
         });
}

bool Movers::GoesDown(Mover& before) const {
  // A heel is no body, and the last that shows of somebody who walks into a shadow is often a foot.
  if (before.is_upright && before.sinks() && before.sunk_m.diagonal().norm() < kTouchingM)
    before.sunk_m.setEmpty();
  const bool is_last_foot = before.area_m.diagonal().norm() < kNextMarkM &&
                            (before.is_cut_off || (before.history.sinking_turns == 1 &&
                                                   spots_.IsBesideShadow(before.nearest_m, kUprightM)));
  return !is_last_foot && (before.history.was_upright || before.history.turns_apart >= kTurnsOfHabit);
}

void Movers::ShareHistory(const Mover& before, std::span<Mover* const> heirs, const Mover& heir) {
  // While somebody is still on their feet, what they leave behind has not fallen.
  MoverHistory lesser = before.history;
  if (before.is_upright && before.history.turns_as_pair == 0 &&
      std::ranges::any_of(heirs, [&](const Mover* mover) {
        return mover->is_upright && before.area_m.exteriorDistance(mover->area_m) <= kNextMarkM;
      })) {
    lesser.was_upright = false;
    lesser.tallest_m = lesser.longest_m = 0;
  }
  for (Mover* const mover : heirs) {
    mover->has_past = true;
    const bool has_parted = before.history.turns_as_pair > 0 && before.area_m.intersects(mover->area_m);
    if (mover->stirs || mover == &heir || has_parted || mover->IsRestOf(before))
      mover->history.Join(mover->is_upright ? before.history : lesser);
    if (has_parted && mover != &heir && mover->is_upright)
      mover->history.turns_apart = before.history.turns_apart;
  }
}

// The nearest of those that stir is its heir. Any other that stirs may be a part that has come away.
void Movers::HandOn(Mover& before) {
  const float reach_m = kStrideM + WayUnwatched(before.seen, 2);
  boost::container::static_vector<Mover*, kMostHeirs> heirs;
  for (Mover& mover : now_) {
    if (heirs.size() < kMostHeirs && before.area_m.exteriorDistance(mover.area_m) <= reach_m &&
        !IsAnothers(mover, before))
      heirs.push_back(&mover);
  }
  const bool goes_down = GoesDown(before);
  Mover* const owner = before.sinks() && !heirs.empty() ? WhoHas(before.sunk_m, reach_m) : nullptr;
  before.is_leaving = before.sinks() && goes_down && owner == nullptr;
  if (heirs.empty()) return;
  Mover& heir = **std::ranges::min_element(heirs, {}, [&](const Mover* mover) {
    if (mover == owner && !mover->is_upright) return 0.0F;
    return (mover->area_m.center() - before.area_m.center()).norm() +
           (mover->stirs || mover->IsRestOf(before) ? 0 : kLimbM);
  });
  ShareHistory(before, {heirs.data(), heirs.size()}, heir);
  if (before.stirs) heir.history.stirred = Stamp(moment_.time);
  if (before.is_leaving) return;
  before.heir = static_cast<std::uint16_t>(&heir - now_.data() + 1);
  constexpr int kTurnsAsPair = 20;
  if (std::min(heir.history.turns_apart, before.history.turns_apart) >= kTurnsOfHabit)
    heir.history.turns_as_pair = kTurnsAsPair;
  heir.history.turns_apart = std::max(heir.history.turns_apart, before.history.turns_apart);
  heir.history.turns_with_body = std::max(heir.history.turns_with_body, before.history.turns_with_body);
  heir.history.sinking_turns = std::max(heir.history.sinking_turns, before.history.sinking_turns);
  heir.history.overhung |= before.history.overhung;
}

bool Movers::HideIfUnexplained(const Mark& mark, const MapMoment& moment) {
  moment_ = moment;
  const float top_m = mark.last_top_m - mark.floor_m;
  // A body fills more than one or two cells.
  constexpr int kFewestOthers = 2;
  int others = 0;
  if (!marks_.AnyNear(mark.place_m, kLimbM, [&](const Mark& other) {
        return other.disproofs > 0 && other.misses <= mark.misses + 1 && ++others == kFewestOthers;
      }))
    return false;
  // What stood well above the lowest beam has more likely walked on than sunk under it.
  const float way_m = WayUnwatched(mark.hit, spots_.IsAtRim(mark.place_m, top_m) ? mark.misses + 1 : 0);
  const auto is_heir = [&](const Mark& other) {
    return other.moves() || ((way_m > 0 || moment.WasParkedBefore(other)) && other.born - mark.hit > 0 &&
                             other.thickness_m() >= kLeastBulkM);
  };
  if (marks_.AnyNear(mark.place_m, kStrideM + way_m, is_heir) || spots_.IsBesideShadow(mark.place_m, top_m) ||
      spots_.MayHaveMerged(mark.place_m, mark.shown_m < kTouchingM && spots_.IsAtRim(mark.place_m, top_m)))
    return false;
  hidden_.Hide(mark.place_m, mark.hit, false);
  return true;
}

bool Movers::MayHide(const Mover& lost) {
  const MoverHistory& history = lost.history;
  if (!history.is_proven || history.tallest_m <= kLyingM || history.turns_with_body == 0) return false;
  return lost.is_leaving || (lost.stands && lost.fits_under_beams() && !lost.is_explained);
}

// It had long been still, and went under the beams only because the vehicle drove up. Its marks stand for it.
bool Movers::WasOvertaken(const Mover& lost) const {
  return lost.seen - lost.history.stirred > kAtRestMs &&
         Stamp(moment_.parked_since) - lost.seen > -MapMoment::kSettledMs;
}

// It is waited for until the beams have had two more looks.
void Movers::Lose(Mover& before) {
  if (before.is_leaving) {
    before.area_m = before.sunk_m;
    before.nearest_m = before.sunk_m.center();
  }
  const float top_m = before.is_upright ? std::max(before.top_m, kUprightM) : before.top_m;
  const bool was_sinking =
      before.sinks() || (spots_.IsAtRim(before.nearest_m, top_m) && before.history.longest_m < kTallestM);
  // Whoever is upright will show again, but what is low can come out of a shadow under the beams.
  const MoverHistory& history = before.history;
  const bool keeps_low = !history.was_upright && history.turns_apart > kTurnsWithBody &&
                         history.first_area_m.exteriorDistance(before.area_m) > kStrideM;
  before.is_explained |= !keeps_low && (spots_.IsBesideShadow(before.nearest_m, top_m) ||
                                        spots_.MayHaveMerged(before.nearest_m, was_sinking));
  const MapCell& cell = spots_.CellAt(before.area_m.center());
  const bool was_looked_for =
      cell.cover != Cover::kVeil && cell.looked - before.seen > 3 * moment_.live_ms() / 2;
  if (!was_looked_for && moment_.MsSince(before.seen) < kAtRestMs && now_.size() < kMostMovers) {
    if (std::exchange(before.stirs, false)) before.history.stirred = before.seen;
    now_.push_back(before);
    before.heir = static_cast<std::uint16_t>(now_.size());
  } else if (MayHide(before) && !WasOvertaken(before)) {
    hidden_.Hide(before.area_m.center(), before.seen, keeps_low);
  }
}

// As opposed to from behind something, or from somebody who was standing there.
bool Movers::ComesFromBelow(const Mover& mover) const {
  return spots_.IsAtRim(mover.nearest_m, mover.top_m, kLimbM) &&
         !spots_.IsBesideShadow(mover.nearest_m, mover.top_m) &&
         !marks_.AnyNear(mover.nearest_m, kStrideM, [&](const Mark& mark) {
           const bool was_just_there = moment_.MsSince(mark.hit) < MapMoment::kSettledMs &&
                                       !moment_.IsYoung(mark) && mark.shown_m >= kLeastBulkM;
           const bool towers = moment_.IsLive(mark) && mark.last_top_m - mark.floor_m > mover.top_m + kLimbM;
           return !mark.is_gathered && (was_just_there || towers);
         });
}

void Movers::Judge(Mover& mover) {
  MoverHistory& history = mover.history;
  if (mover.stirs) {
    history.stirred = Stamp(moment_.time);
    ++history.stirring_turns;
  }
  ++history.turns_apart;
  if (mover.bulk_m >= kLeastBulkM || mover.area_m.diagonal().norm() >= kNextMarkM) {
    history.turns_with_body = kTurnsWithBody;
  } else if (!history.overhung) {
    history.turns_with_body = std::max(history.turns_with_body - 1, 0);
  }
  history.tallest_m = std::max(history.tallest_m, mover.top_m);
  history.longest_m = std::max(history.longest_m, mover.area_m.sizes().maxCoeff());
  history.was_upright |= mover.top_m > kUprightM;
  history.has_stood |= mover.stands && mover.is_upright && mover.bulk_m >= kLimbM;
  // What comes straight on hides the places that it has left.
  const bool has_travelled = history.first_area_m.exteriorDistance(mover.area_m) > kTouchingM;
  history.is_proven |= history.stirring_turns > kTurnsOfHabit && has_travelled;
  // A vehicle that stands has no error of its pose.
  history.is_proven |=
      history.stirring_turns >= 2 && moment_.time - moment_.parked_since > std::chrono::seconds(1);
  history.has_emerged |= !mover.has_past && mover.stirs && mover.stands && ComesFromBelow(mover);
  if (history.has_emerged && history.stirring_turns >= kTurnsOfHabit &&
      ((history.is_proven && has_travelled) || mover.bulk_m >= kLeastBulkM)) {
    history.has_emerged = false;
    history.is_proven |= hidden_.BringOut(history.first_area_m.center(), mover.seen);
  }
}

// A mark that the beams no longer find goes if its mover has gone on, and is otherwise remembered.
void Movers::Settle(Mark& mark) {
  const Mover& before = before_[mark.mover - 1];
  const Mover& mover = before.heir == 0 ? before : now_[before.heir - 1];
  const bool is_lost = before.heir == 0;
  const bool is_awaited = !is_lost && mover.seen - before.seen == 0;
  mark.mover = before.heir;
  if (is_awaited) {
    if (MayHide(mover) && (mover.is_leaving || spots_.IsAtRim(mover.nearest_m, mover.top_m)) &&
        spots_.CellAt(mark.place_m).lowest_cm > kLyingHeightCm)
      mark.overhang_cm = std::max<std::uint8_t>(mark.overhang_cm, 100 * kStrideM);
    return;
  }
  if (mark.reaches_over || (is_lost && MayHide(mover) && WasOvertaken(mover))) return;
  mark.overhang_cm = 0;
  const bool may_have_risen = mark.risen_to_m > 0 || (mark.is_topless && !before.history.has_stood);
  // A ring that slides over something still looks much like motion, and would leave nothing of it.
  const bool is_under_beams = 100 * (mark.top_m - mark.floor_m) < spots_.CellAt(mark.place_m).lowest_cm;
  if (!mover.history.is_proven || may_have_risen || (is_under_beams && !mover.history.has_vacated)) return;
  // A crawler's shins stay where they are when the beams lose them.
  const float own_m =
      is_under_beams && mover.history.tallest_m < kCrawlingM ? kStrideM + kTouchingM : cells_.cell_m();
  // What is lost at the height of the lowest beam may lie there yet, too low to count as hidden.
  const bool may_lie_there =
      mover.top_m < kLimbM && mover.sinks() && spots_.CellAt(mark.place_m).lowest_cm <= kLyingHeightCm;
  const bool has_gone_on =
      is_lost ? !may_lie_there && mover.seen - mover.history.stirred < MapMoment::kSettledMs
              : mover.history.stirred - mark.hit > 0 && mover.area_m.exteriorDistance(mark.place_m) > own_m;
  if (has_gone_on) marks_.Remove(mark);
}

void Movers::Follow(const MapMoment& moment, Stamp reviewed) {
  moment_ = moment;
  std::swap(before_, now_);
  now_.clear();
  GatherMovers(reviewed);
  // One that does not stir has a moment in which to begin.
  const Stamp long_ago(moment.time - std::chrono::milliseconds(kAtRestMs - MapMoment::kSettledMs));
  for (Mover& mover : now_) mover.history = {.first_area_m = mover.area_m, .stirred = long_ago};
  TakeTraces();
  NoteSunkenParts();
  for (Mover& before : before_) {
    if (!before.area_m.isEmpty()) HandOn(before);
  }
  for (Mover& mover : now_) Judge(mover);
  seen_count_ = now_.size();
  for (Mover& before : before_) {
    if (before.heir == 0 && !before.area_m.isEmpty()) Lose(before);
  }
  for (Mark& mark : marks_.all()) {
    if (!mark.is_used || !mark.moves()) continue;
    if (!mark.is_gathered) {
      Settle(mark);
      continue;
    }
    mark.is_gathered = false;
    Mover& mover = now_[mark.mover - 1];
    NoteOverhang(spots_, moment_, mark, mover);
    // A wall that a door has laid bare must not go on as a mover, and take in whoever walks along it.
    if (!mover.fits_under_beams() && !moment.IsYoung(mark) && mark.thickness_m() > kLimbM &&
        mark.overhang_cm == 0) {
      mark.mover = 0;
      mark.has_come = mark.has_arrived;
    }
  }
  for (Mover& mover : std::span(now_).first(seen_count_)) {
    mover.history.overhung = mover.overhangs;
    mover.history.sinking_turns = mover.sinks() ? mover.history.sinking_turns + 1 : 0;
    mover.stirs = false;  // From now on it gathers the traces of the coming turn.
  }
  LetRest();
}

void Movers::LetRest() {
  const auto rests = [&](const Mover& mover) {
    return !mover.overhangs && moment_.MsSince(mover.history.stirred) > kAtRestMs;
  };
  if (std::ranges::none_of(now_, rests)) return;
  for (Mark& mark : marks_.all()) {
    if (mark.is_used && mark.moves() && rests(now_[mark.mover - 1])) mark.mover = 0;
  }
  for (Mover& mover : now_) {
    if (rests(mover)) mover = {};
  }
}

void Movers::TakeAsWhole(const MarkFilter& was_looked_at) {
  for (Mark& mark : marks_.all()) {
    if (!mark.is_used || mark.overhang_cm == 0 || !was_looked_at(mark)) continue;
    mark.overhang_cm = 0;
    mark.reaches_over = false;
    if (mark.moves() && now_[mark.mover - 1].overhangs) now_[mark.mover - 1] = {};
  }
  for (Mark& mark : marks_.all()) {
    if (!mark.is_used || !mark.moves() || !now_[mark.mover - 1].area_m.isEmpty()) continue;
    mark.mover = 0;
    if (!mark.reaches_over) mark.overhang_cm = 0;
  }
}

}  // namespace lookout
