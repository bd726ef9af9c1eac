"""Rebuild the fitted files for turns and keywords: `python -m kowairo.training.turns`."""

import inspect
from pathlib import Path

import click
import msgspec
from safetensors.numpy import save_file

from kowairo.commands.keyword_acceptance import WEIGHTS_FILE
from kowairo.commands.keyword_cry import CRY_FILE
from kowairo.commands.keyword_network import NETWORK_FILE
from kowairo.interfaces import load_plugin
from kowairo.language.turns import SCALES_FILE
from kowairo.training.turns.cries import cry_examples, cry_head
from kowairo.training.turns.examples import heard_silences
from kowairo.training.turns.head import fit
from kowairo.training.turns.keyword_trials import keyword_trials
from kowairo.training.turns.keywords import FALSE_AN_HOUR, fit_weights
from kowairo.training.turns.phone_examples import phone_examples
from kowairo.training.turns.phones import train_network

_corpora = click.argument("corpora", type=click.Path(exists=True, file_okay=False, path_type=Path))


@click.group()
def main() -> None:
    """Rebuild a fitted file in this checkout. CORPORA holds commonvoice-ja/ and the others."""


@main.command()
@_corpora
def head(corpora: Path) -> None:
    """The head that hears the end of a turn, and its scales."""
    weights, scales = fit(list(heard_silences(corpora)))
    recognizer = Path(inspect.getfile(load_plugin("recognizers", "whisper")))
    save_file(weights, recognizer.with_name("turn_head.safetensors"))
    _write_json(SCALES_FILE, scales)


@main.command()
@_corpora
def phones(corpora: Path) -> None:
    """The network that hears phones for the first stage of keyword spotting."""
    save_file(train_network(list(phone_examples(corpora))), NETWORK_FILE)


@main.command()
@_corpora
def cries(corpora: Path) -> None:
    """The head that tells a cry from calm speech."""
    save_file(cry_head(list(cry_examples(corpora))), CRY_FILE)


@main.command()
@_corpora
def keywords(corpora: Path) -> None:
    """The weights and thresholds by which a keyword is accepted. Run it after `phones`."""
    trials = list(keyword_trials(corpora))
    _write_json(WEIGHTS_FILE, {kind: fit_weights(trials, kind) for kind in FALSE_AN_HOUR})


def _write_json(file: Path, value: object) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


if __name__ == "__main__":
    main()
