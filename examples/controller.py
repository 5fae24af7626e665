#!/usr/bin/env python3
"""Slows for the zone "slow" and stops for the zone "stop"; stops also on silence, blindness and a restart.
If it is held by something that it cannot see, it creeps, backs off, or asks somebody to look and confirm.

    build/lookoutd --config examples/zones.yaml &
    examples/controller.py [ENDPOINT [SECRET_KEY DAEMON_KEY]]
"""

import signal
import sys
import threading
import time

from lookout.client import Client, ClientKeys, Reading
from lookout.v1.snapshot_pb2 import (CAUSE_KIND_DOUBTFUL_POSE, CAUSE_KIND_HIDDEN, CAUSE_KIND_NEVER_SEEN,
                                     CAUSE_KIND_NO_FLOOR, CAUSE_KIND_REMEMBERED, CAUSE_KIND_SHADOW,
                                     CAUSE_KIND_SMOKE, STATUS_DEGRADED, STATUS_OK, Snapshot)

RESTART_PAUSE_S = 1  # A real controller would drop its plans here, and make new ones.
PATIENCE_S = 1
LONGEST_MANOEUVRE_S = 10
LONGEST_STEP_S = 0.2  # Between two snapshots.
ASK_TO_CONFIRM = "stop: look around, then confirm"

# Driving on changes the view, and nothing was seen there.
MAY_CREEP = {CAUSE_KIND_SHADOW, CAUSE_KIND_SMOKE}
# Somebody may lie there, or the floor may end. From farther away the beams reach that place.
NEEDS_A_LOOK = MAY_CREEP | {CAUSE_KIND_REMEMBERED, CAUSE_KIND_HIDDEN, CAUSE_KIND_NEVER_SEEN,
                            CAUSE_KIND_NO_FLOOR, CAUSE_KIND_DOUBTFUL_POSE}


class WayOut:
    """What to do while the zone "stop" is not clear. It never moves faster than 0.3 m/s, at which a bumper
    can still stop the vehicle: without one, leave creeping out."""

    def __init__(self) -> None:
        self._clear_at_s = self._held_at_s = time.monotonic()
        self._manoeuvred_s = 0.0

    def note_clear(self, now_s: float) -> None:
        self._clear_at_s = now_s
        # Not at once, or it would back off and drive up for ever.
        if now_s > self._held_at_s + LONGEST_MANOEUVRE_S:
            self._manoeuvred_s = 0.0

    def choose(self, reading: Reading, snapshot: Snapshot, now_s: float) -> str:
        step_s, self._held_at_s = min(now_s - self._held_at_s, LONGEST_STEP_S), now_s
        kinds = {cause.kind for zone in snapshot.zones if zone.name == "stop" for cause in zone.causes}
        # What is in view must leave, or be driven around. Most other causes pass by themselves.
        if not kinds or not kinds <= NEEDS_A_LOOK or now_s < self._clear_at_s + PATIENCE_S:
            return "stop: zone"
        may_creep = kinds <= MAY_CREEP
        if self._manoeuvred_s >= LONGEST_MANOEUVRE_S or not (may_creep or reading.is_clear("back")):
            return ASK_TO_CONFIRM
        self._manoeuvred_s += step_s
        return "creep at 0.3 m/s" if may_creep else "back off at 0.3 m/s"


def decide(reading: Reading, way_out: WayOut) -> str:
    snapshot = reading.fresh()
    if snapshot is None:
        return "stop: silence"
    if snapshot.health.status not in (STATUS_OK, STATUS_DEGRADED):
        return "stop: blind"
    if not reading.is_clear("stop"):
        return way_out.choose(reading, snapshot, time.monotonic())
    way_out.note_clear(time.monotonic())
    return "go" if snapshot.health.status == STATUS_OK and reading.is_clear("slow") else "slow"


def main(endpoint: str = "tcp://127.0.0.1:7400", *key_files: str) -> None:
    paused_until_s = 0.0
    before = ""
    way_out = WayOut()
    # SIGUSR1 stands for a button on the vehicle. Only somebody who has looked may confirm, never a program.
    button = threading.Event()
    signal.signal(signal.SIGUSR1, lambda *_: button.set())
    with Client(endpoint, ClientKeys(*key_files) if key_files else None) as client:
        while True:
            reading = client.next()
            if reading.restarted:
                paused_until_s = time.monotonic() + RESTART_PAUSE_S
            command = "stop: restart" if time.monotonic() < paused_until_s else decide(reading, way_out)
            # Command your motors here, on every turn, so that they stop if this program does.
            if command != before:
                print(before := command, flush=True)
            # A press at any other time is forgotten. The call waits, so it is made only while standing.
            if button.is_set():
                if command == ASK_TO_CONFIRM:
                    answer = client.confirm()
                    print("confirmed" if answer.taken else f"not confirmed: {answer.why_not}",
                          file=sys.stderr)
                button.clear()


if __name__ == "__main__":
    main(*sys.argv[1:])
