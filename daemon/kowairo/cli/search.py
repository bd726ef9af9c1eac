"""`kowairo search`."""

from pathlib import Path
from typing import Any

import click

from kowairo.cli import options, study
from kowairo.errors import KowairoError


@click.command("search")
@options.once("--folds", default=["speaker"], metavar="HOW", help=f"{study.FOLDS} [speaker]")
@click.option("--nested/--no-nested", default=True, help="Also choose in training folds [yes].")
@study.experiment
@study.corpus
def command(
    folds: str, nested: bool, hold_out_sentences: bool, report: Path | None, **flags: Any
) -> None:
    """Try all 243 ways to normalise the five feature groups, as Suzuki et al. (2013) did.

    It takes the reference voice and SVR parameters of --model (here: paper), and no embedding.
    """
    flags["model"] = flags["model"] or "paper"
    with study.opened(flags, study.report_files(report)) as opened:
        from msgspec import structs

        from kowairo.training.emotion.findings import findings
        from kowairo.training.emotion.fitting import check_size
        from kowairo.training.emotion.search import search
        from kowairo.training.emotion.search_report import figures, tables
        from kowairo.training.evaluation import document
        from kowairo.training.evaluation.folds import fold_names

        corpus = opened.corpus.labelled(opened.axes)
        check_size(len(corpus.examples), opened.kernels)
        fold_names(corpus.examples, folds)
        features = structs.replace(opened.design.features, embedder=None, combination={})
        design = structs.replace(opened.design, features=features)
        data = opened.measure(corpus, design)
        data = data.subset(data.measured("normalized"), "no text that the voice can read")
        if not len(data):
            raise KowairoError("no utterance has a reference; check the text and the language")
        texts = data.column("text") if hold_out_sentences else None
        outcome = search(data, design.fitting, fold_names(data.examples, folds), texts, nested)

    results = findings(data, outcome, opened.axes)
    results["setup"] = opened.setup(design, folds=folds, sentences_held_out=hold_out_sentences)
    if report:
        title = "Kowairo: which features to normalise"
        document.write_report(report, title, results, tables(results), figures(results))
    study.show(results, tables(results), flags["as_json"])
