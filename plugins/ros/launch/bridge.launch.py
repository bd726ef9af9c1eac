"""Starts the node. The arguments are params, name, robot_speaking and robot_text."""

from pathlib import Path

from launch import LaunchDescription
from launch.actions import DeclareLaunchArgument
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node


def generate_launch_description() -> LaunchDescription:
    defaults = {
        "params": str(Path(__file__).parents[1] / "config" / "bridge.yaml"),
        "name": "kowairo",
        "robot_speaking": "robot_speaking",
        "robot_text": "robot_text",
    }
    bridge = Node(
        package="kowairo_ros",
        executable="bridge",
        name=LaunchConfiguration("name"),
        parameters=[LaunchConfiguration("params")],
        remappings=[
            (topic, LaunchConfiguration(topic)) for topic in ("robot_speaking", "robot_text")
        ],
        respawn=True,
        respawn_delay=1.0,
    )
    arguments = [DeclareLaunchArgument(name, default_value=v) for name, v in defaults.items()]
    return LaunchDescription([*arguments, bridge])
