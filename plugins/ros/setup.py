"""The ament_python build."""

from setuptools import setup

setup(
    name="kowairo_ros",
    version="0.4.0",
    description="Kowairo's speech and emotion events as ROS 2 topics",
    license="Apache-2.0",
    packages=["kowairo_ros"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/kowairo_ros"]),
        ("share/kowairo_ros", ["package.xml"]),
        ("share/kowairo_ros/config", ["config/bridge.yaml"]),
        ("share/kowairo_ros/launch", ["launch/bridge.launch.py"]),
    ],
    entry_points={"console_scripts": ["bridge = kowairo_ros.bridge:main"]},
)
