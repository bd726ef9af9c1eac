"""Stand-ins with the fields of hri_msgs, which no wheel has. They travel over DDS as JSON.

As a program, this runs the bridge with them. LANGUAGE_FIELD names LiveSpeech's last field.
"""

import json
import os
import sys
import types

from rclpy.node import Node
from std_msgs.msg import Header, String


class StandIn(types.SimpleNamespace):
    def __init__(self, **values):
        super().__init__(header=Header(), **values)

    def get_fields_and_field_types(self):
        return dict.fromkeys(("header", *self.fields))


def message(*fields):
    return type("Message", (StandIn,), {"fields": fields})


def create_publisher(node, kind, topic, qos, real=Node.create_publisher):
    if not issubclass(kind, StandIn):
        return real(node, kind, topic, qos)
    publisher = real(node, String, topic, qos)
    send = publisher.publish
    publisher.publish = lambda message: send(
        String(data=json.dumps(vars(message), default=lambda header: header.stamp.sec))
    )
    return publisher


Node.create_publisher = create_publisher
sys.modules["hri_msgs.msg"] = types.SimpleNamespace(
    IdsList=message("ids"),
    LiveSpeech=message("incremental", "final", "confidence", os.environ["LANGUAGE_FIELD"]),
    Expression=message("expression", "valence", "arousal", "confidence"),
)

if __name__ == "__main__":
    from kowairo_ros.bridge import main

    main()
