"""The REP-155 topics, against stand-ins with hri_msgs' fields: no wheel has the real package."""

import json
import sys
import types
from unittest.mock import MagicMock

from std_msgs.msg import Header


def message(*fields):
    class Message(types.SimpleNamespace):
        header = Header()

        @staticmethod
        def get_fields_and_field_types():
            return dict.fromkeys(("header", *fields))

    return Message


sys.modules["hri_msgs.msg"] = types.SimpleNamespace(
    IdsList=message("ids"),
    LiveSpeech=message("incremental", "final", "confidence", sys.argv[1]),
    Expression=message("expression", "valence", "arousal", "confidence"),
)
from kowairo_ros.hri import HriTopics  # noqa: E402

sent = {}
node = MagicMock()
node.create_publisher = lambda kind, topic, qos: types.SimpleNamespace(
    publish=lambda message: sent.update({topic: vars(message)})
)
topics = HriTopics(node, "microphone", "anonymous")
for event in json.load(sys.stdin):
    topics.take(event)
json.dump(sent, sys.stdout, default=lambda header: header.stamp.sec)
