"""/humans/voices/tracked, which all the bridges of a robot publish together."""

import secrets
import time
from typing import Any

from hri_msgs.msg import IdsList
from std_msgs.msg import String

from kowairo_ros.topics import RESULTS, STATE

_SHARED_TOPIC = "/kowairo_bridges/voices"
_PEER_S = 3.0
"""A bridge that has been silent for this long is gone."""
_LISTENING_S = 7.0
"""A new bridge listens this long before it publishes, so that its first list already has the
others' voices. DDS participants that miss each other at the start meet only at a later
announcement, and those come every 3 s. This allows for two, and for the first message after them.
"""


class TrackedVoices:
    """libhri forgets a voice that the latest list lacks, so each bridge publishes the union.

    The bridges tell each other their own voices on a topic of their own. If they read them from
    the union, a voice that had left would be passed back and forth for ever.
    """

    def __init__(self, node: Any) -> None:
        self._node, self._name = node, secrets.token_hex(8)
        self._started = time.monotonic()
        self._peers: dict[str, tuple[float, list[str]]] = {}
        self._own: list[str] = []
        self._tracked = node.create_publisher(IdsList, "/humans/voices/tracked", STATE)
        self._shared = node.create_publisher(String, _SHARED_TOPIC, RESULTS)
        node.create_subscription(String, _SHARED_TOPIC, self._hear, RESULTS)

    def announce(self, own: list[str]) -> None:
        """Publish this bridge's voices with the others'. Call it every second and on a change."""
        self._own, now = own, time.monotonic()
        self._shared.publish(String(data=" ".join([self._name, *own])))
        self._peers = {name: peer for name, peer in self._peers.items() if now - peer[0] < _PEER_S}
        if now - self._started >= _LISTENING_S:
            message = IdsList(ids=sorted(set(own).union(*(ids for _, ids in self._peers.values()))))
            message.header.stamp = self._node.get_clock().now().to_msg()
            self._tracked.publish(message)

    def _hear(self, message: Any) -> None:
        name, *ids = message.data.split(" ")
        if name != self._name:
            is_new = name not in self._peers
            self._peers[name] = time.monotonic(), ids
            if is_new:  # It need not wait a second to learn of this bridge.
                self.announce(self._own)
