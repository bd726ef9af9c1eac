"""`kowairo explain`."""

import itertools
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options
from kowairo.errors import KowairoError, needs_extra
from kowairo.text import printable


@click.command("explain")
@click.argument("file", type=Path)
@options.once("-o", "--output", type=Path, metavar="FILE", help="[FILE's name, .explain.png]")
@options.once("--utterance", type=click.IntRange(1), help="Of a long recording, from 1.")
@options.once("--text", help="Use these words in place of the recognised ones.")
@options.channel
@options.pipeline
def command(
    file: Path, output: Path | None, utterance: int | None, text: str | None, **flags: Any
) -> None:
    """Draw how one utterance got its estimate."""
    with needs_extra("plot"):
        from kowairo.display.explanation import draw
        from kowairo.display.figures import figure
    from kowairo import Analyzer
    from kowairo.pipeline import stages
    from kowairo.pipeline.stage import Results

    output = output or Path(f"{file.stem}.explain.png")
    with figure(output, 13, 7.5) as drawing:
        analyzer = Analyzer(**flags)
        found = analyzer.utterances(file, whole=utterance is None)
        chosen = next(itertools.islice(found, (utterance or 1) - 1, None), None)
        if chosen is None:
            missing = f"utterance {utterance}" if utterance else "speech"
            raise KowairoError(f"{file} has no {missing}; kowairo analyze lists what it holds")
        needed = (stages.RECOGNITION, stages.PROSODY)
        results = analyzer.pipeline.run(Results(chosen), needed, insist=True)
        words, prosody = results[stages.RECOGNITION].words, results[stages.PROSODY]
        embedding, baseline = results[stages.EMBEDDING], results[stages.BASELINE]
        assert prosody and embedding
        steps = analyzer.pipeline.engines(stages.EMOTION_WORKER).explain(
            prosody.observation, embedding, text or words.spoken, words.language, baseline
        )
        draw(drawing, chosen.samples, text or words.text, steps)
    click.echo(printable(str(output)))
