import numpy as np

from kowairo.audio.gate import Gate
from kowairo.audio.segmenter import Segmenter
from kowairo.config import Settings
from kowairo.interfaces import FRAME

SILENT, DOUBTFUL, LIKELY, SURE = 0.001, 0.1, 0.5, 0.98


def speech(*stretches):
    """The first and last frame of what is found in stretches of (frames, probability)."""
    gate, segmenter = Gate(Settings()), Segmenter(wait=1000, cap=1000)
    for count, probability in stretches:
        for _ in range(count):
            segmenter.step(gate.judge(np.full(FRAME, 0.1, np.float32), probability))
    return segmenter.span and (segmenter.span.start, segmenter.span.end)


def test_speech_that_was_never_sure_keeps_its_doubtful_end():
    assert speech((30, SILENT), (20, LIKELY), (8, DOUBTFUL), (30, SILENT)) == (30, 58)


def test_doubt_does_not_delay_the_end_of_sure_speech():
    assert speech((30, SILENT), (20, SURE), (30, DOUBTFUL)) == (30, 50)


def test_doubt_opens_nothing_and_holds_for_half_a_second():
    assert speech((300, DOUBTFUL)) is None
    assert speech((20, LIKELY), (300, DOUBTFUL)) == (0, 35)
