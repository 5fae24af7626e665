"""Between Lookout's messages and those of ROS 2, without importing ROS. Both have x forward, y left and z up.

A message for ROS is given as its fields, the form that rosidl_runtime_py.set_message_fields takes.
"""

import math
from typing import Any

from lookout.v1.odometry_pb2 import Odometry
from lookout.v1.snapshot_pb2 import Kind, Snapshot

Fields = dict[str, Any]

VEHICLE_FRAME = "base_link"
ODOMETRY_FRAME = "lookout_odom"
ARROW, CUBE, DELETEALL = 0, 1, 3  # Of visualization_msgs/Marker.
THINNEST_M = 0.05


def to_markers(snapshot: Snapshot) -> Fields:
    """A visualization_msgs/MarkerArray: each track's box, and for one that moves an arrow one second long."""
    common = {"header": header(snapshot, VEHICLE_FRAME), "lifetime": time(snapshot.valid_for_ms * 10**6),
              "color": {"r": 1.0, "g": 0.5, "a": 0.7}}
    markers: list[Fields] = [{"header": common["header"], "action": DELETEALL}]
    for track in snapshot.tracks:
        place = (track.position.x, track.position.y, track.position.z)
        size = (max(side, THINNEST_M) for side in (track.size.length, track.size.width, track.size.height))
        marker = {**common, "id": track.id % 2**31}
        kind = Kind.Name(track.kind) if track.kind in Kind.values() else "KIND_UNKNOWN"
        markers.append({**marker, "ns": kind, "type": CUBE, "pose": pose(*place, track.heading),
                        "scale": vector(*size)})
        if track.moving:
            course = math.atan2(track.velocity.y, track.velocity.x)
            speed = math.hypot(track.velocity.x, track.velocity.y)
            markers.append({**marker, "ns": "velocity", "type": ARROW, "pose": pose(*place, course),
                            "scale": vector(speed, THINNEST_M, THINNEST_M)})
    return {"markers": markers}


def to_odometry(snapshot: Snapshot) -> Fields:
    """A nav_msgs/Odometry. Lookout gives no covariance of the pose."""
    ego = snapshot.ego
    covariance = [0.0] * 36
    axes = (0, 1, 5)  # x, y and yaw, of ROS's six.
    for i, value in enumerate(ego.velocity_covariance):
        covariance[6 * axes[i // 3] + axes[i % 3]] = value
    twist = {"linear": vector(ego.velocity.x, ego.velocity.y, 0.0), "angular": vector(0.0, 0.0, ego.yaw_rate)}
    return {"header": header(snapshot, ODOMETRY_FRAME), "child_frame_id": VEHICLE_FRAME,
            "pose": {"pose": pose(ego.position.x, ego.position.y, 0.0, ego.heading)},
            "twist": {"twist": twist, "covariance": covariance}}


def from_odometry(message: Any) -> Odometry:
    """Of a nav_msgs/Odometry whose child frame is the vehicle's, stamped on the wall clock."""
    stamp, position, twist = message.header.stamp, message.pose.pose.position, message.twist.twist
    q = message.pose.pose.orientation
    heading = math.atan2(2 * (q.w * q.z + q.x * q.y), q.w**2 + q.x**2 - q.y**2 - q.z**2)
    return Odometry(unix_ns=stamp.sec * 10**9 + stamp.nanosec,
                    pose=Odometry.Pose(x=position.x, y=position.y, heading=heading),
                    twist=Odometry.Twist(x=twist.linear.x, y=twist.linear.y, yaw_rate=twist.angular.z))


def time(ns: int) -> Fields:
    return {"sec": ns // 10**9, "nanosec": ns % 10**9}


def header(snapshot: Snapshot, frame: str) -> Fields:
    return {"stamp": time(snapshot.time_ns), "frame_id": frame}


def vector(x: float, y: float, z: float) -> Fields:
    return {"x": x, "y": y, "z": z}


def pose(x: float, y: float, z: float, heading: float) -> Fields:
    orientation = {"z": math.sin(heading / 2), "w": math.cos(heading / 2)}
    return {"position": vector(x, y, z), "orientation": orientation}
