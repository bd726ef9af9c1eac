import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.audio.utterances import Cutter, Utterance
from kowairo.config import Settings
from kowairo.interfaces import RATE, load_plugin
from kowairo.service.input.scout import Scout
from support.speech import say


def spans(cuts):
    return [(c.start, c.end, c.samples.tobytes()) for c in cuts if isinstance(c, Utterance)]


@settings(max_examples=6)
@given(st.integers(1, 40), st.floats(0, 6))
def test_the_scout_foresees_the_utterances_and_leaves_the_cuts_as_they_are(blocks, lead_s):
    texts = "右に曲がって", "止まってください"
    audio = np.concatenate([np.pad(say(text), (RATE, 0)) for text in texts])
    detector = load_plugin("detectors", "silero")()
    plain = Cutter(detector, Settings())
    expected = spans(plain.push(audio) + plain.finish())

    scout, foreseen, cuts = Scout(detector, Settings()), [], []
    cutter = Cutter(scout.replay, Settings())
    for block in np.array_split(audio, blocks):
        foreseen += scout.push(block)
        cuts += [cut for samples in scout.behind(lead_s) for cut in cutter.push(samples)]
    foreseen += scout.finish()
    cuts += [cut for samples in scout.behind(0) for cut in cutter.push(samples)]
    assert spans(cuts + cutter.finish()) == spans(foreseen) == expected
    assert len(expected) == 2
