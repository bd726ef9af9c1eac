"""Rebuild the fitted files for turns and keywords: `python -m kowairo.training.turns`."""

import inspect
from pathlib import Path

import click
import msgspec
from safetensors.numpy import save_file

from kowairo.commands.keyword_acceptance import RATES_FILE
from kowairo.interfaces import load_plugin
from kowairo.language.turns import SCALES_FILE
from kowairo.training.turns.head import fit, heard_silences, without_false_pauses
from kowairo.training.turns.keywords import fit_rates, trials

_corpora = click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))


@click.group()
def main() -> None:
    """Rebuild a fitted file in this checkout. CORPORA holds commonvoice-ja/ and the others."""


@main.command()
@_corpora
def head(corpora: Path) -> None:
    """The head that hears the end of a turn, and its scales."""
    weights, scales = fit(without_false_pauses(heard_silences(corpora)))
    recognizer = Path(inspect.getfile(load_plugin("recognizers", "whisper")))
    save_file(weights, recognizer.with_name("turn_head.safetensors"))
    _write_json(SCALES_FILE, scales)


@main.command()
@_corpora
def keywords(corpora: Path) -> None:
    """How often keywords are heard falsely, from which their thresholds follow."""
    _write_json(RATES_FILE, {code: fit_rates(*trials(corpora, code)) for code in ("ja", "en")})


def _write_json(file: Path, value: object) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


if __name__ == "__main__":
    main()
