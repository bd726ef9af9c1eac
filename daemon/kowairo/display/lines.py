"""Events as lines of text or JSON."""

import json
from typing import Any

import click

from kowairo.text import printable


def print_event(event: dict[str, Any], as_json: bool) -> None:
    if as_json:
        text = json.dumps(event, ensure_ascii=False)
        # JSON is UTF-8 whatever the locale. What a terminal would obey is escaped.
        safe = "".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text)
        click.echo(safe.encode())
    else:
        click.echo(printable(line(event)))


def line(event: dict[str, Any]) -> str:
    """An event for a person to read."""
    place = f"{event['start']:8.2f}s #{event['utterance']:<3}" if "utterance" in event else ""
    file = f"{event['file']} " if event.get("file") else ""
    return f"{file}{place:14} {event['type']:<19} {_detail(event)}".rstrip()


def _detail(event: dict[str, Any]) -> str:
    match event["type"]:
        case "speech.end":
            return "{:.2f} s at {level_db:.0f} dB, SNR {snr_db:.0f} dB".format(
                event["end"] - event["start"], **event
            )
        case "recognition.partial":
            return f"{event['text']} …"
        case "recognition.final":
            phrase = f"  -> {event['phrase']}" if event["phrase"] else ""
            return f"{event['text']}  ({event['confidence']:.2f}){phrase}"
        case "emotion.partial":
            return point(event)
        case "emotion.final":
            plain = "" if event["normalized"] else "  no reference"
            return f"{point(event)}  {event['label']} ({event['confidence']:.2f}){plain}"
        case "utterance.dropped":
            return event["reason"]
        case "status":
            level = "" if event["level_db"] is None else f"  input {event['level_db']:.0f} dB"
            return ": ".join(filter(None, (event["state"], event["detail"]))) + level
    return ""


def point(event: dict[str, Any]) -> str:
    return f"valence {event['valence']:+.2f}  arousal {event['arousal']:+.2f}"
