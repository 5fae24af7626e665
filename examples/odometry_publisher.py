#!/usr/bin/python3
"""Sends odometry to a lookoutd that has `motion.source: external`. This vehicle drives straight ahead.

It needs python3-zmq, python3-protobuf and the module that protoc makes of odometry.proto:

    PYTHONPATH=build/proto examples/odometry_publisher.py SPEED_MPS [ENDPOINT]
"""

import argparse
import time

import zmq
from lookout.v1.odometry_pb2 import Odometry

PERIOD_S = 0.02


def measure(speed_mps: float, start_ns: int) -> Odometry:
    """Read your wheels here. Stamp the moment of measuring, not that of sending."""
    now_ns = time.monotonic_ns()  # On another computer than Lookout's, set unix_ns=time.time_ns() instead.
    return Odometry(
        monotonic_ns=now_ns,
        pose=Odometry.Pose(x=speed_mps * (now_ns - start_ns) / 1e9, y=0, heading=0),
        twist=Odometry.Twist(x=speed_mps, y=0, yaw_rate=0),
    )


def main() -> None:
    parser = argparse.ArgumentParser(description="Sends the odometry of a vehicle driving straight ahead.")
    parser.add_argument("speed_mps", type=float)
    parser.add_argument("endpoint", nargs="?", default="tcp://127.0.0.1:7401")
    arguments = parser.parse_args()
    with zmq.Context() as context, context.socket(zmq.PUB) as socket:
        socket.setsockopt(zmq.LINGER, 0)
        socket.connect(arguments.endpoint)
        start_ns = time.monotonic_ns()
        while True:
            socket.send(measure(arguments.speed_mps, start_ns).SerializeToString())
            time.sleep(PERIOD_S)


if __name__ == "__main__":
    main()
