"""Follows the Lookout daemon, and sends it odometry. The messages are in lookout.v1."""

from ._cause_words import cause_in_words
from ._client import Client
from ._grid_client import GridClient, cell_at
from ._keys import ClientKeys
from ._reading import Reading
from ._senders import OdometryPublisher, Teacher

__all__ = ["Client", "ClientKeys", "OdometryPublisher", "Reading", "Teacher"]
__all__ += ["GridClient", "cause_in_words", "cell_at"]
