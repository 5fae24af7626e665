#!/usr/bin/python3
"""Follows Lookout as a controller should: only the newest snapshot counts, and silence is not "clear".

It needs python3-zmq, python3-protobuf and the module that protoc makes of snapshot.proto:

    PYTHONPATH=build/proto examples/subscriber.py [ENDPOINT]
"""

import math
import sys
from collections.abc import Iterator

import zmq
from lookout.v1.snapshot_pb2 import STATUS_OK, Kind, Snapshot, Status, Track

IDLE_PATIENCE_MS = 500
HEARTBEAT_MS = 1000


def snapshots(endpoint: str) -> Iterator[Snapshot | None]:
    """Yields the newest snapshot, or None if the last one ran out before another came."""
    with zmq.Context() as context, context.socket(zmq.SUB) as socket:
        socket.setsockopt(zmq.CONFLATE, 1)  # Keep only the newest. Must come before connect.
        socket.setsockopt(zmq.HEARTBEAT_IVL, HEARTBEAT_MS)  # Reconnect if the daemon's computer loses power.
        socket.setsockopt(zmq.LINGER, 0)
        socket.setsockopt(zmq.SUBSCRIBE, b"")
        socket.connect(endpoint)
        valid_for_ms = 0
        while True:
            heard = socket.poll(valid_for_ms or IDLE_PATIENCE_MS)
            snapshot = Snapshot.FromString(socket.recv()) if heard else None
            valid_for_ms = snapshot.valid_for_ms if snapshot else 0
            yield snapshot


def range_m(track: Track) -> float:
    """To its centre. To keep clear of something large, use its footprint."""
    return math.hypot(track.position.x, track.position.y)


def describe(snapshot: Snapshot | None) -> str:
    if snapshot is None:
        return "stop: silence"
    if snapshot.health.status != STATUS_OK:
        return f"stop: {Status.Name(snapshot.health.status)}"
    if not snapshot.tracks:
        return "clear"
    nearest = min(snapshot.tracks, key=range_m)
    return f"nearest: {Kind.Name(nearest.kind)} at {range_m(nearest) * 100:.0f} cm"


def main(endpoint: str = "tcp://127.0.0.1:7400") -> None:
    for snapshot in snapshots(endpoint):
        print(describe(snapshot), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
