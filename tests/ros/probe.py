"""A second ROS node: prints what the bridge publishes, and publishes what it reads."""

import json
import sys
import threading

import rclpy
from diagnostic_msgs.msg import DiagnosticArray
from geometry_msgs.msg import PointStamped
from std_msgs.msg import Bool, String

rclpy.init()
node = rclpy.create_node("probe")


def listen(kind, topic, value):
    node.create_subscription(
        kind, topic, lambda m: print(json.dumps([topic, value(m)]), flush=True), 10
    )


def point(message):
    stamp = message.header.stamp
    return [stamp.sec + stamp.nanosec / 1e9, message.point.x, message.point.y]


listen(Bool, "/kowairo/speaking", lambda message: message.data)
for name in ("text", "command", "intent", "keyword", "utterance"):
    listen(String, f"/kowairo/{name}", lambda message: message.data)
listen(PointStamped, "/kowairo/emotion", point)
listen(DiagnosticArray, "/diagnostics", lambda message: message.status[0].message)
followed = set()


def follow(voice):
    if voice not in followed:
        followed.add(voice)
        for name in ("speech", "expression"):
            listen(String, f"/humans/voices/{voice}/{name}", lambda m: json.loads(m.data))


def tracked(message):
    """Subscribe to a voice only once it is listed, as libhri does."""
    ids = json.loads(message.data)["ids"]
    for voice in ids:
        follow(voice)
    return ids


follow("anonymous")
listen(String, "/humans/voices/tracked", tracked)
talking = node.create_publisher(Bool, "/robot_speaking", 10)
words = node.create_publisher(String, "/robot_text", 10)
threading.Thread(target=rclpy.spin, args=[node], daemon=True).start()
for value in map(json.loads, sys.stdin):
    if isinstance(value, bool):
        talking.publish(Bool(data=value))
    else:
        words.publish(String(data=value))
