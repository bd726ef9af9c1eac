"""The ROS node."""

import contextlib
import threading
import time
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import ExternalShutdownException
from std_msgs.msg import Bool

from kowairo_ros.link import Event, Events, Muter
from kowairo_ros.topics import RESULTS, StandardTopics

_ABSENT_S = 3.0
_LEVELS = {
    "listening": DiagnosticStatus.OK,
    "muted": DiagnosticStatus.OK,
    "no_input": DiagnosticStatus.ERROR,
}


class Bridge:
    """Events are relayed by a thread of their own; the executor's thread does the muting."""

    def __init__(self, node: Any) -> None:
        def parameter(name: str, default: Any) -> Any:
            return node.declare_parameter(name, default, ParameterDescriptor(read_only=True)).value

        self._node = node
        self._events = Events(parameter("endpoint", "tcp://127.0.0.1:5570"), parameter("keys", ""))
        self._muter = Muter(parameter("max_mute", 120.0))
        frame_id, voice = parameter("frame_id", "microphone"), parameter("voice_id", "anonymous")
        self._outputs: list[Any] = [StandardTopics(node, frame_id)]
        self._hri = None
        try:
            from kowairo_ros.hri import HriTopics
        except ImportError:
            node.get_logger().info("hri_msgs is not installed, so there are no /humans topics")
        else:
            self._hri = HriTopics(node, frame_id, voice)
            self._outputs.append(self._hri)
        self._status: Event | None = None
        self._speaking: bool | None = None
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", RESULTS)
        node.create_subscription(Bool, "robot_speaking", lambda m: self._muter.set(m.data), RESULTS)
        node.create_timer(0.5, self._muter.renew)
        node.create_timer(1.0, self._diagnose)

    def relay(self) -> None:
        """Publish events until ROS shuts down."""
        heard = 0.0
        while rclpy.ok():
            if event := self._events.receive(timeout_ms=200):
                heard = time.monotonic()
                self._take(event)
            elif time.monotonic() - heard > _ABSENT_S:
                self._status = None
                self._set_speaking(False)

    def _take(self, event: Event) -> None:
        if event["type"] == "status":
            self._status, self._muter.address = event, event.get("control")
            self._set_speaking(event["speaking"])
        elif event["type"] in ("speech.start", "speech.end"):
            self._set_speaking(event["type"] == "speech.start")
        elif "utterance" in event:
            for output in self._outputs:
                output.take(event)

    def _set_speaking(self, value: bool) -> None:
        if value != self._speaking:
            self._speaking = value
            for output in self._outputs:
                output.speaking(value)

    def _diagnose(self) -> None:
        status = self._status
        report = DiagnosticStatus(name=f"{self._node.get_name()}: daemon")
        report.level, report.message = DiagnosticStatus.STALE, "no events from the daemon"
        if status:
            report.level = _LEVELS.get(status["state"], DiagnosticStatus.WARN)
            report.message = ": ".join(filter(None, (status["state"], status["detail"])))
            report.hardware_id = status["source"]
            figures = {name: status[name] for name in ("level_db", "floor_db", "latency_ms")}
            figures.update(status["counters"])
            report.values = [KeyValue(key=k, value=str(v)) for k, v in figures.items()]
            if self._muter.failing:
                report.level = DiagnosticStatus.ERROR
                report.message = "cannot mute: run on the daemon's machine, in its group"
        message = DiagnosticArray(status=[report])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._diagnostics.publish(message)
        if self._hri:
            self._hri.track(status is not None)


def main() -> None:
    rclpy.init()
    node = rclpy.create_node("kowairo")
    bridge = Bridge(node)

    def relay() -> None:
        try:
            bridge.relay()
        finally:
            rclpy.try_shutdown()  # a node that no longer relays must not look alive

    thread = threading.Thread(target=relay)
    thread.start()
    try:
        with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
            rclpy.spin(node)
    finally:
        rclpy.try_shutdown()
        thread.join()


if __name__ == "__main__":
    main()
