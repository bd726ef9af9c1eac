"""Events as lines of text or JSON."""

import json
import os
import sys
from collections import deque
from typing import Any

import click

from kowairo.display.saving import write_error
from kowairo.text import printable


class Printer:
    """Prints events. A person is not shown an `utterance.final` that repeats the two finals."""

    def __init__(self, as_json: bool) -> None:
        self._as_json = as_json
        self._shown: deque[tuple[str, int]] = deque(maxlen=32)

    def __call__(self, event: dict[str, Any]) -> None:
        if self._as_json:
            print_json(event)
            return
        key = event["run"], event.get("utterance", 0)
        if event["type"] == "recognition.final":
            self._shown.append(key)
        if event["type"] != "utterance.final" or key not in self._shown:
            echo(printable(line(event)))


def print_json(values: dict[str, Any]) -> None:
    """Print one line of JSON, in UTF-8 whatever the locale. Control characters are escaped."""
    text = json.dumps(values, ensure_ascii=False)
    echo("".join(c if c.isprintable() else json.dumps(c)[1:-1] for c in text).encode())


def echo(text: str | bytes) -> None:
    """Print a line at once. If the disk behind the output is full, raise a KowairoError."""
    try:
        click.echo(text)
    except BrokenPipeError:
        raise  # The reader has left, and click ends the command quietly.
    except OSError as error:
        # Python would otherwise try the unwritten text again at exit, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise write_error("the standard output", error) from error


def line(event: dict[str, Any]) -> str:
    """An event for a person to read."""
    seconds = event.get("start", event.get("heard_at"))
    place = "" if seconds is None else f"{seconds:8.2f}s"
    number = f" #{event['utterance']:<3}" if event.get("utterance") else ""
    file = f"{event['file']} " if event.get("file") else ""
    channel = "" if event.get("channel") is None else f"ch{event['channel']} "
    return f"{file}{channel}{place + number:14} {event['type']:<19} {_detail(event)}".rstrip()


def _detail(event: dict[str, Any]) -> str:
    match event["type"]:
        case "speech.end":
            return "{:.2f} s at {level_db:.0f} dB, SNR {snr_db:.0f} dB".format(
                event["end"] - event["start"], **event
            )
        case "recognition.partial":
            return f"{event['text']} …"
        case "recognition.final":
            return _words(event, event["confidence"])
        case "emotion.partial":
            return _point(event)
        case "emotion.final":
            return _emotion(event, event["confidence"])
        case "utterance.final":
            words = _words(event, event["recognition_confidence"])
            return _spaced(words, _emotion(event, event["emotion_confidence"]), mood(event["mood"]))
        case "keyword":
            return keyword(event)
        case "utterance.dropped":
            return event["reason"]
        case "status":
            level = "" if event["level_db"] is None else f"  input {event['level_db']:.0f} dB"
            return ": ".join(filter(None, (event["state"], event["detail"]))) + level
    return ""


def who(event: dict[str, Any]) -> str:
    """The speaker's name and the voice's id, as far as they are known."""
    return " ".join(filter(None, (event["speaker"], event["voice"])))


def command(event: dict[str, Any]) -> str:
    """The phrase or the intent of a final, such as "-> go(floor=3) (0.95)", or nothing."""
    if event["intent"]:
        slots = ", ".join(f"{name}={value}" for name, value in event["slots"].items())
        said = f"{event['intent']}({slots})"
    elif not (said := event["phrase"]):
        return ""
    confidence = event["command_confidence"]
    return f"-> {said}" + ("" if confidence is None else f" ({confidence:.2f})")


def keyword(event: dict[str, Any]) -> str:
    """A keyword, with a note if the robot was talking or may have said it itself."""
    playing = "during playback" if event["during_playback"] else ""
    note = "maybe an echo" if event["maybe_echo"] else playing
    return _spaced(event["text"], f"({event['confidence']:.2f})", note)


def mood(values: dict[str, Any] | None) -> str:
    """A voice's smoothed valence and arousal, each with its trend in brackets, or nothing."""
    if not values:
        return ""
    trend = values["trend"]
    axes = (f"{a[0]} {values[a]:+.2f} ({trend[a]:+.2f})" for a in ("valence", "arousal"))
    return f"mood {' '.join(axes)}"


def _words(event: dict[str, Any], confidence: float) -> str:
    said = f"[{who(event)}] {event['text']}" if who(event) else event["text"]
    addressed = "addressed" if event["addressed"] else ""
    return _spaced(said, f"({confidence:.2f})", addressed, command(event))


def _emotion(event: dict[str, Any], confidence: float) -> str:
    if not confidence:
        return f"{event['label']} (no estimate)"
    plain = "" if event["normalized"] else "no reference"
    personal = "own baseline" if event["personal"] else ""
    return _spaced(_point(event), f"{event['label']} ({confidence:.2f})", plain, personal)


def _point(event: dict[str, Any]) -> str:
    return f"valence {event['valence']:+.2f}  arousal {event['arousal']:+.2f}"


def _spaced(*parts: str) -> str:
    return "  ".join(filter(None, parts))
