"""Engines that crash, hang or lag, and signals."""

import contextlib
import shutil
import signal

import numpy as np
import psutil
import pytest

from kowairo.emotion import storage
from kowairo.errors import KowairoError
from support.daemon import THIRD_PARTY, Daemon, outcomes
from support.speech import hush, say, talk


def shout():
    return np.clip(4 * talk("こんにちは"), -1, 1)


def moody(mood, *options):
    return Daemon("--recognizer", "moody", *options, env={**THIRD_PARTY, "MOOD": mood})


def test_killed_and_frozen_workers_lose_nothing():
    with Daemon() as daemon:
        daemon.ready()
        for role in ("recognizer", "emotion"):
            for number in (signal.SIGKILL, signal.SIGSTOP):
                daemon.worker(role).send_signal(number)
                daemon.say("止まって")
                daemon.wait("status", state="recovering")
                assert daemon.wait("emotion.final")["normalized"]
        daemon.finish()
        assert [final["reading"] for final in daemon.of("utterance.final")] == ["トマッテ"] * 4
        assert daemon.of("status")[-1]["counters"]["worker_restarts"] == 4


@pytest.mark.parametrize("mood", ["crash", "spin", "raise", "nonsense"])
def test_an_engine_s_fault_costs_one_utterance(mood):
    with moody(mood) as daemon:
        daemon.play(np.concatenate([talk("こんにちは") / 2, shout(), talk("こんにちは") / 2]))
        assert daemon.finish() == ["はい", "fault", "はい"]
        assert "secret" not in daemon.log()


def test_numpy_values_from_a_plugin_are_published_as_plain_ones():
    with moody("numpy") as daemon:
        daemon.play(shout())
        assert daemon.finish() == ["はい"]
        assert daemon.of("recognition.final")[0]["confidence"] == 0.5


@pytest.mark.parametrize(
    "victim", ["Scheduler.finished", "Scheduler.hear", "Reconfiguration.use_speaker"]
)
def test_a_bug_in_the_background_ends_the_daemon_instead_of_leaving_it_deaf(victim, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from kowairo.service.reconfiguration import Reconfiguration\n"
        "from kowairo.service.scheduling.scheduler import Scheduler\n"
        f"{victim} = lambda *arguments: 1 / 0\n"
    )
    env = {"PYTHONPATH": f"{THIRD_PARTY['PYTHONPATH']}:{tmp_path}"}
    with Daemon("--recognizer", "moody", "--preset", "vosk", env=env) as daemon:
        daemon.ready()
        if "speaker" in victim:
            with pytest.raises(KowairoError):
                daemon.ctl("speaker", timeout=0.2)
        else:
            with contextlib.suppress(BrokenPipeError):
                daemon.say("はい")
        assert daemon.process.wait(30) == 1
        assert "ZeroDivisionError" in daemon.log()


def test_commands_go_on_without_the_emotion_worker_and_under_the_old_lists(tmp_path):
    phrases, model = tmp_path / "phrases.txt", tmp_path / "model.safetensors"
    phrases.write_text("止まって\n")
    shutil.copy(storage.locate("default"), model)
    with Daemon("--phrases", phrases, "--model", model) as daemon:
        daemon.ready()
        phrases.write_text('"止まって\n')
        with pytest.raises(KowairoError, match="line 1"):
            daemon.ctl("reload", timeout=120)
        daemon.worker("recognizer").kill()
        daemon.wait("status", state="recovering")
        daemon.ready()
        model.unlink()  # The emotion worker cannot come back without it.
        daemon.worker("emotion").kill()
        daemon.say("止まって")
        assert daemon.wait("recognition.final")["phrase"] == "止まって"
        emotion = daemon.wait("emotion.final")
        assert (emotion["label"], emotion["confidence"]) == ("uncertain", 0)
        assert daemon.wait("utterance.final")["mood"] is None
        assert daemon.ctl("status")["state"] == "recovering"


def test_live_overload_is_shed_and_said():
    with moody("slow", "--input", "livepipe") as daemon:
        daemon.play(hush(0.1))
        daemon.ready().play(np.tile(shout(), 20))
        daemon.wait("status", state="overloaded")
        daemon.wait("status", state="listening")
        results = outcomes(daemon.events)
    assert len(results) == 20
    assert {"overload", "はい"} <= set(results) <= {"overload", "too_old", "はい"}


@pytest.mark.parametrize("moment", ["loading", "frozen"])
def test_sigterm_ends_it_in_any_state(moment):
    with Daemon("--silence-ms", 500) as daemon:  # A pipe would wait for the frozen verdict.
        daemon.wait("status")
        if moment == "frozen":
            daemon.ready().worker("recognizer").suspend()
            daemon.play(np.concatenate([talk("はい"), say("会議室はどこですか")[:20000]]))
            daemon.wait("speech.start", utterance=2)
        children = psutil.Process(daemon.process.pid).children()
        daemon.process.terminate()
        assert daemon.process.wait(3) == 0
        daemon.collect(0.2)
        assert outcomes(daemon.events) == (["stopping"] * 2 if moment == "frozen" else [])
        assert not any(child.is_running() for child in children)
        assert "Traceback" not in daemon.log()


def test_not_even_sigkill_leaves_a_worker_behind():
    with moody("calm") as daemon:
        daemon.ready().worker("emotion").suspend()
        children = psutil.Process(daemon.process.pid).children()
        daemon.process.kill()
        _, left = psutil.wait_procs(children, timeout=3)
        assert len(children) == 2
        assert all(child.status() == psutil.STATUS_ZOMBIE for child in left)
