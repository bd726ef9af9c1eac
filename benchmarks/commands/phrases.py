"""A list of 100 phrases in noise, and real sentences as phrases, with and without a profile.

python -m benchmarks.commands.phrases DATA takumi|tohoku-f01|real [--split test fresh] [--hmm]
"""

import tempfile
from pathlib import Path

from benchmarks.commands.listening import Ears, Tally, arguments
from benchmarks.commands.trials import Session, real, synthetic
from benchmarks.speakers.adaptation_speech import private_profiles

from kowairo.pipeline.runner import Pipeline
from kowairo.pipeline.stages import RECOGNIZER_WORKER
from kowairo.speakers import profiles
from kowairo.speakers.enrolment import Enrolment
from kowairo.training.speakers.recordings import recordings, utterances


def listen(session: Session, ears: Ears, folder: str, tally: Tally, every: int, hmm: bool) -> None:
    (file := Path(folder) / "phrases.txt").write_text("\n".join(session.phrases), "utf-8")
    lists, enrolled, hmm_ears = ears.interpreter(phrases=file.read_text("utf-8")), None, None
    if session.enrolment:
        if not profiles.location(session.speaker).exists():
            enrolment = Enrolment(session.speaker, ears.settings)
            with utterances(session.enrolment, ears.settings) as cut:
                enrolment.recordings += filter(None, recordings(cut, enrolment.unadapted))
            enrolment.finish()
        settings = ears.settings.replace(speaker=session.speaker, phrases=str(file))
        enrolled = Pipeline(settings).engines(RECOGNIZER_WORKER).guidance
        if hmm:
            hmm_ears = Ears(recognizer="hmm", language="ja", speaker=session.speaker)
            hmm_ears.recognizer, _ = hmm_ears.recognizer.guided(
                hmm_ears.settings, lists.phrases, []
            )
    for trial in session.trials[::every]:
        heard = ears.hear(samples := trial.samples())
        tally.judge("no profile" + ", can enrol" * bool(enrolled), heard, lists, trial.expected)
        if enrolled:
            speech, pauses = heard.utterance.samples, heard.utterance.pauses
            evidence = enrolled.speakers.evidence(speech, enrolled.voices.measure(speech, pauses))
            tally.judge("profile", heard, lists, trial.expected, evidence)
        if hmm_ears:
            tally.judge("hmm, profile", hmm_ears.hear(samples), lists, trial.expected)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("voice")
    parser.add_argument("--split", choices=["test", "fresh"], nargs="+", default=["test"])
    parser.add_argument("--hmm", action="store_true", help="try the hmm recogniser too")
    options, ears = parser.parse_args(), Ears()
    with tempfile.TemporaryDirectory() as folder:
        private_profiles(folder)
        for split in options.split:
            tally = Tally()
            if options.voice == "real":
                sessions = list(real(options.data))
            else:
                sessions = [synthetic(options.data, split, options.voice)]
            for session in sessions:
                listen(session, ears, folder, tally, options.every, options.hmm)
            tally.show()


if __name__ == "__main__":
    main()
