"""The event stream, printed."""

import logging
from collections.abc import Callable

from kowairo.client import Subscriber
from kowairo.display.lines import Printer
from kowairo.display.watch import Notice, watch
from kowairo.events import Status

log = logging.getLogger(__name__)


def tail(
    endpoint: str,
    keys: str | None = None,
    topic: str = "",
    as_json: bool = False,
    finished: Callable[[], bool] = lambda: False,
) -> None:
    """Print until there is a lull and `finished` says so.

    For a person who has not asked for them by topic, statuses appear only when the state changes.
    """
    state, show = None, Printer(as_json)
    with Subscriber(endpoint, keys=keys) as subscriber:
        for item in watch(subscriber, endpoint):
            if item is None:
                if finished():
                    return
            elif isinstance(item, Notice):
                log.warning("%s", item.text)
            elif item.type.startswith(topic):
                if isinstance(item, Status) and not (topic or as_json):
                    if state == (item.run, item.state, item.detail):
                        continue
                    state = item.run, item.state, item.detail
                show(item.to_dict())
