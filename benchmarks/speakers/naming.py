"""How often four enrolled people are named rightly, and how often a visitor gets a name.

    python -m benchmarks.speakers.naming DATA

Each household is four speakers who are enrolled on eight clips each. All the corpus's other
speakers are its visitors. Every utterance is judged alone, with no conversation to help.
"""

import random
from collections import Counter

from benchmarks.speakers import voice_speech
from benchmarks.speakers.voice_speech import CALM, CORPORA, Said

from kowairo.config import Settings
from kowairo.speakers.prints import merged
from kowairo.speakers.results import KnownSpeaker, VoiceSample
from kowairo.speakers.tracking import Tracker
from kowairo.speakers.voiceprints import VoiceAnalyzer

Measured = list[tuple[Said, VoiceSample]]

HOUSEHOLDS = 40
CALM_ONLY, FOUR_STYLES = {CALM: 8}, {CALM: 2, "angry": 2, "happy": 2, "sad": 2}


def households(enrolling: Measured, tested: Measured, styles: dict[str, int]) -> str:
    chance, tally = random.Random(0), Counter()
    counts = Counter((said.speaker, said.emotion) for said, _ in enrolling)
    able = sorted(
        {name for name, _ in counts if all(counts[name, s] > n for s, n in styles.items())}
    )
    for _ in range(HOUSEHOLDS):
        names, known, used = chance.sample(able, min(4, len(able))), [], set()
        for name in names:
            prints = []
            for style, count in styles.items():
                own = [
                    one for one in enrolling if (one[0].speaker, one[0].emotion) == (name, style)
                ]
                chosen = chance.sample(own, count)
                used |= {said.path for said, _ in chosen}
                prints.append(merged(sample.print for _, sample in chosen))
            known.append(KnownSpeaker(name, tuple(prints)))
        tracker = Tracker(Settings())
        tracker.enrol(known)
        for said, sample in tested:
            if said.path not in used:
                given = tracker.identify(sample, 0, sample.seconds).speaker
                who = "resident" if said.speaker in names else "visitor"
                tally[who] += 1
                tally[who, "right" if given == said.speaker else "wrong" if given else "none"] += 1
    return (
        f"named rightly {tally['resident', 'right'] / tally['resident']:.1%}, "
        f"wrongly {tally['resident', 'wrong'] / tally['resident']:.1%}, "
        f"visitors named {tally['visitor', 'wrong'] / max(tally['visitor'], 1):.1%}"
    )


def main() -> None:
    options = voice_speech.arguments(__doc__).parse_args()
    voices = VoiceAnalyzer(Settings())

    def measured(said: list[Said]) -> Measured:
        return [(one, voices.measure(one.utterance.samples, one.utterance.pauses)) for one in said]

    for title, corpus in CORPORA.items():
        everything = measured(voice_speech.clips(options.data, corpus, options.split))
        calm = [pair for pair in everything if pair[0].emotion == CALM]
        emotional = [pair for pair in everything if pair[0].emotion != CALM]
        plain = [said for said, _ in calm]
        rooms = measured(voice_speech.in_rooms(plain, options.data, options.split))
        conditions = {
            "calm": (calm, calm, CALM_ONLY),
            "calm, 0.8 s": (calm, measured(voice_speech.words(plain)), CALM_ONLY),
            "in rooms, enrolled there": (rooms, rooms, CALM_ONLY),
            "in rooms, enrolled in quiet": (calm, rooms, CALM_ONLY),
            "emotional, enrolled calm": (calm, emotional, CALM_ONLY),
            "emotional, enrolled in four styles": (everything, emotional, FOUR_STYLES),
        }
        for name, (enrolling, tested, styles) in conditions.items():
            if tested:
                print(f"{title}, {name}: {households(enrolling, tested, styles)}", flush=True)


if __name__ == "__main__":
    main()
