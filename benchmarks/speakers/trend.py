"""Whether `trend` shows that a visitor goes from calm to angry.

    python -m benchmarks.speakers.trend DATA

A scene is five calm clips of one actor, and then three angry ones or three more calm ones.
Voices are tracked and baselines are learned as in the daemon, but the text is the corpus's own.
"""

import random
from functools import cache

from benchmarks.speakers import voice_speech
from benchmarks.speakers.voice_speech import CALM, CORPORA, Said

from kowairo.config import Settings, load_settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.speakers.results import Mood
from kowairo.speakers.tracking import Tracker
from kowairo.speakers.voiceprints import VoiceAnalyzer

BEFORE, AFTER, SCENES = 5, 3, 60
RISE = 0.07


def getting_angrier(mood: Mood | None) -> bool:
    """The rule that docs/speakers.md suggests."""
    return bool(mood) and mood.valence_trend < 0 and mood.arousal_trend - mood.valence_trend >= RISE


class MoodFollower:
    def __init__(self, said: list[Said]) -> None:
        settings = load_settings()
        voices, embedder = VoiceAnalyzer(settings), EmbeddingExtractor(settings)
        self._emotion = emotion = EmotionAnalyzer(settings)
        utterances = {one.path: one.utterance for one in said}

        @cache
        def measured(path: str):
            samples, pauses = utterances[path].samples, utterances[path].pauses
            return (
                voices.measure(samples, pauses),
                embedder.embed(samples),
                emotion.observe(samples),
            )

        self._measured = measured

    def moods(self, scene: list[Said]) -> list[Mood | None]:
        tracker, moods, end = Tracker(Settings()), [], 0.0
        for said in scene:
            voice, embedding, observation = self._measured(said.path)
            start, end = end + 2, end + 2 + voice.seconds
            identity = tracker.identify(voice, start, end)
            tracker.confirm(identity, voice, start, end)
            baseline = tracker.baseline(identity)
            emotion = self._emotion.estimate(
                observation, embedding, said.text, said.language, baseline
            )
            moods.append(tracker.learn(identity, embedding, emotion, end))
        return moods


def scenes(said: list[Said], ending: str, count: int = SCENES) -> list[list[Said]]:
    chance, found = random.Random(0), []
    by_speaker = [
        [s for s in said if s.speaker == name] for name in sorted({s.speaker for s in said})
    ]
    able = [own for own in by_speaker if len(voice_speech.calm(own)) >= BEFORE + AFTER]
    for number in range(count):
        own = able[number % len(able)]
        before = chance.sample(voice_speech.calm(own), BEFORE)
        heard = {one.path for one in before}
        rest = [one for one in own if one.emotion == ending and one.path not in heard]
        if len(rest) >= AFTER:
            found.append(before + chance.sample(rest, AFTER))
    return found


def main() -> None:
    options = voice_speech.arguments(__doc__).parse_args()
    for title, corpus in CORPORA.items():
        said = voice_speech.clips(options.data, corpus, options.split)
        follower = MoodFollower(said)
        for ending, first in (("angry", BEFORE), (CALM, 0)):
            if played := scenes(said, ending):
                shown = sum(any(map(getting_angrier, follower.moods(s)[first:])) for s in played)
                print(f"{title}, calm and then {ending}: {shown} of {len(played)}", flush=True)


if __name__ == "__main__":
    main()
