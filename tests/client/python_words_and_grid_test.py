"""The Python client's causes in words, its grid and its commands."""

import math
import time
import unittest
from pathlib import Path

import zmq
from lookout.client import GridClient, OdometryPublisher, Reading, cell_at
from lookout.client._cause_words import WORDS
from lookout.v1 import snapshot_pb2 as pb
from lookout.v1.grid_pb2 import CELL_STATE_FREE, CELL_STATE_OCCUPIED, CELL_STATE_UNKNOWN, Grid
from lookout.v1.odometry_pb2 import Odometry

from python_client_test import eventually

SOURCES = Path(__file__).resolve().parents[2] / "src"


def fresh(snapshot: pb.Snapshot) -> Reading:
    return Reading(snapshot, time.monotonic() + 600, "")


class CauseWordsTest(unittest.TestCase):
    def test_a_reading_says_what_where_how_long_and_what_would_clear_it(self) -> None:
        cause = pb.Cause(kind=pb.CAUSE_KIND_TRACK, place=pb.Vector2(x=1.2, y=-0.5), since_ns=10**9)
        reading = fresh(pb.Snapshot(time_ns=3 * 10**9, zones=[pb.Zone(name="stop", causes=[cause])]))
        self.assertEqual(reading.why_not_clear("stop"),
                         "something that moves at (1.2, -0.5) m for 2.0 s: wait until it has left")

    def test_every_kind_has_the_same_words_in_each_language(self) -> None:
        self.assertEqual(set(WORDS), set(pb.CauseKind.values()) - {pb.CAUSE_KIND_UNKNOWN})
        for source in ("client/cause_words.cpp", "apps/viewer/web/words.js"):
            text = (SOURCES / source).read_text()
            for kind, (what, remedy) in WORDS.items():
                self.assertRegex(text, rf'{pb.CauseKind.Name(kind)}:[^"]*"{what}"')
                self.assertIn(f'"{remedy}"', text)


class GridTest(unittest.TestCase):
    def test_a_grid_is_given_only_while_it_is_fresh_beside_the_snapshot(self) -> None:
        grid = Grid(run_id=7, valid_for_ms=300)
        with zmq.Context() as context, context.socket(zmq.PUB) as daemon:
            daemon.setsockopt(zmq.LINGER, 0)
            port = daemon.bind_to_random_port("tcp://127.0.0.1")
            with GridClient(f"tcp://127.0.0.1:{port}") as grids:
                def latest(age_ms: int) -> Grid | None:
                    daemon.send(grid.SerializeToString())
                    snapshot = pb.Snapshot(run_id=7, grid_port=port, monotonic_ns=age_ms * 10**6)
                    return grids.latest(fresh(snapshot))

                self.assertTrue(eventually(lambda: latest(299) == grid))
                self.assertIsNone(latest(301))

    def test_a_cell_is_found_by_its_place_in_the_odometry_frame(self) -> None:
        grid = Grid(corner_x=10, heading=math.pi / 2, cell_size=0.5, columns=2, rows=2,
                    states=bytes([CELL_STATE_FREE, CELL_STATE_OCCUPIED, 9, CELL_STATE_FREE]),
                    heights_cm=bytes([0, 50, 0, 0]))
        self.assertEqual(cell_at(grid, 9.9, 0.1), (CELL_STATE_FREE, 0))
        self.assertEqual(cell_at(grid, 9.9, 0.6), (CELL_STATE_OCCUPIED, 0.5))
        self.assertEqual(cell_at(grid, 9.4, 0.1), (CELL_STATE_UNKNOWN, 0))
        self.assertEqual(cell_at(grid, 10.1, 0.1), (CELL_STATE_UNKNOWN, 0))


class CommandTest(unittest.TestCase):
    def test_a_command_is_stamped_and_has_no_pose(self) -> None:
        with zmq.Context() as context, context.socket(zmq.SUB) as inlet:
            inlet.subscribe(b"")
            port = inlet.bind_to_random_port("tcp://127.0.0.1")
            with OdometryPublisher(f"tcp://127.0.0.1:{port}") as publisher:
                self.assertTrue(eventually(lambda: publisher.send_command(1, 2, 3) and inlet.poll(10)))
            message = Odometry.FromString(inlet.recv())
        self.assertEqual(message.commanded, Odometry.Twist(x=1, y=2, yaw_rate=3))
        self.assertGreater(message.unix_ns, 0)
        self.assertFalse(message.HasField("pose"))
