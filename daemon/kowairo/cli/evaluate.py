"""`kowairo evaluate`."""

import logging
from pathlib import Path
from typing import Any

import click

from kowairo.cli import study
from kowairo.errors import KowairoError

log = logging.getLogger(__name__)


@click.command("evaluate")
@click.option("--folds", metavar="HOW", help=f"Cross-validate, by {study.FOLDS}")
@study.experiment
@click.option("--export", "table", type=Path, metavar="FILE.csv", help="Predictions and features.")
@study.combination
@study.corpus
def command(
    folds: str | None,
    hold_out_sentences: bool,
    report: Path | None,
    table: Path | None,
    **flags: Any,
) -> None:
    """Measure --model on a corpus or, with --folds, train and test its design on that corpus.

    With recognised transcripts, it gives the word and character error too.
    """
    with study.opened(flags, [table, *study.report_files(report)]) as opened:
        from kowairo.training.corpora.corpus import PLANE
        from kowairo.training.emotion.fitting import check_size, feasible
        from kowairo.training.evaluation import document
        from kowairo.training.evaluation import predictions as evaluation
        from kowairo.training.evaluation.export import export
        from kowairo.training.evaluation.folds import fold_names, splits
        from kowairo.training.evaluation.report import figures, tables

        corpus, axes, design = opened.corpus, opened.axes, opened.design
        seen = []
        if folds:
            corpus = corpus.labelled(axes)
            check_size(len(corpus.examples), opened.kernels)
            fold_names(corpus.examples, folds)
            data = opened.measure(corpus, design)
            design = feasible(design, data)
            texts = data.column("text") if hold_out_sentences else None
            parts = splits(fold_names(data.examples, folds), texts)
            predictions = evaluation.cross_validate(data, design, parts)
        else:
            if (
                hold_out_sentences
                or axes != PLANE
                or opened.design_options != type(opened.design_options)()
            ):
                raise KowairoError("these options change how a model is trained; add --folds")
            design = opened.model.description
            seen = sorted(design.data.keys() & {example.corpus for example in corpus.examples})
            for name in seen:
                log.warning("the model was trained on %r: test on rows that it never saw", name)
            rated = any(example.target for example in corpus.examples)
            data = opened.measure(corpus.labelled() if rated else corpus, design)
            predictions = evaluation.predict(opened.model, data)

    results = evaluation.summarize(data, predictions, axes) | {"trained_on": seen}
    if opened.recognized:
        results["recognition"] = evaluation.recognition_figures(data)
    results["setup"] = opened.setup(design, folds=folds, sentences_held_out=hold_out_sentences)
    if table:
        export(table, data, predictions, axes, design.features.combination)
    if report:
        plots = figures(data, predictions, axes)
        document.write_report(report, "Kowairo: evaluation", results, tables(results), plots)
    study.show(results, tables(results), flags["as_json"])
