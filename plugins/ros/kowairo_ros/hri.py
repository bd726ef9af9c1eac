"""The REP-155 topics. Importing this fails where hri_msgs is not installed."""

from typing import Any

from hri_msgs.msg import Expression, IdsList, LiveSpeech
from std_msgs.msg import Bool

from kowairo_ros.link import Event
from kowairo_ros.topics import RESULTS, STATE, header


class HriTopics:
    """One voice, since Kowairo does not tell speakers apart."""

    def __init__(self, node: Any, frame_id: str, voice: str) -> None:
        self._node, self._frame_id, self._voice = node, frame_id, voice
        root = f"/humans/voices/{voice}"
        self._tracked = node.create_publisher(IdsList, "/humans/voices/tracked", STATE)
        self._speaking = node.create_publisher(Bool, f"{root}/is_speaking", STATE)
        self._speech = node.create_publisher(LiveSpeech, f"{root}/speech", RESULTS)
        self._expression = node.create_publisher(Expression, f"{root}/expression", RESULTS)

    def track(self, present: bool) -> None:
        message = IdsList(ids=[self._voice] if present else [])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._tracked.publish(message)

    def speaking(self, value: bool) -> None:
        self._speaking.publish(Bool(data=value))

    def take(self, event: Event) -> None:
        values = {**event, "header": header(event, self._frame_id)}
        if event["type"] == "recognition.partial":
            self._speech.publish(_filled(LiveSpeech(), values, incremental=event["text"]))
        elif event["type"] == "recognition.final":
            texts = {"incremental": event["text"], "final": event["text"]}
            self._speech.publish(_filled(LiveSpeech(), values, locale=event["language"], **texts))
        elif event["type"] == "emotion.final":
            self._expression.publish(_filled(Expression(), values, expression=event["label"]))


def _filled(message: Any, values: dict[str, Any], **more: Any) -> Any:
    """Set the fields that this release of hri_msgs has: `language` became `locale`."""
    for name, value in {**values, **more}.items():
        if name in message.get_fields_and_field_types():
            setattr(message, name, value)
    return message
