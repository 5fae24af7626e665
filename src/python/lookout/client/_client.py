import dataclasses
import threading
import time

import zmq
from google.protobuf.message import DecodeError
from lookout.v1.confirmation_pb2 import ConfirmAnswer, ConfirmRequest
from lookout.v1.snapshot_pb2 import Snapshot

from ._age_gauge import AgeGauge
from ._confirmation import ask_to_confirm, local_confirm_endpoint
from ._connection import JOIN_PATIENCE_S, RETRY_PAUSE_S, Connection, State
from ._keys import ClientKeys
from ._reading import Reading

NO_DAEMON = "nothing comes; is lookoutd running?"
NOT_LET_IN = "the connection is refused; are the keys right?"
NO_SNAPSHOTS = "what is published is not a lookout.v1.Snapshot"
TOO_LATE = "snapshots have stopped, or come too late"

# For so long a connection may give nothing fresh. One that has frozen, or is working off a backlog, is then
# replaced.
STALE_PATIENCE_S = 1.0


class Client:
    """Follows a daemon, whenever one is there, on a thread of its own. For one thread at a time."""

    def __init__(self, endpoint: str = "tcp://127.0.0.1:7400", keys: ClientKeys | None = None) -> None:
        """Raises ValueError or OSError if `endpoint` is not one or a key cannot be used."""
        self._connection = Connection(zmq.SUB, endpoint, keys)
        self._endpoint = endpoint
        self._keys = keys
        self._changed = threading.Condition()
        self._newest = Reading(None, 0, NO_DAEMON)
        self._has_news = False
        self._gave_fresh = False
        self._given_run_id: int | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._run, name="lookout", daemon=True)
        self._thread.start()

    def latest(self) -> Reading:
        """Never waits for the daemon."""
        return self.next(0)

    def next(self, patience_s: float = 0.1) -> Reading:
        """Waits until a newer snapshot comes, the last one goes stale, or `patience_s` is over."""
        with self._changed:
            if self._gave_fresh:
                patience_s = min(patience_s, self._newest.expiry_s - time.monotonic())
            self._changed.wait_for(lambda: self._has_news, patience_s)
            self._has_news = False
            reading = self._newest
        snapshot = reading.fresh()
        self._gave_fresh = snapshot is not None
        if snapshot is None:
            return reading
        before, self._given_run_id = self._given_run_id, snapshot.run_id
        return reading if before in (None, snapshot.run_id) else dataclasses.replace(reading, restarted=True)

    def confirm(self, confirm_endpoint: str = "") -> ConfirmAnswer:
        """Tells the daemon that somebody has looked, and that what its lidars cannot see around the vehicle
        is empty. Waits for the answer, 4 s at most; none is taken later. From another computer, name the
        daemon's `confirm.endpoint`."""
        called_s = time.monotonic()
        with self._changed:
            self._changed.wait_for(lambda: self._newest.fresh() is not None, JOIN_PATIENCE_S)
            reading = self._newest
        snapshot = reading.fresh()
        if snapshot is None:
            return ConfirmAnswer(why_not=reading.why_stale)
        waited_ns = round((time.monotonic() - called_s) * 1e9)
        request = ConfirmRequest(run_id=snapshot.run_id, monotonic_ns=snapshot.monotonic_ns - waited_ns)
        if confirm_endpoint:
            return ask_to_confirm(confirm_endpoint, self._keys, request, called_s)
        local = local_confirm_endpoint(self._endpoint, snapshot.run_id)
        return ask_to_confirm(local, None, request, called_s)

    def close(self) -> None:
        self._stopping.set()
        self._thread.join()
        self._connection.close()

    def __enter__(self) -> "Client":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _run(self) -> None:
        why = self._follow()
        while not self._stopping.wait(RETRY_PAUSE_S - self._connection.age_s()):
            self._newest = dataclasses.replace(self._newest, why_stale=why)
            try:
                self._connection.reopen()
                why = self._follow()
            except zmq.ZMQError as error:  # As when descriptors have run out.
                why = str(error)

    def _follow(self) -> str:
        """Returns why the connection is of no more use."""
        connection = self._connection
        while (state := connection.check()) is State.JOINING and not self._stopping.is_set():
            connection.wait()
        if state is not State.UP:
            return NOT_LET_IN if state is State.REFUSED else NO_DAEMON

        fresh_until_s = time.monotonic()
        gauge = AgeGauge(fresh_until_s)
        connection.socket.subscribe(b"")
        while time.monotonic() < fresh_until_s + STALE_PATIENCE_S and not self._stopping.is_set():
            connection.wait()
            message = connection.take_newest()
            arrival_s = time.monotonic()
            # After a loss ZeroMQ joins again by itself, and the gauge does not hold for what comes then.
            if connection.check() is not State.UP:
                return NO_DAEMON
            if message is None:
                continue
            try:
                snapshot = Snapshot.FromString(message)
            except (DecodeError, UnicodeDecodeError):
                return NO_SNAPSHOTS
            if not snapshot.HasField("health"):
                return NO_SNAPSHOTS
            expiry_s = gauge.expiry_s(snapshot, arrival_s)
            with self._changed:
                self._newest = Reading(snapshot, arrival_s if expiry_s is None else expiry_s, TOO_LATE)
                self._has_news = True
                self._changed.notify()
            if expiry_s is None:
                break
            if expiry_s > arrival_s:
                fresh_until_s = expiry_s
        return TOO_LATE
