"""Times both clients at 50 Hz over loopback: client_benchmark.py build/tests/client/client_benchmark"""

import statistics
import subprocess
import sys
import time

import zmq
from lookout.client import Client
from lookout.v1.snapshot_pb2 import STATUS_OK, Snapshot

COUNT = 150


def follow(endpoint: str, count: int) -> None:
    with Client(endpoint) as client:
        while client.next().fresh() is None:
            pass
        delays_us: list[float] = []
        start_s = time.process_time()
        while len(delays_us) < count:
            if (snapshot := client.next().fresh()) is not None:
                delays_us.append((time.monotonic_ns() - snapshot.monotonic_ns) / 1e3)
        print(statistics.median(delays_us), (time.process_time() - start_s) * 1e6 / count)


def with_tracks(count: int) -> bytes:
    track = {"id": 1, "kind_probabilities": [0.25] * 4, "position": {"x": 1, "y": 1, "z": 1}, "heading": 1,
             "size": {"length": 1, "width": 1, "height": 1}, "footprint": {"x": [1] * 8, "y": [1] * 8},
             "velocity": {"x": 1, "y": 1}, "covariance": [1] * 16, "existence": 1, "age_ms": 1000}
    snapshot = Snapshot(valid_for_ms=100, health={"status": STATUS_OK}, tracks=[track] * count)
    return bytes(snapshot.SerializeToString())


def main(cpp_program: str) -> None:
    with zmq.Context() as context, context.socket(zmq.PUB) as socket:
        socket.bind("tcp://127.0.0.1:0")
        arguments = [socket.getsockopt_string(zmq.LAST_ENDPOINT), str(COUNT)]
        for tracks in (20, 2000):
            body = with_tracks(tracks)
            for name, command in (("C++", [cpp_program]), ("Python", [sys.executable, __file__])):
                reader = subprocess.Popen(command + arguments, stdout=subprocess.PIPE)
                while reader.poll() is None:
                    socket.send(body + Snapshot(monotonic_ns=time.monotonic_ns()).SerializeToString())
                    time.sleep(0.02)
                delay_us, cpu_us = map(float, reader.communicate()[0].split())
                print(f"{name}, {tracks} tracks, {len(body)} B: delay {delay_us:.0f} us, CPU {cpu_us:.0f} us")


if __name__ == "__main__":
    if len(sys.argv) == 2:
        main(sys.argv[1])
    else:
        follow(sys.argv[1], int(sys.argv[2]))
