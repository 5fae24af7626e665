import time

import zmq
from lookout.v1.detections_pb2 import Detections, Frame
from lookout.v1.odometry_pb2 import Odometry

from ._connection import Connection
from ._keys import ClientKeys

# Only heartbeats tell these of a frozen link. Frames are not queued, since a full queue would block them.
SENDER: dict[int, int | bytes] = {zmq.HEARTBEAT_IVL: 1000}
FRAMES: dict[int, int | bytes] = {**SENDER, zmq.CONFLATE: 1, zmq.SUBSCRIBE: b""}


class OdometryPublisher:
    """Sends the vehicle's odometry to a daemon, whenever one is there. For one thread at a time."""

    def __init__(self, endpoint: str = "tcp://127.0.0.1:7401", keys: ClientKeys | None = None) -> None:
        self._connection = Connection(zmq.PUB, endpoint, keys, SENDER)

    def send(self, odometry: Odometry) -> bool:
        """Never waits. While no daemon is connected, it drops the message and returns False."""
        return self._connection.send(odometry.SerializeToString())

    def send_command(self, x_mps: float, y_mps: float, yaw_rate_radps: float) -> bool:
        """Likewise, the velocity that the controller asks for, or would if its zones were clear: along the
        vehicle's axes, and stamped now. Swept zones follow it for 0.3 s."""
        return self.send(Odometry(unix_ns=time.time_ns(),
                                  commanded=Odometry.Twist(x=x_mps, y=y_mps, yaw_rate=yaw_rate_radps)))

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> "OdometryPublisher":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class Teacher:
    """Takes the cameras' pictures from a daemon, and tells it what is in them. For one thread at a time."""

    def __init__(self, frames_endpoint: str, endpoint: str = "tcp://127.0.0.1:7402",
                 keys: ClientKeys | None = None) -> None:
        self._frames = Connection(zmq.SUB, frames_endpoint, keys, FRAMES)
        self._answers = Connection(zmq.PUB, endpoint, keys, SENDER)

    def next_frame(self) -> Frame:
        """Waits for one, and gives the newest."""
        while True:
            self._answers.keep_up()
            self._frames.keep_up()
            self._frames.wait()
            if (message := self._frames.take_newest()) is not None:
                return Frame.FromString(message)

    def answer(self, frame: Frame, boxes: list[Detections.Box]) -> bool:
        """Answer for a picture with nothing in it too. Returns as OdometryPublisher.send does."""
        return self._answers.send(Detections(camera=frame.camera, monotonic_ns=frame.monotonic_ns,
                                             width=frame.width, height=frame.height,
                                             boxes=boxes).SerializeToString())

    def close(self) -> None:
        self._frames.close()
        self._answers.close()

    def __enter__(self) -> "Teacher":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
