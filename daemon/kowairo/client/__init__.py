"""For programs that listen to Kowairo or control it. This needs only pyzmq and msgpack."""

from kowairo.client.control import Controller
from kowairo.client.subscriber import AsyncSubscriber, Subscriber

__all__ = ["AsyncSubscriber", "Controller", "Subscriber"]
