import json
import socket

import numpy as np
import pytest

from kowairo.audio.wav import write_wav
from kowairo.config import Settings
from kowairo.service.doctor import judge_levels, judge_speed
from support.speech import hush, kowairo, talk


@pytest.mark.parametrize(
    ("gain", "noise", "faults"),
    [
        (1, 0, []),
        (0.01, 0, ["level"]),
        (8, 0, ["clipping"]),
        (1, 150, ["noise floor"]),
        (0, 0, ["level"]),
    ],
)
def test_levels(gain, noise, faults):
    speech = talk("こんにちは")
    samples = np.clip(gain * speech + noise * hush(len(speech) / 16000), -1, 1)
    assert [found.check for found in judge_levels(samples) if found.verdict != "ok"] == faults


def test_advice_suits_the_machine():
    assert judge_speed(0.3, 0.1, Settings(), 2).verdict == "ok"
    assert judge_speed(0.9, 0.3, Settings(), 4).detail.endswith("set threads = 3")
    assert judge_speed(3.0, 0.9, Settings(), 4).detail.endswith('threads = 3 and preset = "board"')
    assert judge_speed(9.0, 2.5, Settings(whisper_model="tiny"), 1).verdict == "fail"


def test_the_command_finds_a_busy_port(tmp_path):
    write_wav(tmp_path / "a.wav", talk("こんにちは"))
    with socket.create_server(("127.0.0.1", 0)) as busy:
        endpoint = f"tcp://127.0.0.1:{busy.getsockname()[1]}"
        result = kowairo("doctor", "--input", tmp_path / "a.wav", "--endpoint", endpoint, "--json")
    verdicts = {f["check"]: f["verdict"] for f in map(json.loads, result.stdout.splitlines())}
    assert result.returncode == 1
    assert verdicts.items() >= {"level": "ok", "models": "ok", "port": "fail"}.items()
    assert "speed" in verdicts
