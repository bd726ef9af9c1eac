"""The ROS node."""

import contextlib
import queue
import threading
import time
from typing import Any

import rclpy
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import ExternalShutdownException
from std_msgs.msg import Bool, String

from kowairo_ros.link import Event, Events, SpeakingLease
from kowairo_ros.topics import RESULTS, STEADY, StandardTopics

_ABSENT_S = 3.0
"""The daemon sends a status every second, so after this long without an event it is gone."""
_MOST_WAITING = 100
_LEVELS = {
    "listening": DiagnosticStatus.OK,
    "muted": DiagnosticStatus.OK,
    "no_input": DiagnosticStatus.ERROR,
}


class Bridge:
    """A thread of its own waits for events. Everything else happens on the executor's thread,
    because topics come and go with the voices."""

    def __init__(self, node: Any) -> None:
        def parameter(name: str, default: Any) -> Any:
            # ROS would refuse the integer 60 for a parameter whose default is a float.
            descriptor = ParameterDescriptor(read_only=True, dynamic_typing=True)
            return type(default)(node.declare_parameter(name, default, descriptor).value)

        self._node = node
        self._events = Events(parameter("endpoint", "tcp://127.0.0.1:5570"), parameter("keys", ""))
        self._lease = lease = SpeakingLease(parameter("max_mute", 120.0))
        frame_id, voice = parameter("frame_id", "microphone"), parameter("voice_id", "anonymous")
        voice_timeout = parameter("voice_timeout", 120.0)
        self._outputs: list[Any] = [StandardTopics(node, frame_id)]
        self._hri = None
        try:
            from kowairo_ros.hri import HriTopics
        except ImportError:
            node.get_logger().info("hri_msgs is not installed, so there are no /humans topics")
        else:
            self._hri = HriTopics(node, frame_id, voice, voice_timeout)
            self._outputs.append(self._hri)
        self._status: Event | None = None
        self._speaking: bool | None = None
        self._heard = time.monotonic() - _ABSENT_S
        self._inbox: queue.Queue[Event] = queue.Queue(_MOST_WAITING)
        self._arrived = node.create_guard_condition(self._take_all)
        self._diagnostics = node.create_publisher(DiagnosticArray, "/diagnostics", RESULTS)
        node.create_subscription(String, "robot_text", lambda m: lease.set_text(m.data), RESULTS)
        node.create_subscription(Bool, "robot_speaking", lambda m: lease.set(m.data), RESULTS)
        node.create_timer(0.5, lease.renew, clock=STEADY)
        node.create_timer(1.0, self._diagnose, clock=STEADY)

    def relay(self) -> None:
        """Hand events to the executor until ROS shuts down."""
        event = None
        while rclpy.ok():
            if event := event or self._events.receive(timeout_ms=200):
                with contextlib.suppress(queue.Full):  # Later events wait in ZeroMQ's queue.
                    self._inbox.put(event, timeout=0.2)
                    event = None
                self._arrived.trigger()

    def _take_all(self) -> None:
        for _ in range(self._inbox.qsize()):
            self._heard = time.monotonic()
            self._take(self._inbox.get())

    def _take(self, event: Event) -> None:
        if event["type"] == "status":
            self._status, self._lease.address = event, event.get("control")
            self._set_speaking(event["speaking"])
        elif event["type"] in ("speech.start", "speech.end"):
            self._set_speaking(event["type"] == "speech.start")
        elif "stamp" in event:
            for output in self._outputs:
                output.take(event)

    def _set_speaking(self, value: bool) -> None:
        if value != self._speaking:
            self._speaking = value
            for output in self._outputs:
                output.speaking(value)

    def _diagnose(self) -> None:
        present = time.monotonic() - self._heard < _ABSENT_S
        if not present:
            self._status = None
            self._set_speaking(False)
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
            if self._lease.fault:
                report.level = DiagnosticStatus.ERROR
                report.message = f"cannot mute: {self._lease.fault}"
        message = DiagnosticArray(status=[report])
        message.header.stamp = self._node.get_clock().now().to_msg()
        self._diagnostics.publish(message)
        if self._hri:
            self._hri.track(present)


def main() -> None:
    rclpy.init()
    node = rclpy.create_node("kowairo")
    bridge = Bridge(node)

    def relay() -> None:
        try:
            bridge.relay()
        finally:
            rclpy.try_shutdown()  # A node that no longer relays must not look alive.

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
