import contextlib
import time

import zmq
from google.protobuf.message import DecodeError
from lookout.v1.confirmation_pb2 import ConfirmAnswer, ConfirmRequest

from ._connection import Connection, State
from ._keys import ClientKeys

# The daemon takes a confirmation for 3 s from the call, so none is taken after this is over.
ANSWER_PATIENCE_S = 4.0


def local_confirm_endpoint(endpoint: str, run_id: int) -> str:
    """Where a daemon that publishes on `endpoint` takes confirmations from its own computer."""
    return f"{endpoint}.confirm" if endpoint.startswith("ipc://") else f"ipc://@lookout-confirm-{run_id}"


def ask_to_confirm(endpoint: str, keys: ClientKeys | None, request: ConfirmRequest,
                   called_s: float) -> ConfirmAnswer:
    """Sends it once."""
    try:
        with contextlib.closing(Connection(zmq.REQ, endpoint, keys)) as connection:
            connection.socket.send(request.SerializeToString(), zmq.DONTWAIT)
            return _await_answer(connection, called_s + ANSWER_PATIENCE_S)
    except (DecodeError, OSError, ValueError, zmq.ZMQError) as error:
        return ConfirmAnswer(why_not=str(error))


def _await_answer(connection: Connection, deadline_s: float) -> ConfirmAnswer:
    while time.monotonic() < deadline_s:
        connection.wait()
        state = connection.check()
        if connection.socket.poll(0):
            return ConfirmAnswer.FromString(connection.socket.recv())
        if state is State.REFUSED:
            return ConfirmAnswer(
                why_not="the connection is refused; is this key among the daemon's keys.confirmers?")
        if state is State.UNANSWERED:
            return ConfirmAnswer(
                why_not="nothing listens for it; from another computer, name the daemon's confirm.endpoint")
    return ConfirmAnswer(why_not="the daemon gave no answer")
