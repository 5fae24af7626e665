#!/usr/bin/env python3
"""Sends odometry to a lookoutd that has `motion.source: external`. This vehicle drives straight ahead.

    examples/odometry_publisher.py SPEED_MPS [ENDPOINT]
"""

import argparse
import time

from lookout.client import ClientKeys, OdometryPublisher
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
    parser.add_argument("--keys", nargs=2, metavar=("SECRET_KEY", "DAEMON_KEY"))
    arguments = parser.parse_args()
    with OdometryPublisher(arguments.endpoint, arguments.keys and ClientKeys(*arguments.keys)) as publisher:
        start_ns = time.monotonic_ns()
        while True:
            publisher.send(measure(arguments.speed_mps, start_ns))
            time.sleep(PERIOD_S)


if __name__ == "__main__":
    main()
