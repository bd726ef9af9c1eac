"""Fit the weights of `commands/acceptance.py` that go with phone probabilities.

    python -m benchmarks.commands.acceptance DATA NITECH.htsvoice WITHOUT_MEI WITHOUT_NITECH

The last two are networks from phones.py, trained `--without mei cv032` and
`--without nitech cv031`, so that each voice is judged by one that has not heard it.
"""

import argparse
import os
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from benchmarks.commands.trials import Session, lines, real, synthetic
from scipy.optimize import minimize
from scipy.special import expit, logsumexp, softmax

from kowairo.audio.utterances import whole_utterance
from kowairo.commands.acceptance import VISITOR_MARGIN, bounded
from kowairo.commands.matcher import PhraseMatcher, scored
from kowairo.config import Settings
from kowairo.hmm.adaptation import adapt
from kowairo.hmm.htk import load_model
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.spotter import Spotter
from kowairo.interfaces import Entry, load_plugin
from kowairo.language.pronunciation import Pronouncer
from kowairo.training.speakers.recordings import recordings, utterances
from kowairo_plugins.whisper import scoring
from kowairo_plugins.whisper.recognizer import Whisper

ACCEPTED = {False: 0.02, True: 0.025}
"""Of the other sentences, by use of a profile. Half of them are near misses, many by one sound."""

_SHARED = ("confidence", "log_length", "score_lead", "phones_lead", "profile_lead")
CHECKS = {
    "other words": (
        *(*_SHARED, "log_excess", "profile"),
        *("distance", "phones", "phones_worst", "joint_worst"),
    ),
    "another ending": (
        *(*_SHARED, "log_excess", "profile"),
        *("other_ending", "phones_ending", "joint_ending"),
    ),
    "the transcript": _SHARED,
}
"""With a profile: what may have been said instead, and the signs that bear on that.

Without one, separate checks find no more commands, and let more wrong words through.
"""
AGAINST = ("distance", "other_ending", "confidence")
"""These can count only against a phrase, and the other signs only for it."""


def rows(session: Session, lists: list[list[str]]):
    """For each trial, list and use of the profile: whether it is listed, and the candidates."""
    model, lexicon, sounds = load_model("jnas-mono"), Lexicon("ja"), Pronouncer("ja")
    whisper, detector = Whisper(Settings()), load_plugin("detectors", "silero")()
    with utterances(session.enrolment, Settings()) as cut:
        takes = [one.take for one in recordings(cut, Spotter(model, lexicon)) if one]
    adapted = adapt(model, takes)
    matchers = [PhraseMatcher([Entry(text, text) for text in texts], sounds) for texts in lists]
    spotters = [Spotter(model, lexicon, adapted, texts) for texts in lists]
    for trial in session.trials:
        samples = whole_utterance(trial.samples, detector, Settings()).samples
        transcript = whisper.transcribe(samples)
        heard, sound = Entry(transcript.text, transcript.text), sounds.of(transcript.text)
        for texts, phrases, spotter in zip(lists, matchers, spotters, strict=True):
            exact = phrases.exact(heard, sound)
            found = {}
            if not exact:
                found = phrases.shortlist(transcript, heard, sound, spotter.examine(samples))
            yield {
                "first list": texts is lists[0],
                "listed": trial.said in texts,
                "exact": exact and exact.text == trial.said,  # None if there is no such phrase
                "candidates": [
                    (entry.text == trial.said, bounded(cues))
                    for entry, cues in scored(found, transcript).items()
                ],
            }


def regression(checks: dict, names: list[str], values: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The likeliest rule under a normal prior: a row for each check, its bias first."""
    centre, scale = values.mean(0), values.std(0) * [-1 if n in AGAINST else 1 for n in names]
    inputs = np.column_stack([np.ones(len(values)), (values - centre) / scale])
    bounds = [
        bound
        for cues in checks.values()
        for bound in ((None, None), *((0, None if name in cues else 0) for name in names))
    ]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        rule = flat.reshape(len(checks), -1)
        risks, weights = -inputs @ rule.T, rule * (np.arange(rule.shape[1]) > 0)
        log_odds = -logsumexp(risks, 1)
        slopes = (softmax(risks, 1).T * (expit(log_odds) - right)) @ inputs + weights
        surprise = np.logaddexp(0, np.where(right, -log_odds, log_odds)).sum()
        return surprise + (weights**2).sum() / 2, slopes.ravel()

    rule = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds).x.reshape(len(checks), -1)
    weights = rule[:, 1:] / scale
    return np.column_stack([rule[:, 0] - weights @ centre, weights])


def fit(trials: list[dict], profile: bool, floor: np.ndarray | None = None) -> np.ndarray:
    """Print a rule. Gives each candidate's odds. Those in `floor` are accepted anyway."""
    pairs = [(n, *pair) for n, trial in enumerate(trials) for pair in trial["candidates"]]
    owners, right = (np.array([pair[n] for pair in pairs]) for n in (0, 1))
    names = [name for name in pairs[0][2] if profile or not name.startswith(("profile", "joint"))]
    values = np.array([[cues[name] for name in names] for *_, cues in pairs]).clip(-400)
    checks = CHECKS if profile else {"anything else": names}
    rule = regression(checks, names, values, right)

    def shares(accepted: np.ndarray) -> tuple[float, float]:
        """Of the commands that are found, and of the others that are taken for one."""
        found, taken = set(owners[accepted & right]), set(owners[accepted])
        own = [(n, trial) for n, trial in enumerate(trials) if trial["first list"]]
        return (
            np.mean([n in found or t["exact"] is True for n, t in own if t["listed"]]),
            np.mean([n in taken or t["exact"] is False for n, t in own if not t["listed"]]),
        )

    sums = -logsumexp(-rule[:, 0] - values @ rule[:, 1:].T, 1)
    floor = np.zeros(len(pairs), bool) if floor is None else floor
    allowed = max(ACCEPTED[profile], shares(floor)[1])
    bias = next(-x for x in np.sort(sums) if shares(floor | (sums > x))[1] <= allowed)
    for title, (own, *weights) in zip(checks, rule, strict=True):
        listed = ", ".join(f"{k}={v:.3g}" for k, v in zip(names, weights, strict=True) if v)
        print(f"({own + bias:.3f}, Signs({listed})),  # {title}")
    print("right {:.1%}, false accepts {:.1%}".format(*shares(floor | (sums > -bias))))
    return sums + bias


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("data", "nitech", "without_mei", "without_nitech"):
        parser.add_argument(name, type=Path)
    data, nitech, without_mei, without_nitech = vars(parser.parse_args()).values()
    # With the near misses as the list, the commands are near misses in their turn.
    lists = [[r["text"] for r in lines("dev") if r["kind"] == kind] for kind in ("command", "near")]
    people = {session.speaker: session for session in real(data, "dev")}
    trials = []
    for network, session, person in (
        (without_mei, synthetic(data, "dev", "mei"), people["cv032"]),
        (without_nitech, synthetic(data, "dev", "nitech", {"neutral": nitech}), people["cv031"]),
    ):
        scoring._FILE = network
        scoring._network.cache_clear()
        trials += [*rows(session, lists), *rows(person, [person.phrases])]
    fit(trials, profile=True, floor=fit(trials, profile=False) > VISITOR_MARGIN)


if __name__ == "__main__":
    main()
