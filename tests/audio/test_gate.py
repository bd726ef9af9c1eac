from functools import cache

import numpy as np
import pytest

from kowairo.audio.gate import Gate
from kowairo.audio.segmenter import Segmenter
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE
from kowairo_plugins.silero import Silero
from support.speech import hush, say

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


SENTENCES = (
    "昨日の会議はとても長かったですね",
    "駅前に新しいお店ができたそうです",
    "資料を届けてください",
)


@cache
def far_voice(seconds, gap):
    """Frames and probabilities of one faint voice in an echoing room."""
    sentences = [np.trim_zeros(say(text) * (np.abs(say(text)) > 1e-3)) for text in SENTENCES]
    dry = np.concatenate([np.pad(sentence, (0, int(gap * RATE))) for sentence in sentences])
    echo = hush(0.5) * np.exp(-np.arange(8000) / 1100)
    echo[0] = np.linalg.norm(echo)
    wet = np.resize(np.convolve(dry, echo)[: len(dry)], seconds * RATE)
    return judged(wet * 0.01 / wet.std() + hush(seconds))


def judged(samples):
    frames = samples[: len(samples) // FRAME * FRAME].reshape(-1, FRAME).astype(np.float32)
    return list(zip(frames, Silero().probabilities(frames).tolist(), strict=True))


def share_heard(gate, frames):
    opens = [gate.judge(*frame).opens for frame in frames]
    return sum(opens) / max(1, sum(probability >= 0.25 for _, probability in frames))


def test_a_far_voice_that_was_always_there_and_never_pauses_is_a_television():
    gate = Gate(Settings())
    share_heard(gate, far_voice(40, 0.1))
    assert share_heard(gate, far_voice(40, 0.1)) == 0


@pytest.mark.parametrize(("quiet_s", "gap"), [(0, 1.0), (2, 0.1)], ids=["pauses", "began"])
def test_the_only_talker_is_heard_to_the_end(quiet_s, gap):
    gate = Gate(Settings())
    share_heard(gate, judged(hush(2))[: quiet_s * 31])
    assert share_heard(gate, far_voice(40, gap) * 4) == 1


def test_a_far_voice_is_background_once_somebody_nearer_speaks_over_it():
    gate, near = Gate(Settings()), judged(np.tile(say(SENTENCES[0]), 2))
    share_heard(gate, judged(hush(2)) + far_voice(40, 0.1) + near + far_voice(40, 0.1)[:100])
    assert share_heard(gate, far_voice(40, 0.1)) == 0


def test_a_voice_that_the_robot_answers_is_never_background():
    gate, frames = Gate(Settings()), far_voice(40, 0.1)
    share_heard(gate, frames[:300])
    for _ in range(4):
        gate.robot_speaks()
        assert share_heard(gate, frames) == 1
    share_heard(gate, frames)
    assert share_heard(gate, frames) == 0
