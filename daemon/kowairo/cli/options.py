"""Options that several commands share. Each has the name of the setting that it overrides."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

_Command = TypeVar("_Command", bound=Callable[..., Any])


def once(*names: str, **attributes: Any) -> Callable[[Any], Any]:
    """An option that takes one value. Click would silently keep the last of several."""

    def only(context: click.Context, option: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            raise click.UsageError(f"{option.opts[0]} takes one value, but is given {len(values)}.")
        return values[0] if values else None

    return click.option(*names, multiple=True, callback=only, **attributes)


def repeatable(*names: str, **attributes: Any) -> Callable[[Any], Any]:
    """An option whose values are joined with commas, as the setting of its name lists them."""

    def joined(context: click.Context, option: click.Parameter, values: tuple[str, ...]) -> Any:
        return ",".join(values) or None

    return click.option(*names, multiple=True, callback=joined, **attributes)


def together(*options: Callable[[Any], Any]) -> Callable[[_Command], _Command]:
    def decorate(command: _Command) -> _Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


config = together(
    once("--config", metavar="FILE", help="Settings in TOML."),
    once("--encoding", metavar="NAME", help="Of text files, such as cp932 [utf-8]."),
)
as_json = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")
channel = once(
    "--channel", metavar="N", help="The input channel, from 0. analyze also takes: each."
)
device = together(once("--device", metavar="NAME", help="Part of the microphone's name."), channel)
endpoint = together(
    once("--endpoint", metavar="EP", help="ZeroMQ address [tcp://127.0.0.1:5570]."),
    once("--keys", metavar="FOLDER", help="CURVE keys, from `kowairo keys`."),
)
control = once("--control", metavar="PATH", help="The control socket [automatic].")
silence = once("--silence-ms", type=int, help="A fixed end-of-speech wait [by the words].")
pipeline = together(
    config,
    repeatable("--preset", metavar="NAME", help="vosk, board, respeaker or xvf3800."),
    repeatable("--language", metavar="CODES", help="To choose from, or auto [ja,en]."),
    once("--recognizer", metavar="NAME", help="whisper, vosk, hmm or a plugin [whisper]."),
    once("--whisper-model", metavar="SIZE", help="tiny, base, small or turbo [small]."),
    once("--vosk-model", metavar="FOLDER", help="A Vosk model of your own."),
    once("--model", metavar="NAME", help="Emotion model: default, paper or a path."),
    repeatable("--speaker", metavar="NAME", help="An enrolled speaker, or all; repeatable."),
    once("--phrases", metavar="FILE", help="Commands to spot, one a line."),
    once("--intents", metavar="FILE", help="Commands with slots, as for Home Assistant."),
    once("--wake", metavar="NAME", help="Take commands only after the robot's name."),
    once("--keywords", metavar="FILE", help="Words to report as soon as they are heard."),
    once("--words", metavar="FILE", help="Names and terms, one a line."),
)
