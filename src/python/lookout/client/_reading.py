import time
from dataclasses import dataclass

from lookout.v1.snapshot_pb2 import (STATUS_DEGRADED, STATUS_OK, ZONE_STATE_CLEAR, ZONE_STATE_UNKNOWN,
                                     Snapshot, ZoneState)

from ._cause_words import cause_in_words


@dataclass(frozen=True)
class Reading:
    """The newest snapshot at the time of asking. It goes stale by itself, however long it is kept."""

    last_heard: Snapshot | None  # Stale or not: to show, never to drive by.
    expiry_s: float  # On time.monotonic().
    why_stale: str  # For people, if fresh() is None.
    # True in the first fresh reading from a daemon that has started anew. Track ids and the odometry frame of
    # earlier readings no longer hold.
    restarted: bool = False

    def fresh(self) -> Snapshot | None:
        """None if it is stale, or none has come. No tracks is an answer; this is none."""
        return self.last_heard if time.monotonic() < self.expiry_s else None

    def zone_state(self, name: str) -> int:
        """A ZoneState: unknown also if the snapshot is stale or blind, or has no zone of that name."""
        snapshot = self.fresh()
        state: int = ZONE_STATE_UNKNOWN
        if snapshot is not None and snapshot.health.status in (STATUS_OK, STATUS_DEGRADED):
            state = next((zone.state for zone in snapshot.zones
                          if zone.name == name and zone.state in ZoneState.values()), state)
        return state

    def is_clear(self, zone: str) -> bool:
        return bool(self.zone_state(zone) == ZONE_STATE_CLEAR)

    def why_not_clear(self, name: str) -> str:
        """For people: each cause with its place, its age and what would clear it, one a line. Empty if it is
        clear."""
        if self.is_clear(name):
            return ""
        snapshot = self.fresh()
        if snapshot is None:
            return self.why_stale
        zone = next((zone for zone in snapshot.zones if zone.name == name), None)
        if zone is None:
            return "no zone of that name is configured"
        lines = "\n".join(cause_in_words(cause, snapshot.time_ns) for cause in zone.causes)
        return lines or "the daemon names no cause; see its health"
