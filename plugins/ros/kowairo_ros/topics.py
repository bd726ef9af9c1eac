"""Events as standard ROS messages."""

import json
from typing import Any

from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, PointStamped
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import Bool, Header, String

from kowairo_ros.link import Event

RESULTS = QoSProfile(depth=10, reliability=ReliabilityPolicy.RELIABLE)
"""Volatile, so that a node which starts late never receives an old command."""
STATE = QoSProfile(
    depth=1, reliability=ReliabilityPolicy.RELIABLE, durability=DurabilityPolicy.TRANSIENT_LOCAL
)

_STREAM_FIELDS = ("v", "type", "seq", "time", "file", "confidence")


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
            for name in ("text", "partial_text", "command", "utterance")
        }
        self._points = {
            "emotion.final": node.create_publisher(PointStamped, "~/emotion", RESULTS),
            "emotion.partial": node.create_publisher(PointStamped, "~/partial_emotion", RESULTS),
        }
        self._heard: dict[tuple[str, int], Event] = {}  # waiting for their emotion

    def speaking(self, value: bool) -> None:
        self._speaking.publish(Bool(data=value))

    def take(self, event: Event) -> None:
        kind, key = event["type"], (event["run"], event["utterance"])
        if kind in self._points:
            point = Point(x=float(event["valence"]), y=float(event["arousal"]))
            self._points[kind].publish(
                PointStamped(header=header(event, self._frame_id), point=point)
            )
        if kind == "recognition.partial":
            self._say("partial_text", event["text"])
        elif kind == "recognition.final":
            self._heard = dict([*self._heard.items(), (key, event)][-32:])
            self._say("text", event["text"])
            self._say("command", event["phrase"])
        elif kind == "emotion.final" and (heard := self._heard.pop(key, None)):
            both = {k: v for k, v in {**heard, **event}.items() if k not in _STREAM_FIELDS}
            both["recognition_confidence"] = heard["confidence"]
            both["emotion_confidence"] = event["confidence"]
            self._say("utterance", json.dumps(both, ensure_ascii=False))

    def _say(self, topic: str, text: str | None) -> None:
        if text:
            self._strings[topic].publish(String(data=text))
