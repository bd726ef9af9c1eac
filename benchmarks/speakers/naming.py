"""How often four enrolled people are named rightly, and how often a visitor gets a name.

    python -m benchmarks.speakers.naming DATA

Each household is four speakers who are enrolled on eight clips each. All the corpus's other
speakers are its visitors. Every utterance is judged alone, with no conversation to help.
"""

import random
from collections import Counter
from collections.abc import Callable
from functools import cache, partial

from benchmarks.speakers import voice_speech
from benchmarks.speakers.voice_speech import CALM, CORPORA, Said

from kowairo.config import Settings, load_settings
from kowairo.speakers.enrolment_prints import EnrolmentClip, enrolment_print
from kowairo.speakers.results import KnownSpeaker, VoiceSample
from kowairo.speakers.tracking import Tracker
from kowairo.speakers.voiceprints import VoiceAnalyzer

Measured = list[tuple[Said, VoiceSample]]
Enrolling = list[tuple[Said, Callable[[], EnrolmentClip]]]

HOUSEHOLDS = 40
CALM_ONLY, FOUR_STYLES = {CALM: 8}, {CALM: 2, "angry": 2, "happy": 2, "sad": 2}


def households(enrolling: Enrolling, tested: Measured, styles: dict[str, int]) -> str:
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
                prints.append(enrolment_print([clip() for _, clip in chosen]))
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
    voices = VoiceAnalyzer(load_settings())

    def measured(said: list[Said]) -> Measured:
        return [(one, voices.measure(one.utterance.samples, one.utterance.pauses)) for one in said]

    def enrolling(said: list[Said]) -> Enrolling:
        return [(s, cache(partial(EnrolmentClip.of, voices, s.utterance.samples))) for s in said]

    for title, corpus in CORPORA.items():
        said = voice_speech.clips(options.data, corpus, options.split)
        calm = voice_speech.calm(said)
        rooms = voice_speech.in_rooms(calm, options.data, options.split)
        one_room = voice_speech.in_rooms(calm, options.data, options.split, most=1)
        quiet, in_rooms = enrolling(said), measured(rooms)
        emotional = measured([one for one in said if one.emotion != CALM])
        conditions = {
            "calm": (quiet, measured(calm), CALM_ONLY),
            "calm, 0.8 s": (quiet, measured(voice_speech.words(calm)), CALM_ONLY),
            "in rooms, enrolled there": (enrolling(rooms), in_rooms, CALM_ONLY),
            "in one room, enrolled there": (enrolling(one_room), measured(one_room), CALM_ONLY),
            "in rooms, enrolled in quiet": (quiet, in_rooms, CALM_ONLY),
            "emotional, enrolled calm": (quiet, emotional, CALM_ONLY),
            "emotional, enrolled in four styles": (quiet, emotional, FOUR_STYLES),
        }
        for name, (prints, tested, styles) in conditions.items():
            if tested:
                print(f"{title}, {name}: {households(prints, tested, styles)}", flush=True)


if __name__ == "__main__":
    main()
