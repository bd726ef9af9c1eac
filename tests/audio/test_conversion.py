import io
import subprocess
import sys
import threading

import av
import numpy as np
import pytest
import soundfile
import soxr
from hypothesis import given, settings
from hypothesis import strategies as st

from kowairo.audio.conversion import channel_count, converted, read_audio
from kowairo.audio.levels import level_db
from kowairo.errors import KowairoError
from kowairo.interfaces import Block
from support.speech import hush, say, talk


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


def in_blocks(samples, size):
    blocks = (Block(samples[at : at + size], 16000) for at in range(0, len(samples), size))
    return np.concatenate(list(converted(blocks)))


def test_channels_of_opposite_polarity_do_not_cancel(tmp_path, speech):
    soundfile.write(tmp_path / "a.flac", np.stack([speech, -0.9 * speech], 1), 16000)
    np.testing.assert_allclose(read_audio(tmp_path / "a.flac"), 0.95 * speech, atol=1e-4)
    assert channel_count(tmp_path / "a.flac") == 2


def test_a_second_speaker_on_the_other_channel_is_heard_at_once(speech):
    left = np.concatenate([np.resize(speech, 16000 * 1200), np.zeros_like(speech)])
    right = np.concatenate([np.zeros(16000 * 1200, np.float32), speech])
    heard = in_blocks(np.stack([left, right], 1), 16000)
    assert likeness(heard[-len(speech) :], speech) > 0.99


@pytest.mark.parametrize("count", [3, 5, 6, 8])
def test_surround_sound_gives_the_speech_in_its_centre(tmp_path, speech, count):
    channels = [20 * hush(len(speech) / 16000, seed) for seed in range(count)]
    channels[2] = speech
    if count >= 6:
        channels[3] = 0.2 * np.sin(2 * np.pi * 40 * np.arange(len(speech)) / 16000)
    soundfile.write(tmp_path / "a.flac", np.stack(channels, 1), 16000)
    assert likeness(read_audio(tmp_path / "a.flac"), speech) > 0.97


@settings(max_examples=15)
@given(st.integers(160, 20_000), st.sampled_from([-0.4, -0.05, 0.002, 0.2]))
def test_a_constant_offset_is_removed(size, offset):
    clean = talk("はい", "いいえ") / 10
    assert level_db(in_blocks(clean[:, None] + np.float32(offset), size) - clean) < -80


@pytest.mark.parametrize("bits", [16, 24, 32])
def test_floats_on_an_integer_scale_are_scaled(tmp_path, bits):
    clean = talk("こんにちは")
    soundfile.write(tmp_path / "a.wav", clean * 2.0 ** (bits - 1), 16000, "FLOAT")
    np.testing.assert_allclose(read_audio(tmp_path / "a.wav"), clean, atol=1e-4)


def test_floats_that_are_only_loud_or_damaged_keep_their_scale(speech):
    loud = speech * np.float32(3 / np.abs(speech).max())
    loud[0] = 1e30
    np.testing.assert_allclose(in_blocks(loud[:, None], 16000)[1:], loud[1:], atol=2e-3)


@pytest.mark.parametrize("second", [(48000, 1), (44100, 2), (22050, 2)])
def test_the_format_may_change_within_a_file(tmp_path, speech, second):
    with (tmp_path / "a.mp3").open("wb") as file:
        for rate, count in ((44100, 1), second):
            samples = np.tile(soxr.resample(np.pad(speech, 8000), 16000, rate), (count, 1))
            frame = av.AudioFrame.from_ndarray(samples, "fltp", ["mono", "stereo"][count - 1])
            frame.sample_rate = rate
            codec = av.CodecContext.create("mp3", "w")
            codec.sample_rate, codec.layout, codec.format = rate, frame.layout, "fltp"
            file.writelines(map(bytes, [*codec.encode(frame), *codec.encode(None)]))
    heard = read_audio(tmp_path / "a.mp3")
    assert abs(len(heard) / 2 - len(speech) - 16000) < 3000
    assert min(likeness(half, speech) for half in np.array_split(heard, 2)) > 0.97


@pytest.mark.parametrize(("second_at", "found_at"), [(7.5, 7.5), (100_000, 1)])
def test_times_are_those_of_the_container(tmp_path, speech, second_at, found_at):
    word = np.resize(np.pad(speech, (0, 16000)), 16000)
    with av.open(tmp_path / "a.mkv", "w") as container:
        stream = container.add_stream("pcm_f32le", 16000, layout="mono")
        for start in (0, second_at):
            frame = av.AudioFrame.from_ndarray(word[None], "flt", "mono")
            frame.sample_rate, frame.pts = 16000, round(start * 16000)
            container.mux(stream.encode(frame))
    heard = read_audio(tmp_path / "a.mkv")
    np.testing.assert_allclose(heard[round(found_at * 16000) :], word, atol=1e-4)


READ_THE_PIPE = """
import sys
from kowairo.audio.conversion import converted
from kowairo.config import Settings
from kowairo_plugins.pipe import Pipe
for piece in converted(Pipe(Settings()).blocks()):
    sys.stdout.buffer.write(piece.tobytes())
    sys.stdout.buffer.flush()
"""


@pytest.mark.parametrize(
    ("kind", "subtype"), [("WAV", "PCM_16"), ("WAVEX", "FLOAT"), ("FLAC", "PCM_24")]
)
def test_a_header_on_a_pipe_is_obeyed_before_the_pipe_closes(kind, subtype):
    clean, data = talk("はい", gap=2), io.BytesIO()
    stereo = np.stack([soxr.resample(clean, 16000, 44100)] * 2, 1)
    soundfile.write(data, stereo, 44100, subtype, format=kind)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", READ_THE_PIPE], **pipes) as reader:
        threading.Thread(target=reader.stdin.write, args=[data.getvalue()]).start()
        wanted = len(clean) - (16000 if kind == "FLAC" else 4000)
        heard = np.frombuffer(reader.stdout.read(4 * wanted), np.float32)
        reader.kill()
    assert likeness(heard, clean[:wanted]) > 0.99
