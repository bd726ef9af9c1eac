"""Options that several commands share. Each has the name of the setting that it overrides."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])


def together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


config = together(
    click.option("--config", metavar="FILE", help="Settings in TOML."),
    click.option("--encoding", metavar="NAME", help="Of text files, such as cp932 [utf-8]."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
channel = click.option("--channel", type=int, help="The input channel to hear, from 0.")
device = together(
    click.option("--device", metavar="NAME", help="Part of the microphone's name."), channel
)
endpoint = together(
    click.option("--endpoint", metavar="EP", help="ZeroMQ address [tcp://127.0.0.1:5570]."),
    click.option("--keys", metavar="FOLDER", help="CURVE keys, from `kowairo keys`."),
)
control = click.option("--control", metavar="PATH", help="The control socket [automatic].")
silence = click.option("--silence-ms", type=int, help="The end-of-speech wait [500].")
pipeline = together(
    config,
    click.option("--preset", metavar="NAME", help="vosk, board or respeaker."),
    click.option("--language", metavar="CODE", help="Such as ja or en [ja]."),
    click.option("--recognizer", metavar="NAME", help="whisper, vosk, hmm or a plugin [whisper]."),
    click.option("--whisper-model", metavar="SIZE", help="tiny, base or small [base]."),
    click.option("--vosk-model", metavar="FOLDER", help="A Vosk model of your own."),
    click.option("--model", metavar="NAME", help="Emotion model: default, paper or a path."),
    click.option("--speaker", metavar="NAME", help="An enrolled speaker's profile."),
    click.option("--phrases", metavar="FILE", help="Commands to spot, one a line."),
    click.option("--intents", metavar="FILE", help="Commands with slots, as for Home Assistant."),
    click.option("--wake", metavar="NAME", help="Take commands only after the robot's name."),
    click.option("--keywords", metavar="FILE", help="Words to report as soon as they are heard."),
    click.option("--words", metavar="FILE", help="Names and terms, one a line."),
)
