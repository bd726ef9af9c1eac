"""kowairo adaptation"""

import json
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options


@click.command("adaptation")
@click.argument("manifest", type=Path)
@click.option(
    "--speaker", "chosen", multiple=True, metavar="NAME", help="Only this one; repeatable."
)
@click.option("--vocabulary", type=click.IntRange(2, 10_000), default=130, help="Words [130].")
@click.option("--folds", type=click.IntRange(1), default=3, help="At most, for a speaker [3].")
@click.option("--report", type=Path, metavar="FILE.html", help="Write it all, with the figures.")
@options.config
@options.as_json
def command(
    manifest: Path,
    chosen: tuple[str, ...],
    vocabulary: int,
    folds: int,
    report: Path | None,
    config: str | None,
    as_json: bool,
    **flags: Any,
) -> None:
    """Run the two-level adaptation paper's experiments, with controls.

    MANIFEST lists Japanese recordings with path, speaker, text and, optionally, emotion.
    """
    from tqdm import tqdm

    from kowairo.config import load_settings
    from kowairo.errors import KowairoError, needs_extra
    from kowairo.hmm.htk import load_model
    from kowairo.models.store import with_models
    from kowairo.training.corpora.manifest import Clip, read_manifest
    from kowairo.training.speakers.adaptation import run_speaker

    with needs_extra("plot"):
        from kowairo.training.evaluation.document import as_text, write_report
        from kowairo.training.speakers.adaptation_report import figures, tables, word_errors

    settings = load_settings(config, flags)
    by_speaker: dict[str, list[Clip]] = {}
    for clip in read_manifest(manifest, settings.encoding):
        if clip.text and (clip.speaker in chosen or not chosen):
            by_speaker.setdefault(clip.speaker, []).append(clip)
    for name in sorted(set(chosen) - set(by_speaker)):
        raise KowairoError(f"{manifest} has no recording of {name!r} with a text; check the name")
    for name, clips in list(by_speaker.items()):
        if len({clip.text for clip in clips}) < 4:
            click.echo(f"kowairo: left out {name!r}, who has under four sentences", err=True)
            del by_speaker[name]
    if not by_speaker:
        raise KowairoError(f"{manifest} has no speaker with four sentences in a text column")
    with_models(lambda: load_model(settings.hmm_model), settings)
    speakers = {
        name: run_speaker(clips, settings, vocabulary, folds)
        for name, clips in tqdm(by_speaker.items(), unit="speaker", disable=None)
    }
    setup = {"manifest": str(manifest), "vocabulary": vocabulary, "model": settings.hmm_model}
    results = {"setup": setup, "word_error": word_errors(speakers), "speakers": speakers}
    click.echo(json.dumps(results) if as_json else as_text(tables(speakers)))
    if report:
        try:
            write_report(
                report, "Two-level adaptation", results, tables(speakers), figures(speakers)
            )
        except OSError as error:
            raise KowairoError(f"cannot write {report}: {error.strerror}; check it") from error
