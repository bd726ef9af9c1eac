"""kowairo enroll"""

import json
import shlex
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from kowairo.cli import options

if TYPE_CHECKING:
    from kowairo.config import Settings
    from kowairo.interfaces import Source
    from kowairo.speakers.enrolment import Enrolment


@click.command("enroll")
@click.argument("name")
@click.option("--manifest", type=Path, metavar="FILE", help="Recordings; only path is needed.")
@click.option("--voice-only", is_flag=True, help="Twenty seconds of any speech; adapts no HMMs.")
@click.option("--language", metavar="CODE", help="Outside Japanese, only the voice is enrolled.")
@click.option("--extend", is_flag=True, help="Add to the speaker's profile.")
@click.option("--replace", is_flag=True, help="Start again; the old profile stays until the end.")
@click.option("--sentences", type=click.IntRange(2, 200), default=40, help="To read aloud [40].")
@click.option("--input", metavar="mic|FILE|-", help="Where the speaker is heard [mic].")
@click.option("--model", metavar="NAME", help="The emotion model for the calm baseline.")
@options.device
@options.config
@options.as_json
def command(
    name: str,
    manifest: Path | None,
    voice_only: bool,
    extend: bool,
    replace: bool,
    sentences: int,
    config: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Build a speaker's profile, at the microphone or from recordings.

    An interrupted enrolment goes on where it stopped when the command is run again.
    """
    from kowairo.cli.profiles import described
    from kowairo.config import load_settings
    from kowairo.service.input.listener import open_source

    if extend and replace:
        raise click.UsageError("give --extend or --replace, not both")
    settings = load_settings(config, flags)

    def begin(adapting: bool) -> "Enrolment":
        from kowairo.models.store import with_models
        from kowairo.speakers.enrolment import Enrolment

        return with_models(lambda: Enrolment(name, settings, extend, replace, adapting), settings)

    if manifest:
        enrolment = _from_manifest(manifest, name, settings, voice_only, begin)
    else:
        enrolment = begin(not voice_only and settings.first_language == "ja")
        from_source(enrolment, open_source(settings), settings, sentences, as_json)
    _show({"type": "enrolled", **described(name, enrolment.finish())}, as_json)


def _from_manifest(
    manifest: Path,
    name: str,
    settings: "Settings",
    voice_only: bool,
    begin: Callable[[bool], "Enrolment"],
) -> "Enrolment":
    from kowairo.training.corpora.manifest import Clip, read_manifest
    from kowairo.training.speakers import recordings

    read: list[Clip] = []
    free: list[Clip] = []
    for clip in recordings.own_clips(read_manifest(manifest, settings.encoding), name):
        adapting = not voice_only and recordings.is_read_japanese(clip, settings)
        (read if adapting else free).append(clip)
    with recordings.utterances(read, settings) as cut:
        enrolment = begin(bool(read))
        if enrolment.unadapted:
            enrolment.recordings += filter(None, recordings.recordings(cut, enrolment.unadapted))
    enrolment.recordings += recordings.free_speech(free, settings)
    return enrolment


def from_source(
    enrolment: "Enrolment", source: "Source", settings: "Settings", sentences: int, as_json: bool
) -> None:
    """Prompt a speaker who is heard through `source`, and give `enrolment` what they say."""
    from kowairo.audio.conversion import converted
    from kowairo.speakers.prompting import prompt_free_speech, prompt_speaker

    # Like the daemon, take a microphone's first channel: on an array it is the processed one.
    channel = (settings.channel or 0) if source.live else settings.channel
    blocks: Any = source.blocks()
    with closing(blocks):
        audio = converted(blocks, channel)
        if enrolment.unadapted:
            steps = prompt_speaker(enrolment, audio, settings, sentences)
        else:
            steps = prompt_free_speech(enrolment, audio, settings)
        for step in steps:
            _show(step, as_json)


_LINES = {
    "prompt": "\n[{number}/{of}] Say {manner}:\n    {text}",
    "accepted": "    Good.",
    "rejected": "    Once more: {reason}.",
    "skipped": "    Skipping that one.",
    "talk": "Talk calmly for {seconds} seconds, about anything and in any language.",
    "progress": "    {seconds:.0f} s of {of}.",
}


def _show(step: dict[str, Any], as_json: bool) -> None:
    if as_json:
        click.echo(json.dumps(step, ensure_ascii=False))
    else:
        click.echo(
            _enrolled(step) if step["type"] == "enrolled" else _LINES[step["type"]].format(**step)
        )


def _enrolled(row: dict[str, Any]) -> str:
    outcome = "The profile has a voice print, but no HMMs; those need Japanese of known text."
    if row["error_after"] is not None:
        outcome = (
            f"Phone error on held-out recordings: {row['error_before']:.1%} before, "
            f"{row['error_after']:.1%} after."
        )
    return (
        f"Enrolled {row['speaker']} from {row['takes']} recordings ({row['seconds']:.0f} s).\n"
        f"{outcome}\nUse the profile with: kowairo run --speaker {shlex.quote(row['speaker'])}"
    )
