"""What the example controller's tests do not reach of the Python client."""

import tempfile
import time
import unittest
from collections.abc import Callable
from pathlib import Path

import zmq
import zmq.auth
from lookout.client import Client, ClientKeys, Reading, Teacher
from lookout.client._age_gauge import AgeGauge
from lookout.v1.detections_pb2 import Detections, Frame
from lookout.v1.snapshot_pb2 import STATUS_BLIND, STATUS_OK, ZONE_STATE_CLEAR, Health, Snapshot, Zone

NOBODY = "ipc:///nonexistent/lookout"


def eventually(question: Callable[[], object]) -> bool:
    deadline_s = time.monotonic() + 60
    while not question():
        if time.monotonic() > deadline_s:
            return False
    return True


class ReadingTest(unittest.TestCase):
    def test_only_a_fresh_seen_and_named_zone_is_clear(self) -> None:
        def reading(status: int = STATUS_OK, state: int = ZONE_STATE_CLEAR, left_s: float = 60) -> Reading:
            snapshot = Snapshot(health=Health(status=status), zones=[Zone(name="stop", state=state)])
            return Reading(snapshot, time.monotonic() + left_s, "")

        self.assertTrue(reading().is_clear("stop"))
        self.assertFalse(reading().is_clear("other"))
        for doubtful in (reading(STATUS_BLIND), reading(status=9), reading(state=9), reading(left_s=0)):
            self.assertEqual(doubtful.zone_state("stop"), 0)

    def test_time_in_a_buffer_counts_whatever_the_daemons_clock_reads(self) -> None:
        def stamped(ms: int) -> Snapshot:
            return Snapshot(valid_for_ms=100, monotonic_ns=(ms + 10**9) * 10**6)

        self.assertIsNone(AgeGauge(0).expiry_s(stamped(10), 0.101))
        gauge = AgeGauge(0)
        self.assertEqual(gauge.expiry_s(stamped(10), 0.01), 0.01)
        self.assertAlmostEqual(gauge.expiry_s(stamped(30), 0.03) or 0, 0.13, delta=1e-3)
        self.assertAlmostEqual(gauge.expiry_s(stamped(50), 1) or 0, 0.15, delta=1e-3)


class ConnectionTest(unittest.TestCase):
    def test_what_is_no_endpoint_is_refused(self) -> None:
        self.assertRaisesRegex(ValueError, "tcp://HOST:PORT", Client, "7400")

    def test_key_files_are_read_as_windows_saves_them_and_mix_ups_are_named(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            public, secret = map(Path, zmq.auth.create_certificates(folder, "pair"))
            secret.chmod(0o644)
            self.assertRaisesRegex(ValueError, "chmod 600", Client, NOBODY, ClientKeys(secret, public))
            secret.chmod(0o600)
            self.assertRaisesRegex(ValueError, "is a public key", Client, NOBODY, ClientKeys(public, public))
            self.assertRaisesRegex(ValueError, "is a secret key", Client, NOBODY, ClientKeys(secret, secret))
            public.write_bytes(b"\xef\xbb\xbf" + public.read_bytes().replace(b"\n", b"\r\n"))
            with Client(NOBODY, ClientKeys(secret, public)) as client:
                self.assertIsNone(client.next(0.01).fresh())

    def test_a_teacher_answers_with_the_stamp_of_its_frame(self) -> None:
        with zmq.Context() as context, context.socket(zmq.XPUB) as frames, context.socket(zmq.SUB) as inlet:
            inlet.subscribe(b"")
            for socket in (frames, inlet):
                socket.setsockopt(zmq.LINGER, 0)
                socket.bind("tcp://127.0.0.1:0")
            with Teacher(frames.getsockopt_string(zmq.LAST_ENDPOINT),
                         inlet.getsockopt_string(zmq.LAST_ENDPOINT)) as teacher:
                self.assertTrue(eventually(lambda: frames.poll(10)))
                frames.send(Frame(camera=1, monotonic_ns=7).SerializeToString())
                frame = teacher.next_frame()
                self.assertTrue(eventually(lambda: teacher.answer(frame, []) and inlet.poll(10)))
            self.assertEqual(Detections.FromString(inlet.recv()), Detections(camera=1, monotonic_ns=7))
