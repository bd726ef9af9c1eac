"""From the keywords that were spotted in overlapping windows to one event for each saying."""

from typing import Any

from kowairo.commands.keyword_history import KeywordHistory, occurs_in
from kowairo.events import Keyword
from kowairo.pipeline.stage import Results
from kowairo.pipeline.stages import KEYWORDS


def keyword_events(
    history: KeywordHistory, results: Results, robot_text: str | None = None, **fields: Any
) -> list[Keyword]:
    """The keywords of a window that no earlier one had. `robot_text` is what the robot says."""
    window = results.utterance
    return [
        Keyword(
            text=spotted.text,
            confidence=float(spotted.confidence),
            heard_at=window.end,
            maybe_echo=bool(robot_text and occurs_in(spotted.text, robot_text)),
            **fields,
        )
        for spotted in history.new(results[KEYWORDS], window.end, window.end - window.start)
    ]
