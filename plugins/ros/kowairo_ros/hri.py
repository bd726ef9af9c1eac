"""The REP-155 topics. Importing this fails where hri_msgs is not installed."""

import re
import time
from collections import deque
from typing import Any

from hri_msgs.msg import Expression, LiveSpeech
from std_msgs.msg import Bool

from kowairo_ros.link import Event
from kowairo_ros.topics import RESULTS, STATE, STEADY, header
from kowairo_ros.tracked import TrackedVoices

_MOST_VOICES = 16
_DISCOVERY_S = 3.0
"""How long a new voice's first messages wait for somebody to subscribe to its speech."""
_SETTLING_S = 0.1
"""How long they wait after that, for the same node's other subscriptions."""
_EXPRESSIONS = {
    **{label: label for label in ("neutral", "happy", "excited", "angry", "sad")},
    "displeased": "annoyed",
    "relaxed": "neutral",
}
"""The nearest word in Expression.msg's list for each label. "uncertain" has none."""


class VoiceTopics:
    """The topics under /humans/voices/<name>/."""

    def __init__(self, node: Any, frame_id: str, name: str) -> None:
        self._node, self._frame_id = node, frame_id
        root = f"/humans/voices/{name}"
        self._speaking = node.create_publisher(Bool, f"{root}/is_speaking", STATE)
        self._speech = node.create_publisher(LiveSpeech, f"{root}/speech", RESULTS)
        self._expression = node.create_publisher(Expression, f"{root}/expression", RESULTS)

    @property
    def has_listener(self) -> bool:
        return self._speech.get_subscription_count() > 0

    def speaking(self, value: bool) -> None:
        self._speaking.publish(Bool(data=value))

    def take(self, event: Event) -> None:
        values = {**event, "header": header(event, self._frame_id)}
        if event["type"] == "recognition.partial":
            self._speech.publish(_filled(LiveSpeech(), values, incremental=event["text"]))
        elif event["type"] == "recognition.final":
            texts = {"incremental": event["text"], "final": event["text"]}
            self._speech.publish(_filled(LiveSpeech(), values, locale=event["language"], **texts))
        elif event["type"] == "utterance.final" and event["label"] in _EXPRESSIONS:
            values["confidence"] = event["emotion_confidence"]
            values["expression"] = _EXPRESSIONS[event["label"]]
            self._expression.publish(_filled(Expression(), values))

    def close(self) -> None:
        for publisher in (self._speaking, self._speech, self._expression):
            self._node.destroy_publisher(publisher)


class _PersonTopics(VoiceTopics):
    """One person's voice. Nodes subscribe only after they see it in `tracked`, so it holds its
    first events back: they would otherwise miss the first thing that each visitor says."""

    def __init__(self, node: Any, frame_id: str, name: str) -> None:
        super().__init__(node, frame_id, name)
        self.heard = time.monotonic()
        self.held: deque[Event] | None = deque(maxlen=RESULTS.depth)
        self._held_until = self.heard + _DISCOVERY_S
        self.speaking(False)

    def take(self, event: Event) -> None:
        self.heard = time.monotonic()
        if self.held is None:
            super().take(event)
        else:
            self.held.append(event)

    def release_if_due(self) -> None:
        if self.held is not None and self.has_listener:
            self._held_until = min(self._held_until, time.monotonic() + _SETTLING_S)
        if self.held is not None and time.monotonic() >= self._held_until:
            held, self.held = self.held, None
            for event in held:
                super().take(event)


class HriTopics:
    """A tracked voice for each of the daemon's voices, and one for speech that has none yet.

    The voice called `voice_id` repeats everything for nodes that subscribe to it by name. It is
    not tracked, or the nodes that follow `tracked` would hear each utterance twice.
    """

    def __init__(self, node: Any, frame_id: str, voice_id: str, timeout: float) -> None:
        self._node, self._frame_id, self._voice_id = node, frame_id, voice_id
        self._timeout = timeout
        self._unknown_id = f"{voice_id}_unknown"
        self._everyone = VoiceTopics(node, frame_id, voice_id)
        self._unknown = VoiceTopics(node, frame_id, self._unknown_id)
        self._people: dict[str, _PersonTopics] = {}
        self._tracked = TrackedVoices(node)
        self._releasing = node.create_timer(0.02, self._release, clock=STEADY)

    def track(self, present: bool) -> None:
        """Call every second with whether the daemon is there. Silent voices expire."""
        latest = sorted(self._people, key=lambda name: -self._people[name].heard)
        for place, name in enumerate(latest):
            silent_s = time.monotonic() - self._people[name].heard
            if not present or place >= _MOST_VOICES or silent_s > self._timeout:
                self._people.pop(name).close()
        self._tracked.announce([self._unknown_id, *self._people] if present else [])

    def speaking(self, value: bool) -> None:
        self._everyone.speaking(value)
        self._unknown.speaking(value)

    def take(self, event: Event) -> None:
        self._everyone.take(event)
        (self._person(event) if event.get("voice") else self._unknown).take(event)

    def _person(self, event: Event) -> VoiceTopics:
        # The daemon's ids begin again with each run, and two daemons use the same ones.
        name = re.sub(r"\W", "_", f"{self._voice_id}_{event['run'][:6]}_{event['voice']}")
        if name not in self._people:
            self._people[name] = _PersonTopics(self._node, self._frame_id, name)
            self._releasing.reset()
            self.track(present=True)
        return self._people.get(name, self._unknown)

    def _release(self) -> None:
        for person in self._people.values():
            person.release_if_due()
        if all(person.held is None for person in self._people.values()):
            self._releasing.cancel()


def _filled(message: Any, values: dict[str, Any], **more: Any) -> Any:
    """Set the fields that this release of hri_msgs has: `language` became `locale`."""
    for name, value in {**values, **more}.items():
        if name in message.get_fields_and_field_types():
            setattr(message, name, float(value) if isinstance(value, int) else value)
    return message
