"""The figures of docs/commands.md.

    python -m benchmarks.commands.phrases DATA takumi|tohoku-f01|real    # the test split
    python -m benchmarks.commands.phrases DATA takumi|tohoku-f01 --split fresh    # other sentences

DATA holds corpora/. whisper-base and jnas-mono must be installed.
"""

import argparse
import os
import tempfile
import time
from collections import Counter, defaultdict
from pathlib import Path

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.commands.trials import Session, real, synthetic
from benchmarks.speakers.adaptation_speech import private_profiles
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein

from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.interfaces import load_plugin
from kowairo.language.pronunciation import Pronouncer
from kowairo.pipeline.recognition import RecognitionStage
from kowairo.speakers.enrolment import Enrolment
from kowairo.training.speakers.recordings import recordings, utterances
from kowairo_plugins.whisper.recognizer import Whisper

NEAREST = (0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 1.0)


def remember_transcripts() -> None:
    """Every system hears the same samples in turn, so Whisper need decode them only once."""
    transcribe, last = Whisper.transcribe, [None, None]

    def remembered(self, samples):
        if last[0] != samples.tobytes():
            last[:] = samples.tobytes(), transcribe(self, samples)
        return last[1]

    Whisper.transcribe = remembered


def stages(session: Session, folder: str) -> dict[str, RecognitionStage]:
    (phrases := Path(folder) / "phrases.txt").write_text("\n".join(session.phrases), "utf-8")
    settings = Settings(phrases=str(phrases))
    found = {"no profile": RecognitionStage(settings)}
    if session.enrolment:
        enrolment = Enrolment(session.speaker, settings)
        with utterances(session.enrolment, settings) as cut:
            enrolment.recordings += filter(None, recordings(cut, enrolment.unadapted))
        enrolment.finish()
        settings = settings.replace(speaker=session.speaker)
        found["profile"] = RecognitionStage(settings)
        found["hmm, profile"] = RecognitionStage(settings.replace(recognizer="hmm"))
    return found


def listen(session: Session, folder: str, tallies: dict[str, Counter]) -> None:
    systems, plain, sounds = stages(session, folder), RecognitionStage(Settings()), Pronouncer("ja")
    listed = {phrase: sounds.of(phrase) for phrase in session.phrases}
    detector = load_plugin("detectors", "silero")()
    for trial in session.trials:
        utterance = whole_utterance(trial.samples, detector, Settings())
        heard = sounds.of(plain.final(utterance.samples).text)
        _, distance, nearest = process.extractOne(
            heard, listed, scorer=Levenshtein.normalized_distance
        )
        answers = {f"nearest within {x}": nearest if distance <= x else None for x in NEAREST}
        for name, stage in systems.items():
            began = time.process_time()
            answers[name] = stage.final(utterance.samples).phrase
            tallies[name]["seconds"] += time.process_time() - began
        if session.enrolment:
            answers["no profile, if enrolled"] = answers["no profile"]
        for name, answer in answers.items():
            answer = None if utterance.rejection else answer
            if trial.expected:
                right = answer == trial.expected
                tallies[name].update(commands=1, right=right, wrong=bool(answer) and not right)
            else:
                tallies[name].update(others=1, accepted=bool(answer))
            if answer and answer != trial.expected and "nearest" not in name:
                print(f"{name}: {trial.kind} {trial.said} taken for {answer}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("voice")
    parser.add_argument("--split", choices=["dev", "test", "fresh"], default="test")
    data, voice, split = vars(parser.parse_args()).values()
    sessions = real(data, split) if voice == "real" else [synthetic(data, split, voice)]
    remember_transcripts()
    tallies: dict[str, Counter] = defaultdict(Counter)
    with tempfile.TemporaryDirectory() as folder:
        private_profiles(folder)
        for session in sessions:
            listen(session, folder, tallies)
    print(f"{'':26} {'right':>9} {'wrong':>6} {'accepted':>9} {'errors':>7} {'added ms':>9}")
    for name, n in tallies.items():
        errors = n["commands"] - n["right"] + n["accepted"]
        cost = f"{1000 * n['seconds'] / (n['commands'] + n['others']):.0f}" if n["seconds"] else ""
        print(
            f"{name:26} {n['right']:5}/{n['commands']:<3} {n['wrong']:6} "
            f"{n['accepted']:5}/{n['others']:<3} {errors:7} {cost:>9}"
        )


if __name__ == "__main__":
    main()
