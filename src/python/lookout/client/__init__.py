"""Follows the Lookout daemon, and sends it odometry. The messages are in lookout.v1."""

from ._client import Client
from ._keys import ClientKeys
from ._reading import Reading
from ._senders import OdometryPublisher, Teacher

__all__ = ["Client", "ClientKeys", "OdometryPublisher", "Reading", "Teacher"]
