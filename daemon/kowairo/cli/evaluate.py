"""`kowairo evaluate`."""

import logging
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from kowairo.cli import options, study
from kowairo.errors import KowairoError

if TYPE_CHECKING:
    from kowairo.emotion.model import Description, Estimates
    from kowairo.training.emotion.dataset import Dataset

log = logging.getLogger(__name__)


@click.command("evaluate")
@click.option(
    "--model",
    "models",
    multiple=True,
    metavar="NAME",
    help="Emotion model: default, paper or a path. Repeat it to compare with the first.",
)
@options.once("--folds", metavar="HOW", help=f"Cross-validate, by {study.FOLDS}")
@options.once(
    "--baseline",
    type=click.IntRange(1, 100),
    metavar="N",
    help="Take N neutral utterances of each speaker as their baseline, and score the rest.",
)
@study.experiment
@options.once("--export", "table", type=Path, metavar="FILE.csv", help="Predictions and features.")
@study.combination
@study.corpus
def command(models: tuple[str, ...], report: Path | None, table: Path | None, **flags: Any) -> None:
    """Measure --model on a corpus or, with --folds, train and test its design on that corpus.

    With recognised transcripts, it gives the word and character error too.
    """
    first, *others = dict.fromkeys(models or [None])
    with study.opened(flags | {"model": first}, [table, *study.report_files(report)]) as opened:
        from kowairo.training.evaluation import document, summary
        from kowairo.training.evaluation.export import export
        from kowairo.training.evaluation.plots import plots
        from kowairo.training.evaluation.report import tables

        studies = {name: opened.with_model(name) for name in filter(None, others)}
        data, estimates, design, known = _evaluated(opened, flags)
        compared = {name: _evaluated(other, flags) for name, other in studies.items()}

    axes = opened.axes
    results = summary.summarize(data, estimates, axes) | known
    if compared:
        theirs = {name: other.estimates for name, other in compared.items()}
        found = summary.compare(data, estimates, theirs, axes)
        results["compared"] = {name: found[name] | compared[name].overlap for name in compared}
    if opened.recognized:
        results["recognition"] = summary.recognition_figures(data)
    results["setup"] = opened.setup(
        design,
        folds=flags["folds"],
        sentences_held_out=flags["hold_out_sentences"],
        baseline=flags["baseline"],
    )
    if table:
        export(table, data, estimates, axes, design.features.combination)
    if report:
        figures = plots(data, estimates, results)
        document.write_report(report, "Kowairo: evaluation", results, tables(results), figures)
    study.show(results, tables(results), flags["as_json"])


# The shared --model takes one name, and gives way to this command's own.
command.params = [option for option in command.params if option.name != "model"]


class _Evaluated(NamedTuple):
    data: "Dataset"
    estimates: "Estimates"
    design: "Description"
    overlap: dict[str, Any]
    """What the model knows of the data already."""


def _evaluated(opened: study.Study, flags: dict[str, Any]) -> _Evaluated:
    from kowairo.training.corpora.corpus import PLANE
    from kowairo.training.emotion.design import DesignOptions
    from kowairo.training.evaluation.baselines import with_baselines
    from kowairo.training.evaluation.overlap import overlap, overlap_note
    from kowairo.training.evaluation.predictions import predict

    if flags["folds"]:
        return _cross_validated(opened, flags)
    if (
        flags["hold_out_sentences"]
        or opened.axes != PLANE
        or opened.design_options != DesignOptions()
    ):
        raise KowairoError("these options change how a model is trained; add --folds")
    corpus, model = opened.corpus, opened.model
    if any(example.target for example in corpus.examples):
        corpus = corpus.labelled()
    data = opened.measure(corpus, model.description).heard_by(model.speech)
    if flags["baseline"]:
        data = with_baselines(data, flags["baseline"])
    known = overlap(model, data)
    if note := overlap_note(known):
        log.warning("%s: %s", opened.settings.model, note)
    return _Evaluated(data, predict(model, data), model.description, known)


def _cross_validated(opened: study.Study, flags: dict[str, Any]) -> _Evaluated:
    from kowairo.training.emotion.fitting import check_size, feasible
    from kowairo.training.evaluation.baselines import UNSCORED, drawn_baselines
    from kowairo.training.evaluation.folds import Split, fold_names, splits
    from kowairo.training.evaluation.predictions import cross_validate

    corpus = opened.corpus.labelled(opened.axes)
    check_size(len(corpus.examples), opened.kernels)
    fold_names(corpus.examples, flags["folds"])  # a fault here is found before the long work
    data = opened.measure(corpus, opened.design).heard_by(opened.model.speech)
    design = feasible(opened.design, data)
    texts = data.column("text") if flags["hold_out_sentences"] else None
    parts = splits(fold_names(data.examples, flags["folds"]), texts)
    tested = data
    if flags["baseline"]:
        # The rows that are not scored still train the other folds, which need their calm speech.
        data, scored = drawn_baselines(data, flags["baseline"])
        parts = [Split(train, test & scored) for train, test in parts if (test & scored).any()]
        tested = data.subset(scored, UNSCORED)
    return _Evaluated(tested, cross_validate(data, design, parts), design, {"trained_on": []})
