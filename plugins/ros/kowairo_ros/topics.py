"""Events as standard ROS messages."""

import json
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped
from rclpy.clock import Clock, ClockType
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Bool, Header, String

from kowairo_ros.link import Event

RESULTS = QoSProfile(depth=10, reliability=ReliabilityPolicy.RELIABLE)
"""Volatile, so that a node which starts late never receives an old command."""
STATE = QoSProfile(
    depth=1, reliability=ReliabilityPolicy.RELIABLE, durability=DurabilityPolicy.TRANSIENT_LOCAL
)
STEADY = Clock(clock_type=ClockType.STEADY_TIME)
"""The clock of every timer. The daemon goes on in real time while a simulation is paused."""

_STREAM_FIELDS = ("v", "type", "seq", "time", "file")
_INTENT_FIELDS = (
    *("intent", "slots", "command_confidence", "text", "language", "speaker", "voice"),
    *("source", "run", "utterance", "stamp"),
)


def header(event: Event, frame_id: str) -> Header:
    """Stamped with the time at which the utterance's first sample was captured."""
    seconds, nanoseconds = divmod(round(event["stamp"] * 1e9), 10**9)
    return Header(stamp=Time(sec=seconds, nanosec=nanoseconds), frame_id=frame_id)


class StandardTopics:
    def __init__(self, node: Any, frame_id: str) -> None:
        self._frame_id = frame_id
        self._speaking = node.create_publisher(Bool, "~/speaking", STATE)
        self._strings = {
            name: node.create_publisher(String, f"~/{name}", RESULTS)
            for name in ("text", "partial_text", "command", "intent", "keyword", "utterance")
        }
        self._points = {
            "emotion.final": node.create_publisher(PointStamped, "~/emotion", RESULTS),
            "emotion.partial": node.create_publisher(PointStamped, "~/partial_emotion", RESULTS),
        }

    def speaking(self, value: bool) -> None:
        self._speaking.publish(Bool(data=value))

    def take(self, event: Event) -> None:
        kind = event["type"]
        # A point cannot say that it is no estimate, which a confidence of 0 means.
        if kind in self._points and event.get("confidence") != 0:
            point = Point(x=float(event["valence"]), y=float(event["arousal"]))
            self._points[kind].publish(
                PointStamped(header=header(event, self._frame_id), point=point)
            )
        elif kind == "recognition.partial":
            self._say("partial_text", event["text"])
        elif kind == "recognition.final":
            self._say("text", event["text"])
            self._say("command", event["phrase"])
            if event.get("intent"):
                self._say("intent", _json({name: event[name] for name in _INTENT_FIELDS}))
        elif kind in ("keyword", "utterance.final"):
            fields = {name: value for name, value in event.items() if name not in _STREAM_FIELDS}
            self._say(kind.removesuffix(".final"), _json(fields))

    def _say(self, topic: str, text: str | None) -> None:
        if text:
            self._strings[topic].publish(String(data=text))


def _json(fields: Event) -> str:
    return json.dumps(fields, ensure_ascii=False)
