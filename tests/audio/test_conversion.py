import av
import numpy as np
import pytest
import soundfile
import soxr

from kowairo.audio.conversion import read_audio
from kowairo.errors import KowairoError
from support.speech import hush, say


def likeness(heard, expected):
    """The peak of the normalised cross-correlation, since codecs delay."""
    peak = np.correlate(np.pad(heard, 2000), expected).max()
    return peak / np.linalg.norm(heard) / np.linalg.norm(expected)


@pytest.fixture
def speech():
    return say("はい")


@pytest.mark.parametrize(
    ("name", "rate", "subtype"),
    [
        ("a.wav", 8000, "PCM_U8"),
        ("a.wav", 44100, "PCM_24"),
        ("a.wav", 192000, "DOUBLE"),
        ("a.flac", 96000, "PCM_24"),
        ("a.mp3", 44100, None),
        ("a.ogg", 22050, "VORBIS"),
        ("a.ogg", 48000, "OPUS"),
        ("http:%d 名前.wav", 16000, "PCM_16"),
    ],
)
def test_reads_any_format_rate_and_depth(tmp_path, speech, name, rate, subtype):
    mono = soxr.resample(speech, 16000, rate)
    soundfile.write(tmp_path / name, np.stack([mono, mono], 1), rate, subtype)
    assert likeness(read_audio(tmp_path / name), speech) > 0.97


def test_reads_m4a(tmp_path, speech):
    with av.open(tmp_path / "a.m4a", "w") as container:
        stream = container.add_stream("aac", 16000, layout="mono")
        frame = av.AudioFrame.from_ndarray(speech[None], "fltp", "mono")
        frame.sample_rate = 16000
        container.mux([*stream.encode(frame), *stream.encode(None)])
    assert likeness(read_audio(tmp_path / "a.m4a"), speech) > 0.97


@pytest.mark.parametrize(("channels", "used"), [(2, 0), (2, 1), (6, 3), (8, 7), (16, 9)])
def test_silent_channels_change_nothing(tmp_path, speech, channels, used):
    samples = np.zeros((len(speech), channels))
    samples[:, used] = speech
    soundfile.write(tmp_path / "a.wav", samples, 16000)
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav"), speech, atol=1e-4)


def test_an_array_s_raw_channels_are_not_mixed_in(tmp_path, speech):
    raw = [300 * hush(len(speech) / 16000, seed) for seed in range(5)]
    soundfile.write(tmp_path / "a.wav", np.stack([speech, *raw], 1), 16000)
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav"), speech, atol=1e-4)
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav", channel=2), raw[1], atol=1e-4)
    with pytest.raises(KowairoError, match="channels 0 to 5"):
        read_audio(tmp_path / "a.wav", channel=6)


@pytest.mark.parametrize("size", [0, 2, 3200, 0x7FFFFFFF, 0xFFFFFFFF])
def test_a_header_that_a_killed_recorder_left_loses_nothing(tmp_path, speech, size):
    file = tmp_path / "a.wav"
    soundfile.write(file, speech, 16000)
    data = bytearray(file.read_bytes())
    data[4:8], data[40:44] = (
        min(size + 36, 0xFFFFFFFF).to_bytes(4, "little"),
        size.to_bytes(4, "little"),
    )
    file.write_bytes(data + b"\0")
    np.testing.assert_allclose(read_audio(file), speech, atol=1e-4)


@pytest.mark.parametrize("name", ["a.flac", "a.mp3", "a.ogg"])
def test_a_file_that_was_cut_short_or_damaged_gives_the_rest(tmp_path, name):
    file = tmp_path / name
    soundfile.write(file, 100 * hush(20), 16000)
    data = file.read_bytes()
    middle = len(data) // 2
    file.write_bytes(data[:middle])
    assert 8 < len(read_audio(file)) / 16000 < 11
    file.write_bytes(data[:middle] + bytes(range(256)) * 4 + data[middle + 1024 :])
    assert len(read_audio(file)) / 16000 > 17


def test_what_follows_the_samples_of_a_whole_wav_is_not_audio(tmp_path, speech):
    with soundfile.SoundFile(tmp_path / "a.wav", "w", 16000, 1) as file:
        file.write(speech)
        file.comment = "written after the samples " * 20
    assert len(read_audio(tmp_path / "a.wav")) == len(speech)


def test_samples_that_are_not_numbers_become_silence(tmp_path):
    soundfile.write(tmp_path / "a.wav", [0.5, np.nan, np.inf, 0.5], 16000, "FLOAT")
    assert read_audio(tmp_path / "a.wav").tolist() == [0.5, 0, 0, 0.5]


def test_a_playlist_cannot_make_it_open_another_file(tmp_path, speech, monkeypatch):
    monkeypatch.chdir(tmp_path)
    soundfile.write("a.wav", speech, 16000)
    (tmp_path / "list.wav").write_text("ffconcat version 1.0\nfile a.wav\n")
    with pytest.raises(KowairoError, match="cannot decode list"):
        read_audio("list.wav")


def test_a_file_past_the_limit_is_refused(tmp_path):
    soundfile.write(tmp_path / "a.wav", hush(5), 16000)
    with pytest.raises(KowairoError, match="longer than 2 s"):
        read_audio(tmp_path / "a.wav", longest_s=2)
