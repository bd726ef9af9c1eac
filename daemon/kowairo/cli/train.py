"""`kowairo train`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from kowairo.cli import options, study
from kowairo.errors import KowairoError, needs_extra


@click.command("train")
@options.once("--output", "-o", type=Path, required=True, metavar="FILE", help="The new model.")
@options.once(
    "--augment",
    type=click.IntRange(0, 10),
    default=[0],
    metavar="N",
    help="Add N copies of each utterance in synthetic rooms and noise [0].",
)
@options.once(
    "--shipped",
    type=click.Choice(["default", "paper"]),
    help="Rebuild this model. CORPUS is then the folder that holds its corpora.",
)
@study.combination
@study.corpus
def command(output: Path, augment: int, shipped: str | None, **flags: Any) -> None:
    """Train an emotion model on manifests or on UUDB, JVNV or CREMA-D folders.

    It has the design of --model: default (prosody and a Whisper embedding) or paper.
    """
    with needs_extra("train"):
        from kowairo.emotion.storage import save_model
        from kowairo.training.corpora.augmentation import copies
        from kowairo.training.emotion.fitting import check_size, feasible, fit_model
        from kowairo.training.emotion.shipped import rebuild
        from kowairo.training.evaluation.document import counts_table
        from kowairo.training.parallel import workers

    if shipped:
        allowed = ("corpora", "jobs", "dask", "as_json")
        others = [name for name in flags if name not in allowed and flags[name] not in (None, ())]
        if others or augment or len(flags["corpora"]) > 1:
            raise KowairoError("--shipped follows a fixed recipe; give one folder and no options")
        study.check_outputs([output], [])
        with workers(flags["jobs"], flags["dask"]):
            model, data = rebuild(shipped, flags["corpora"][0])
    else:
        with study.opened(flags, [output]) as opened:
            corpus = opened.corpus.labelled()
            check_size(len(corpus.examples) * (1 + augment))
            corpus = replace(corpus, examples=corpus.examples + copies(corpus.examples, augment))
            data = opened.measure(corpus, opened.design)
            model = fit_model(data, feasible(opened.design, data), opened.model.speech)
    save_model(model, output)
    counts = data.counts()
    table = replace(counts_table(counts), note=f"Use the new model with --model {output}")
    study.show({"model": str(output), "counts": counts}, [table], flags["as_json"])
