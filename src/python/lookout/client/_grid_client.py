import contextlib
import math

import zmq
from google.protobuf.message import DecodeError
from lookout.v1.grid_pb2 import CELL_STATE_UNKNOWN, CellState, Grid
from lookout.v1.snapshot_pb2 import Snapshot

from ._connection import JOIN_PATIENCE_S, Connection
from ._keys import ClientKeys
from ._reading import Reading

NEWEST_ONLY: dict[int, int | bytes] = {zmq.CONFLATE: 1, zmq.SUBSCRIBE: b""}


class GridClient:
    """Follows a daemon's grid for planners, from the first call of latest(). For one thread at a time."""

    def __init__(self, endpoint: str = "tcp://127.0.0.1:7400", keys: ClientKeys | None = None) -> None:
        """Takes what the Client does."""
        self._endpoint = endpoint
        self._keys = keys
        self._connection: Connection | None = None
        self._run_id = 0  # That the connection was made for.
        self._grid = Grid()

    def latest(self, reading: Reading) -> Grid | None:
        """Never waits. None unless both the grid and `reading`, which tells its port and age, are fresh."""
        snapshot = reading.fresh()
        if snapshot is None:
            return None
        if self._connection is not None and self._run_id == snapshot.run_id:
            if (message := self._connection.take_newest()) is not None:
                with contextlib.suppress(DecodeError):
                    self._grid = Grid.FromString(message)
            age_ns = snapshot.monotonic_ns - self._grid.monotonic_ns  # Both are on the daemon's clock.
            if self._grid.run_id == snapshot.run_id and age_ns < 1e6 * self._grid.valid_for_ms:
                return self._grid
            if self._connection.age_s() < JOIN_PATIENCE_S:
                return None
        self._join(snapshot)
        return None

    def close(self) -> None:
        if self._connection is not None:
            self._connection.close()
        self._connection = None

    def __enter__(self) -> "GridClient":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _join(self, snapshot: Snapshot) -> None:
        self.close()
        endpoint = self._endpoint + ".grid"
        if self._endpoint.startswith("tcp://"):
            endpoint = f"{self._endpoint.rpartition(':')[0]}:{snapshot.grid_port}"
        self._connection = Connection(zmq.SUB, endpoint, self._keys, NEWEST_ONLY)
        self._run_id = snapshot.run_id


def cell_at(grid: Grid, x_m: float, y_m: float) -> tuple[int, float]:
    """The CellState and the height in metres at a place in the odometry frame. Unknown outside the grid."""
    cosine, sine = math.cos(grid.heading), math.sin(grid.heading)
    dx_m, dy_m = x_m - grid.corner_x, y_m - grid.corner_y
    along_m, across_m = cosine * dx_m + sine * dy_m, cosine * dy_m - sine * dx_m
    if 0 <= along_m < grid.columns * grid.cell_size and 0 <= across_m < grid.rows * grid.cell_size:
        cell = int(across_m // grid.cell_size) * grid.columns + int(along_m // grid.cell_size)
        if cell < min(len(grid.states), len(grid.heights_cm)) and grid.states[cell] in CellState.values():
            return grid.states[cell], grid.heights_cm[cell] / 100
    return CELL_STATE_UNKNOWN, 0.0
