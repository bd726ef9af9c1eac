"""Who can listen."""

import asyncio

import pytest

from kowairo.client import AsyncSubscriber, keys
from kowairo.errors import KowairoError
from kowairo.events import Status
from kowairo.service.transport.numbering import Numbering
from kowairo.service.transport.publisher import Publisher
from kowairo.service.transport.sockets import is_local
from support.daemon import free_endpoint


@pytest.mark.parametrize("host", ["127.0.0.1", "127.8.8.8", "localhost", "[::1]"])
def test_loopback_is_local(host):
    assert is_local(f"tcp://{host}:5570")


@pytest.mark.parametrize("host", ["*", "0.0.0.0", "[::]", "eth0", "127.0.0.1.example"])
def test_anything_else_needs_keys(host):
    with pytest.raises(KowairoError, match="kowairo keys"):
        Publisher(f"tcp://{host}:5570")


def test_only_the_holder_of_the_client_key_can_listen(tmp_path):
    ours, theirs, endpoint = tmp_path / "ours", tmp_path / "theirs", free_endpoint()
    keys.create(ours)
    keys.create(theirs)
    (theirs / "server.key").write_bytes((ours / "server.key").read_bytes())
    assert not (ours / "server.key_secret").stat().st_mode & 0o077
    with pytest.raises(KowairoError, match="already holds keys"):
        keys.create(ours)

    async def scenario():
        publisher, number = Publisher(endpoint, str(ours)), Numbering("mic")
        friend, *strangers = (AsyncSubscriber(endpoint, keys=k) for k in (ours, theirs, None))
        await asyncio.wait_for(publisher.subscription(), 10)
        for stranger in strangers * 2:
            publisher.publish(number(Status(state="listening")))
            assert (await friend.receive(10)).state == "listening"
            with pytest.raises(TimeoutError):
                await stranger.receive(0.2)
        for socket in (friend, *strangers, publisher):
            socket.close()

    asyncio.run(scenario())


def test_the_first_event_and_a_burst_arrive_and_loss_is_counted():
    async def scenario():
        endpoint, number = free_endpoint(), Numbering("mic")
        publisher = Publisher(endpoint)
        with AsyncSubscriber(endpoint) as subscriber:
            await asyncio.wait_for(publisher.subscription(), 10)
            for _ in range(5000):
                publisher.publish(number(Status(state="listening")))
            assert [(await subscriber.receive(10)).seq for _ in range(5000)] == [*range(1, 5001)]
            number(Status(state="lost"))
            publisher.publish({**number(Status(state="new")), "type": "from.a.later.release"})
            publisher.publish({**number(Status(state="muted")), "later_field": 1})
            publisher.publish(Numbering("mic")(Status(state="starting")))
            assert [(await subscriber.receive(10)).state for _ in range(2)] == ["muted", "starting"]
            assert (subscriber.missed, subscriber.restarts) == (1, 1)
        publisher.close()

    asyncio.run(scenario())


def test_a_busy_endpoint_is_not_stolen(tmp_path):
    async def scenario(endpoint):
        first = Publisher(endpoint)
        with pytest.raises(KowairoError, match="in use"):
            Publisher(endpoint)
        first.close()

    for endpoint in (free_endpoint(), f"ipc://{tmp_path}/s"):
        asyncio.run(scenario(endpoint))
