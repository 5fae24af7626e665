#include "faults/rig/checker.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>
#include <string>
#include <vector>

#include "sensors/common/sensor_clock.hpp"

namespace lookout {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

void Require(bool holds, const char* otherwise) {
  if (!holds) throw Violation(otherwise);
}

// By reflection, so that no field can be forgotten.
void RequireFinite(const Message& message) {
  const auto& read = *message.GetReflection();
  const auto& type = *message.GetDescriptor();
  for (int index = 0; index < type.field_count(); ++index) {
    const FieldDescriptor* field = type.field(index);
    const bool many = field->is_repeated();
    for (int i = 0, count = many ? read.FieldSize(message, field) : 1; i < count; ++i) {
      double value = 0;
      switch (field->cpp_type()) {
        case FieldDescriptor::CPPTYPE_FLOAT:
          value = many ? read.GetRepeatedFloat(message, field, i) : read.GetFloat(message, field);
          break;
        case FieldDescriptor::CPPTYPE_DOUBLE:
          value = many ? read.GetRepeatedDouble(message, field, i) : read.GetDouble(message, field);
          break;
        case FieldDescriptor::CPPTYPE_MESSAGE:
          RequireFinite(many ? read.GetRepeatedMessage(message, field, i) : read.GetMessage(message, field));
          break;
        default:
          break;
      }
      if (!std::isfinite(value)) throw Violation(field->full_name() + " is not finite");
    }
  }
}

void RequirePerson(const v1::Snapshot& snapshot, const Eigen::Vector2f& person_m) {
  constexpr float kNearM = 0.6F;
  const auto is_there = [&](const v1::Track& track) {
    return (Eigen::Vector2f(track.position().x(), track.position().y()) - person_m).norm() < kNearM;
  };
  Require(std::ranges::any_of(snapshot.tracks(), is_there), "OK without the person");
  const bool is_ahead = person_m.x() > 0 && std::abs(person_m.y()) < kNearM;
  Require(!is_ahead || snapshot.zones(0).state() != v1::ZONE_STATE_CLEAR, "the person's zone is clear");
}

}  // namespace

void Checker::Check(const v1::Snapshot& snapshot, Instant missing_at) {
  constexpr Duration kKept = std::chrono::milliseconds(600);
  const Instant time = TimeOf(snapshot);
  while (!sent_.empty() && sent_.front().until < time - kKept) sent_.pop_front();

  const Sight sight = SightAt(time);
  const PacketTruth* shown = snapshot.health().status() == v1::STATUS_OK ? SurelyShownPerson(sight) : nullptr;
  demanded_the_person_ = shown != nullptr;
  try {
    RequireFinite(snapshot);
    CheckOrderAndDelay(snapshot, missing_at);
    CheckSight(snapshot, sight);
    if (shown != nullptr) RequirePerson(snapshot, shown->person_m);
  } catch (const Violation& violation) {
    throw Violation(violation.what() + (" in snapshot " + std::to_string(snapshot.sequence())));
  }
}

// A busy computer makes some snapshots late. Only a backlog makes them all late.
void Checker::CheckOrderAndDelay(const v1::Snapshot& snapshot, Instant missing_at) {
  constexpr Duration kLate = std::chrono::milliseconds(400);
  constexpr int kMostLateInARow = 20;
  const bool is_in_order = snapshot.sequence() >= next_sequence_ && TimeOf(snapshot) >= last_time_;
  next_sequence_ = snapshot.sequence() + 1;
  last_time_ = TimeOf(snapshot);
  Require(is_in_order, "the sequence or the time runs backwards");
  late_in_a_row_ = missing_at - last_time_ > kLate ? late_in_a_row_ + 1 : 0;
  Require(late_in_a_row_ <= kMostLateInARow, "delay has built up");
}

Checker::Sight Checker::SightAt(Instant time) const {
  constexpr Duration kTurnAndAHalf = std::chrono::milliseconds(150);
  // A snapshot has the time of a firing, which lies a little before its packet's arrival.
  const Instant newest = time + SensorClock::kMaxLag;
  // Returns are dated by the packets that follow them, so a sender's hiccup makes them look that much newer.
  Duration hiccup{};
  for (const SentPacket& packet : sent_) {
    if (packet.from <= newest) hiccup = std::max(hiccup, packet.overdue);
  }
  return {time - kTurnAndAHalf - hiccup, newest};
}

void Checker::CheckSight(const v1::Snapshot& snapshot, const Sight& sight) const {
  constexpr std::size_t kMostMissingUnderOk = 5;
  Directions sent;
  for (const SentPacket& packet : sent_) {
    if (packet.until >= sight.oldest && packet.from <= sight.newest) sent |= packet.truth.directions;
  }
  const v1::Health& health = snapshot.health();
  Require(health.status() != v1::STATUS_OK || (~sent).count() <= kMostMissingUnderOk,
          "OK though a turn was not sent");
  for (int direction = 0; direction < health.observed_size(); ++direction)
    Require(!health.observed(direction) || sent[direction], "a direction is observed that was not sent");
  if (sent.any()) return;
  Require(health.status() == v1::STATUS_BLIND, "not blind though nothing was sent");
  Require(std::ranges::count(snapshot.zones(), v1::ZONE_STATE_CLEAR, &v1::Zone::state) == 0,
          "a zone is clear though nothing was sent");
}

// Null unless the person has stayed put, and enough of them was sent long enough ago.
const PacketTruth* Checker::SurelyShownPerson(const Sight& sight) const {
  constexpr int kEnoughReturns = 100;  // About half of what one turn gives.
  const PacketTruth* newest = nullptr;
  int returns = 0;
  for (const SentPacket& packet : sent_ | std::views::reverse) {
    if (packet.from > sight.newest) continue;
    if (newest == nullptr) newest = &packet.truth;
    if (packet.truth.person_m != newest->person_m) break;
    if (packet.until < sight.oldest) returns += packet.truth.person_returns;
  }
  return returns >= kEnoughReturns ? newest : nullptr;
}

}  // namespace lookout
