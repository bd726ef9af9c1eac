"""What `train`, `evaluate` and `search` share: their options, and opening what those name."""

import json
import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click
import msgspec
from msgspec import structs

from kowairo.cli import options
from kowairo.config import Settings, load_settings
from kowairo.errors import KowairoError, needs_extra

if TYPE_CHECKING:
    from kowairo.emotion.model import Description, Model
    from kowairo.training.corpora.corpus import Corpus
    from kowairo.training.emotion.dataset import Dataset
    from kowairo.training.emotion.design import DesignOptions
    from kowairo.training.evaluation.document import Table

corpus = options.together(
    click.argument("corpora", nargs=-1, required=True, type=Path, metavar="CORPUS..."),
    click.option("--where", multiple=True, metavar="COLUMN=A,B", help="Keep these rows (or !=)."),
    options.once(
        "--unlabelled", metavar="CATEGORY", help="Of rows with no label, such as neutral."
    ),
    options.once("--scale", type=(float, float), metavar="LOW HIGH", help="Of ratings [-1 1]."),
    click.option("--vad/--no-vad", default=None, help="Trim to the speech [yes; UUDB: no]."),
    options.once(
        "--transcripts",
        type=click.Choice(["given", "recognized"]),
        help="The text for the reference [given, unless there is none or a recogniser is named].",
    ),
    options.once("--svr-c", type=float, help="The SVRs' cost."),
    options.once("--svr-epsilon", type=float, help="Their tube, in deviations of the target."),
    options.once("--svr-gamma", type=float, help="Their kernel's gamma, times the total variance."),
    options.once("--synthesizer", metavar="NAME", help="openjtalk, openjtalk-16k or espeak."),
    options.once("--voice", metavar="NAME", help="An .htsvoice file or an eSpeak voice."),
    options.once("--voice-speed", type=float, help="The reference's pace; 1 is natural."),
    options.once("--jobs", type=click.IntRange(1), help="Processes [one a core]."),
    options.once("--dask", metavar="ADDRESS", help="Work on a Dask cluster, or on a `local` one."),
    options.channel,
    options.pipeline,
    options.as_json,
)
combination = options.once(
    "--combination", metavar="GROUP=METHOD,...", help="Such as energy=subtraction, or none."
)
experiment = options.together(
    options.once("--targets", default=["valence,arousal"], help="Columns [valence,arousal]."),
    click.option("--hold-out-sentences", is_flag=True, help="Test on unseen sentences too."),
    options.once("--report", type=Path, metavar="FILE.html", help="Write this, and FILE.json."),
)
FOLDS = "corpus or speaker (leave one out), a number of speaker groups, or a column."

_RECOGNITION = (
    "recognizer",
    "whisper_model",
    "vosk_model",
    "words",
    "phrases",
    "intents",
    "speaker",
)


@dataclass
class Study:
    settings: Settings
    model: "Model"
    design_options: "DesignOptions"
    corpus: "Corpus"
    axes: Sequence[str]
    recognized: bool
    kernels: int
    """How many kernel matrices this machine holds at once in cross-validation."""

    @property
    def design(self) -> "Description":
        """The model's description, with the changes that the options ask for."""
        from kowairo.emotion.features import Features
        from kowairo.training.corpora.corpus import PLANE

        examples = self.corpus.examples
        languages = {one.language_of(one.clip.text) for one in examples if one.clip.text}
        for one in examples:
            if not one.clip.text:  # The recogniser may hear any language that is allowed.
                languages.update(one.languages or Features().voices)
        design = self.design_options.applied(self.model.description, languages)
        if tuple(self.axes) == PLANE:
            return design
        return structs.replace(design, fitting=structs.replace(design.fitting, labelling=None))

    def with_model(self, name: str) -> "Study":
        """The same study of another emotion model."""
        from kowairo.emotion.storage import load_model

        return replace(self, settings=self.settings.replace(model=name), model=load_model(name))

    def measure(self, corpus: "Corpus", design: "Description") -> "Dataset":
        from kowairo.training.emotion.dataset import measure
        from kowairo.training.measurement import Measurer

        return measure(corpus, Measurer(design.features, self.settings, self.recognized))

    def setup(self, design: "Description", **more: object) -> dict[str, Any]:
        """How the figures came about."""
        return {
            "corpora": sorted({example.corpus for example in self.corpus.examples}),
            "transcripts": self.settings.recognizer if self.recognized else "given",
            "vad": any(example.vad for example in self.corpus.examples),
            "model": self.settings.model,
            **more,
            **msgspec.to_builtins({"features": design.features, "fitting": design.fitting}),
        }


@contextmanager
def opened(flags: dict[str, Any], outputs: Sequence[Path | None]) -> Iterator[Study]:
    """Open the corpora and the workers. `outputs` are checked now, not after the long work."""
    with needs_extra("train"):
        import jax  # noqa: F401
        import joblib
        import matplotlib  # noqa: F401
        import sklearn  # noqa: F401
    from kowairo.emotion.storage import load_model
    from kowairo.training.corpora.corpus import Selection, open_corpora
    from kowairo.training.emotion.design import DesignOptions
    from kowairo.training.parallel import workers

    paths = flags["corpora"]
    check_outputs(outputs, paths)
    named = {name: flags[name] for name in Settings.__struct_fields__ if name in flags}
    settings = load_settings(flags["config"], named)
    selection = Selection.parse(
        flags["where"], flags.get("targets"), flags["scale"], flags["vad"], flags["unlabelled"]
    )
    corpus = open_corpora(paths, settings, selection)
    _check_languages(corpus, settings)
    design_options = DesignOptions(
        **{item.name: flags.get(item.name) for item in fields(DesignOptions)}
    )
    given = any(example.clip.text and example.target for example in corpus.examples)
    usual = "given" if given and not any(map(flags.get, _RECOGNITION)) else "recognized"
    recognized = (flags["transcripts"] or usual) == "recognized"
    kernels = 1 if flags["dask"] else flags["jobs"] or joblib.cpu_count()
    model = load_model(settings.model)
    with workers(flags["jobs"], flags["dask"]):
        yield Study(settings, model, design_options, corpus, selection.axes, recognized, kernels)


def _check_languages(corpus: "Corpus", settings: Settings) -> None:
    for clip in {one.clip.language: one.clip for one in reversed(corpus.examples)}.values():
        try:
            settings.replace(language=clip.language)
        except KowairoError as error:
            raise KowairoError(
                f"{clip.path} has the language {clip.language!r} in its manifest; "
                "write a code such as ja or en"
            ) from error


def report_files(report: Path | None) -> list[Path]:
    if report and report.suffix.lower() not in (".html", ".htm"):
        raise KowairoError(f"the report {report} will be a web page; end its name in .html")
    return [report, report.with_suffix(".json")] if report else []


def check_outputs(outputs: Sequence[Path | None], corpora: Sequence[Path]) -> None:
    from kowairo.training.corpora.corpus import MANIFESTS

    manifests = {path / name for path in corpora for name in ("", *MANIFESTS)}
    for output in filter(None, outputs):
        folder = next(parent for parent in output.resolve().parents if parent.exists())
        if output.resolve() in {path.resolve() for path in manifests}:
            raise KowairoError(f"writing {output} would replace the corpus; choose another name")
        writable = folder.is_dir() and os.access(folder, os.W_OK)
        if not writable or (output.exists() and not output.is_file()):
            raise KowairoError(f"cannot write {output}; name a file in a folder that is writable")


def show(results: dict[str, Any], tables: "Sequence[Table]", as_json: bool) -> None:
    from kowairo.training.evaluation.document import as_text

    click.echo(json.dumps(results) if as_json else as_text(tables))
