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
for name in ("text", "command", "utterance"):
    listen(String, f"/kowairo/{name}", lambda message: message.data)
listen(PointStamped, "/kowairo/emotion", point)
listen(DiagnosticArray, "/diagnostics", lambda message: message.status[0].message)
talking = node.create_publisher(Bool, "/robot_speaking", 10)
threading.Thread(target=rclpy.spin, args=[node], daemon=True).start()
for line in sys.stdin:
    talking.publish(Bool(data=line.strip() == "true"))
