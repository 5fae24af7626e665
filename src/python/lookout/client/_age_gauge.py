from lookout.v1.snapshot_pb2 import Snapshot

MOST_DRIFT = 500e-6  # Between two computers' clocks. Crystals differ by a tenth of this.


class AgeGauge:
    """Tells on this computer's clock when the snapshots of one connection run out, whatever the daemon's
    clock reads. The quickest so far ties the two together, and any other is as old as it came later."""

    def __init__(self, subscribed_s: float) -> None:
        self._last_s = subscribed_s
        self._run_id: int | None = None
        self._least_lag_s = 0.0

    def expiry_s(self, snapshot: Snapshot, arrival_s: float) -> float | None:
        """None if the clocks cannot be tied on this connection."""
        valid_for_s: float = snapshot.valid_for_ms / 1e3
        lag_s: float = arrival_s - snapshot.monotonic_ns / 1e9
        waited_s, self._last_s = arrival_s - self._last_s, arrival_s
        if self._run_id is None:
            # It was sent after the subscription, which bounds its time on the way. With nothing to compare
            # its stamp with, it only sets the clock.
            self._run_id, self._least_lag_s = snapshot.run_id, lag_s
            return arrival_s if waited_s <= valid_for_s else None
        if snapshot.run_id != self._run_id:
            return None
        self._least_lag_s = min(lag_s, self._least_lag_s + MOST_DRIFT * waited_s)
        return arrival_s + valid_for_s - (lag_s - self._least_lag_s)
