import enum
import sys
import time

import zmq

from ._keys import ClientKeys, curve_options

JOIN_PATIENCE_S = 2.0
RETRY_PAUSE_S = 0.1
MAX_MESSAGE_BYTES = 16 << 20
MAX_QUEUED_MESSAGES = 16
MOST_SKIPPED = 64


class State(enum.Enum):
    JOINING = enum.auto()
    UP = enum.auto()
    UNANSWERED = enum.auto()
    REFUSED = enum.auto()
    LOST = enum.auto()


class Connection:
    """To a daemon. ZeroMQ never tries again after a refusal, and waits for minutes on a link that has frozen,
    so a socket that has failed is replaced. That also discards whatever was queued on it."""

    def __init__(self, socket_type: int, endpoint: str, keys: ClientKeys | None,
                 options: dict[int, int | bytes] | None = None) -> None:
        self._type = socket_type
        self._endpoint = endpoint
        self._options: dict[int, int | bytes] = {
            zmq.LINGER: 0, zmq.MAXMSGSIZE: MAX_MESSAGE_BYTES, zmq.RCVHWM: MAX_QUEUED_MESSAGES,
            zmq.SNDHWM: MAX_QUEUED_MESSAGES, zmq.IPV6: int(endpoint.startswith("tcp://["))}
        self._options.update(curve_options(keys))
        self._options.update(options or {})
        self._context = zmq.Context()
        self._open()

    def _open(self) -> None:
        self._state = State.LOST  # If this fails, it is tried again.
        self._opened_s = time.monotonic()
        self.socket = self._context.socket(self._type)
        for option, value in self._options.items():
            self.socket.setsockopt(option, value)
        self._events = self.socket.get_monitor_socket(
            zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED, f"inproc://events-{self._opened_s}")
        self._poller = zmq.Poller()
        for socket in (self.socket, self._events):
            self._poller.register(socket, zmq.POLLIN)
        try:
            self.socket.connect(self._endpoint)
        except zmq.ZMQError as error:
            raise ValueError(f"cannot connect to '{self._endpoint}': {error}; "
                             "expected tcp://HOST:PORT or ipc://PATH") from None
        self._state = State.JOINING

    def age_s(self) -> float:
        return time.monotonic() - self._opened_s

    def check(self) -> State:
        """Never waits."""
        while self._state in (State.JOINING, State.UP) and self._events.poll(0):
            event = int.from_bytes(self._events.recv_multipart()[0][:2], sys.byteorder)
            if self._state is State.JOINING:
                self._state = State.UP if event == zmq.EVENT_HANDSHAKE_SUCCEEDED else State.REFUSED
            else:
                self._state = State.LOST
        if self._state is State.JOINING and self.age_s() > JOIN_PATIENCE_S:
            self._state = State.UNANSWERED
        return self._state

    def keep_up(self) -> bool:
        """Replaces a socket that has failed. Returns whether it is up."""
        if self.check() not in (State.JOINING, State.UP) and self.age_s() > RETRY_PAUSE_S:
            self.reopen()
        return self._state is State.UP

    def wait(self) -> None:
        """Until there is a message or a change of state, for a short while at most."""
        self._poller.poll(round(RETRY_PAUSE_S * 1e3))

    def take_newest(self) -> bytes | None:
        """The limit keeps a flood from holding the reader here."""
        newest = None
        for _ in range(MOST_SKIPPED):
            try:
                newest = self.socket.recv(zmq.DONTWAIT)
            except zmq.Again:
                break
        return newest

    def send(self, message: bytes) -> bool:
        is_up = self.keep_up()
        if is_up:
            self.socket.send(message, zmq.DONTWAIT)
        return is_up

    def reopen(self) -> None:
        self._close_socket()
        self._open()

    def close(self) -> None:
        self._close_socket()
        self._context.destroy(linger=0)

    def _close_socket(self) -> None:
        if not self.socket.closed:
            self.socket.disable_monitor()
        self._events.close(linger=0)
        self.socket.close()
