"""Kowairo in ROS 2. It needs pyzmq and msgpack, and not Kowairo itself."""
