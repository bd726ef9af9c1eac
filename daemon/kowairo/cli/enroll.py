"""kowairo enroll"""

import json
from contextlib import closing
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options


@click.command("enroll")
@click.argument("name")
@click.option("--manifest", type=Path, metavar="FILE", help="Recordings, with text and emotion.")
@click.option("--extend", is_flag=True, help="Add to the speaker's profile.")
@click.option("--replace", is_flag=True, help="Start again; the old profile stays until the end.")
@click.option("--sentences", type=click.IntRange(2, 200), default=40, help="To read aloud [40].")
@click.option("--input", metavar="mic|FILE|-", help="Where the speaker is heard [mic].")
@click.option("--model", metavar="NAME", help="The emotion model for the neutral point.")
@options.device
@options.config
@options.as_json
def command(
    name: str,
    manifest: Path | None,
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
    from kowairo.audio.conversion import converted
    from kowairo.cli.profiles import described
    from kowairo.config import load_settings
    from kowairo.models.store import with_models
    from kowairo.service.input.listener import open_source
    from kowairo.speakers.enrolment import Enrolment
    from kowairo.speakers.prompting import prompt_speaker
    from kowairo.training.corpora.manifest import read_manifest
    from kowairo.training.speakers.recordings import own_clips, recordings, utterances

    if extend and replace:
        raise click.UsageError("give --extend or --replace, not both")
    settings = load_settings(config, flags)
    clips = own_clips(read_manifest(manifest, settings.encoding), name) if manifest else []
    with utterances(clips, settings) as cut:
        enrolment = with_models(lambda: Enrolment(name, settings, extend, replace), settings)
        enrolment.recordings += filter(None, recordings(cut, enrolment.unadapted))
    if not manifest:
        blocks: Any = open_source(settings).blocks()
        with closing(blocks):
            for step in prompt_speaker(
                enrolment, converted(blocks, settings.channel), settings, sentences
            ):
                _show(step, as_json)
    _show({"type": "enrolled", **described(name, enrolment.finish())}, as_json)


_LINES = {
    "prompt": "\n[{number}/{of}] Say {manner}:\n    {text}",
    "accepted": "    Good.",
    "rejected": "    Once more: {reason}.",
    "skipped": "    Skipping that one.",
    "enrolled": "Enrolled {speaker} from {takes} takes ({seconds:.0f} s).\n"
    "Phone error on held-out takes: {error_before:.1%} before, {error_after:.1%} after.\n"
    "Use the profile with: kowairo run --speaker {quoted}",
}


def _show(step: dict[str, Any], as_json: bool) -> None:
    import shlex

    if as_json:
        click.echo(json.dumps(step, ensure_ascii=False))
    else:
        click.echo(_LINES[step["type"]].format(**step, quoted=shlex.quote(step.get("speaker", ""))))
