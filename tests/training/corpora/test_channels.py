from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import correlate

from kowairo.audio.wav import write_wav
from kowairo.training.corpora.augmentation import sessions
from kowairo.training.corpora.channels import encoded, rerecorded
from kowairo.training.corpora.corpus import Example
from kowairo.training.corpora.degradation import slowed
from kowairo.training.corpora.manifest import Clip
from kowairo.training.corpora.rooms import with_direct_sound
from support.corpus import reading

DECAY = (np.random.default_rng(0).normal(size=4000) * np.exp(-np.arange(4000) / 600)).astype("f4")


@pytest.fixture
def speech():
    return reading("ann", "Open the door", 0.5, 0.6)


def test_the_direct_sound_has_the_asked_share():
    response = with_direct_sound(DECAY, 6)
    assert 10 * np.log10(response[0] ** 2 / (response[1:] ** 2).sum()) == pytest.approx(6, abs=0.01)


@pytest.mark.parametrize("codec", ["libopus", "libmp3lame"])
def test_a_codec_keeps_the_speech_and_its_level(speech, codec):
    assert 0.7 < correlate(encoded(speech, codec, 24000), speech).max() / (speech @ speech) < 1.1


def test_a_channel_is_repeatable_and_in_range(speech, tmp_path):
    write_wav(tmp_path / "sound.wav", DECAY / 4)
    files = [tmp_path / "sound.wav"]
    for session in range(12):
        result = rerecorded(speech, 0, session, files, files)
        assert result.dtype == np.float32
        assert 0 < np.abs(result).max() < 1.5
        assert np.array_equal(result, rerecorded(speech, 0, session, files, files))


def test_calm_and_angry_speech_share_their_channels():
    examples = [
        Example(Clip(Path(f"{emotion}{number}.wav"), "ann", emotion=emotion), "corpus")
        for emotion in ("neutral", "angry")
        for number in range(9)
    ]
    counts = Counter((copy.session, copy.calm) for copy in sessions(examples, 1, [], []))
    assert list(counts.values()) == [3] * 6
    assert len({session for session, _ in counts}) == 3


def test_slowing_lengthens_a_sound_and_keeps_its_pitch_or_raises_it_to_a_childs():
    tone, pitches = np.sin(2 * np.pi * 200 * np.arange(16000) / 16000).astype("f4"), []
    for seed in range(8):
        slow = slowed(tone, seed)
        assert 1.15 < len(slow) / len(tone) < 2.05
        pitches.append(np.abs(np.fft.rfft(slow, 16000)).argmax())
    assert min(pitches) == pytest.approx(200, abs=2)
    assert 230 < max(pitches) < 300
