#!/usr/bin/env python3
"""Slows for the zone "slow" and stops for the zone "stop"; stops also on silence, blindness and a restart.

    build/lookoutd --config examples/zones.yaml &
    examples/controller.py [ENDPOINT [SECRET_KEY DAEMON_KEY]]
"""

import sys
import time

from lookout.client import Client, ClientKeys, Reading
from lookout.v1.snapshot_pb2 import STATUS_DEGRADED, STATUS_OK

RESTART_PAUSE_S = 1  # A real controller would drop its plans here, and make new ones.


def decide(reading: Reading) -> str:
    snapshot = reading.fresh()
    if snapshot is None:
        return "stop: silence"
    if snapshot.health.status not in (STATUS_OK, STATUS_DEGRADED):
        return "stop: blind"
    if not reading.is_clear("stop"):
        return "stop: zone"
    return "go" if snapshot.health.status == STATUS_OK and reading.is_clear("slow") else "slow"


def main(endpoint: str = "tcp://127.0.0.1:7400", *key_files: str) -> None:
    paused_until_s = 0.0
    before = ""
    with Client(endpoint, ClientKeys(*key_files) if key_files else None) as client:
        while True:
            reading = client.next()
            if reading.restarted:
                paused_until_s = time.monotonic() + RESTART_PAUSE_S
            command = "stop: restart" if time.monotonic() < paused_until_s else decide(reading)
            # Command your motors here, on every turn, so that they stop if this program does.
            if command != before:
                print(before := command, flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
