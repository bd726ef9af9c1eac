"""The control socket of a running daemon."""

import json
import random
import signal
import threading
from pathlib import Path

import msgpack
import numpy as np
import pytest
import zmq

from kowairo.errors import KowairoError
from support.daemon import Daemon, outcomes
from support.speech import hush, kowairo, say, trimmed


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    file = tmp_path_factory.mktemp("settings") / "kowairo.toml"
    file.write_text("")
    return file


@pytest.fixture(scope="module")
def daemon(config):
    with Daemon("--config", config) as daemon:
        yield daemon.ready()
        daemon.finish()


def consumed(daemon):
    """Fill the pipe with silence, so that the daemon has read all that came before."""
    daemon.play(hush(4))


def connect(daemon, kind):
    client = zmq.Context.instance().socket(kind)
    client.linger = 0
    client.connect(daemon.ctl("status")["control"])
    return client


def test_the_robot_does_not_hear_itself(daemon):
    before = daemon.ctl("mute")
    assert before["state"] == "muted"
    daemon.say("私はロボットです")
    consumed(daemon)
    daemon.ctl("unmute")
    daemon.wait("status", state="muted")
    daemon.ready().say("こんにちは")
    heard = daemon.wait("recognition.final")
    assert heard["utterance"] == before["counters"]["utterances"] + 1
    assert "こんにちは" in heard["text"]


def test_a_mute_runs_out_and_a_reply_that_overlaps_it_is_trimmed(daemon):
    reply = say("すみませんが会議室まで案内してもらえますか")
    daemon.ctl("mute", seconds=1)
    daemon.play(reply[:16000])
    daemon.wait("status", state="muted")
    daemon.ready().play(reply[16000:])
    consumed(daemon)
    text = daemon.wait("recognition.final")["text"]
    assert "案内して" in text
    assert "すみません" not in text


def test_speech_that_a_mute_cuts_off_is_not_obeyed(daemon):
    daemon.play(say("そこで止まらないでください")[:16000])
    daemon.wait("speech.start")
    daemon.ctl("mute", seconds=0.5)
    consumed(daemon)
    daemon.wait("utterance.dropped", reason="muted")
    daemon.ready()


def test_the_robot_s_lease_never_ends_an_operator_s_mute(daemon):
    assert daemon.ctl("speaking", seconds=60, text="こんにちは")["state"] == "muted"
    daemon.ctl("unmute")
    daemon.ctl("mute")
    daemon.ctl("speaking", seconds=0)
    daemon.outlast_echo()
    assert daemon.ctl("status")["state"] == "muted"
    daemon.ctl("unmute")
    daemon.ready()


def test_a_mute_makes_no_command_of_half_a_sentence_but_a_prompt_reply_counts(daemon):
    def heard(under_mute, afterwards):
        daemon.ctl("mute")
        daemon.play(np.concatenate([hush(3), under_mute]))
        daemon.caught_up()
        daemon.ctl("unmute")
        daemon.outlast_echo()
        daemon.play(np.concatenate([afterwards, hush(2)]))
        return daemon.wait("recognition.final")

    daemon.ctl("phrases", lines=["右に曲がって"])
    subject, verb = trimmed(say("電車が")), trimmed(say("右に曲がって"))
    cut, reply = heard(subject, verb), heard(np.concatenate([subject, hush(0.35)]), verb)
    assert "曲がって" in cut["text"]
    assert (cut["phrase"], reply["phrase"]) == (None, "右に曲がって")
    daemon.ctl("phrases")


def test_intents_can_be_sent_and_their_slots_arrive(daemon, tmp_path):
    (tmp_path / "intents.yaml").write_text(
        "language: ja\nintents:\n  GoTo:\n    data:\n      - sentences: ['{floor}階に行って']\n"
        "lists:\n  floor:\n    range: {from: 1, to: 9}\n"
    )
    assert not kowairo(
        "ctl", "intents", tmp_path / "intents.yaml", "--endpoint", daemon.endpoint
    ).stderr
    daemon.say("5階に行って")
    final = daemon.wait("utterance.final", intent="GoTo")
    assert (final["slots"], final["phrase"]) == ({"floor": 5}, None)
    assert 0.5 < final["command_confidence"] <= 1
    daemon.ctl("intents")


def test_phrases_and_speaker_through_the_command(daemon, tmp_path):
    def ctl(*arguments):
        return kowairo("ctl", *arguments, "--endpoint", daemon.endpoint)

    (tmp_path / "phrases.txt").write_text("止まって\n進んで\n")
    assert ctl("phrases", tmp_path / "phrases.txt").returncode == 0
    refused = ctl("speaker", "nobody")
    assert refused.returncode == 1
    assert "nobody" in refused.stderr
    daemon.say("止まって")
    assert daemon.wait("recognition.final")["phrase"] == "止まって"
    assert json.loads(ctl("phrases", "--json").stdout)["state"] == "listening"
    daemon.say("止まって")
    assert daemon.wait("recognition.final")["phrase"] is None


def test_only_the_user_and_group_can_open_it(daemon):
    socket = Path(daemon.ctl("status")["control"].removeprefix("ipc://"))
    assert socket.stat().st_mode & 0o777 == 0o660
    assert socket.parent.stat().st_mode & 0o777 == 0o750


@pytest.mark.parametrize(
    ("request_", "error"),
    [
        (b"status", "malformed"),
        (msgpack.packb({"command": "explode"}), "explode"),
        (msgpack.packb({"command": "mute", "seconds": float("nan")}), "seconds"),
        (msgpack.packb({"command": "mute", "second": 3}), "second"),
        (b"\x81\xa1a" + b"\x91" * 100_000, "malformed"),
        (bytes(2_000_000), "larger than"),
    ],
    ids=range(6),
)
def test_a_bad_request_is_refused_clearly(daemon, request_, error):
    with connect(daemon, zmq.REQ) as client:
        client.send(request_)
        assert client.poll(5000)
        reply = msgpack.unpackb(client.recv())
    assert not reply["ok"]
    assert error in reply["error"]


def test_a_flood_and_a_stuck_subscriber_stop_nothing(daemon):
    def flood():
        for number in range(3000):
            junk = random.Random(number).randbytes(40)
            client.send_multipart(
                [b"", msgpack.packb({"command": "status"}) if number % 2 else junk]
            )

    with connect(daemon, zmq.DEALER) as client, zmq.Context.instance().socket(zmq.SUB) as stuck:
        stuck.rcvhwm = 1
        stuck.subscribe(b"")
        stuck.connect(daemon.endpoint)
        thread = threading.Thread(target=flood)
        thread.start()
        daemon.say("ありがとう")
        assert "ありがとう" in daemon.wait("recognition.final")["text"]
        assert daemon.ctl("status")["state"] == "listening"
        thread.join()


def test_a_bad_reload_keeps_the_old_settings_and_a_good_one_takes_effect(daemon, config):
    for text in ("language = ", "model = 'missing.npz'", "source = 'other'"):
        config.write_text(text)
        with pytest.raises(KowairoError):
            daemon.ctl("reload", timeout=60)
    daemon.say("はい")
    assert daemon.wait("recognition.final")["language"] == "ja"

    config.write_text("language = 'en'\nbarge_in = true")
    daemon.process.send_signal(signal.SIGHUP)
    while "reloaded" not in daemon.log():
        daemon.wait("status")
    daemon.ctl("mute")
    daemon.say("Stop", language="en")
    heard = daemon.wait("recognition.final")
    assert (heard["language"], heard["reading"], heard["during_playback"]) == ("en", None, True)
    daemon.wait("utterance.final")
    assert outcomes(daemon.events)[-1].lower() == "stop"
