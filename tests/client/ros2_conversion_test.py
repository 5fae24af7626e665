import math
import unittest
from types import SimpleNamespace
from typing import Any

from lookout.v1.snapshot_pb2 import KIND_PEDESTRIAN, Snapshot
from ros2_conversion import from_odometry, to_markers, to_odometry


def as_message(fields: Any) -> Any:
    if not isinstance(fields, dict):
        return fields
    return SimpleNamespace(**{name: as_message(value) for name, value in fields.items()})


class Ros2ConversionTest(unittest.TestCase):
    def setUp(self) -> None:
        self.snapshot = Snapshot(time_ns=1_800_000_000_250_000_001, valid_for_ms=100)

    def test_no_tracks_clears_the_markers(self) -> None:
        self.assertEqual([marker["action"] for marker in to_markers(self.snapshot)["markers"]], [3])

    def test_a_walker_is_a_box_and_an_arrow_that_expire(self) -> None:
        self.snapshot.tracks.add(id=2**31 + 5, kind=KIND_PEDESTRIAN, position={"x": 3, "y": -1, "z": 0.75},
                                 size={"length": 0.5, "height": 1.5}, velocity={"y": 2}, moving=True)
        box, arrow = map(as_message, to_markers(self.snapshot)["markers"][1:])
        self.assertEqual((box.ns, box.id, box.type, arrow.type), ("KIND_PEDESTRIAN", 5, 1, 0))
        self.assertEqual(vars(box.header.stamp), {"sec": 1_800_000_000, "nanosec": 250_000_001})
        self.assertEqual(vars(box.lifetime), {"sec": 0, "nanosec": 100_000_000})
        self.assertEqual(vars(box.pose.position), {"x": 3, "y": -1, "z": 0.75})
        self.assertEqual(vars(box.scale), {"x": 0.5, "y": 0.05, "z": 1.5})
        self.assertEqual(arrow.scale.x, 2)
        self.assertAlmostEqual(arrow.pose.orientation.z, math.sqrt(0.5))

    def test_the_covariance_of_the_twist_goes_to_x_y_and_yaw(self) -> None:
        self.snapshot.ego.velocity_covariance.extend(range(1, 10))
        covariance = to_odometry(self.snapshot)["twist"]["covariance"]
        self.assertEqual([i for i, value in enumerate(covariance) if value], [0, 1, 5, 6, 7, 11, 30, 31, 35])
        self.assertEqual(covariance[35], 9)

    def test_odometry_comes_back_the_same_also_from_a_tilted_vehicle(self) -> None:
        ego = self.snapshot.ego
        ego.position.x, ego.position.y, ego.heading, ego.velocity.x, ego.yaw_rate = 1e5, -2, -3, 1.5, 0.25
        message = as_message(to_odometry(self.snapshot))
        level, half_pitch = message.pose.pose.orientation, 0.1
        message.pose.pose.orientation = SimpleNamespace(
            x=-level.z * math.sin(half_pitch), y=level.w * math.sin(half_pitch),
            z=level.z * math.cos(half_pitch), w=level.w * math.cos(half_pitch))
        back = from_odometry(message)
        self.assertEqual((back.unix_ns, back.pose.x, back.pose.y), (self.snapshot.time_ns, 1e5, -2))
        self.assertEqual((back.twist.x, back.twist.y, back.twist.yaw_rate), (1.5, 0, 0.25))
        self.assertAlmostEqual(back.pose.heading, -3)
