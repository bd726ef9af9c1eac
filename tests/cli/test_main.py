import json
import socket
import subprocess
import sys

import pytest

from kowairo.cli import COMMANDS
from support.daemon import outcomes
from support.speech import KOWAIRO, kowairo

HEAVY = {"numpy", "numba", "sklearn", "onnxruntime", "ctranslate2", "rich", "matplotlib"}


def imported(code):
    """The top-level packages that `code` imports, beyond the standard library."""
    report = "print(*{name.split('.')[0] for name in set(sys.modules) - before})"
    program = f"import sys; before = set(sys.modules); {code}; {report}"
    names = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    return set(names) - sys.stdlib_module_names


def test_the_client_needs_only_pyzmq_and_msgpack():
    names = {name for name in imported("import kowairo.client") if "cython" not in name}
    assert names == {"kowairo", "zmq", "msgpack"}


def test_help_and_tail_load_no_engine():
    modules = ", ".join(f"kowairo.cli.{name}" for name in COMMANDS)
    assert not imported(f"import {modules}, kowairo.display.tail") & HEAVY


def test_the_daemon_s_parent_holds_no_model_code():
    assert imported("import kowairo.service.daemon") & HEAVY == {"numpy"}


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--config", "absent.toml"], "absent.toml"),
        (["run", "--input", "absent.wav"], "absent.wav"),
        (["run", "--lang", "en"], "--language"),
        (["run", "--input", "-", "--endpoint", "BUSY"], "in use"),
        (["run", "--input", "-", "--endpoint", "5570"], "no endpoint"),
        (["analyze", __file__, "--preset", "\x1b[2J"], "\\x1b[2j"),
        (["analyze", __file__, "--channel", "0", "--channel", "1"], "--channel takes one value"),
        (["run", "--model", "default", "--model", "paper"], "--model takes one value"),
        (["run", "--input", "-", "--channel", "each"], "only analyze"),
        (["tail", "--topic", "emotions"], "emotion.final"),
        (["ctl", "status", "--endpoint", "BUSY"], "no daemon"),
        (["models", "pull", "whisper"], "whisper-base"),
    ],
)
def test_a_mistake_is_one_line_that_names_it(arguments, cause):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        endpoint = f"tcp://127.0.0.1:{busy.getsockname()[1]}"
        result = kowairo(*(endpoint if word == "BUSY" else word for word in arguments))
    [line] = result.stderr.splitlines()
    assert result.returncode
    assert cause in line
    assert not result.stdout


@pytest.mark.parametrize(
    ("arguments", "extra"),
    [(["explain", "a.wav"], "plot"), (["train", "a.tsv", "-o", "a"], "train")],
)
def test_a_missing_extra_is_named(arguments, extra):
    hide = "import sys; sys.modules.update(dict.fromkeys(['matplotlib', 'sklearn', 'joblib']))"
    command = [sys.executable, "-c", f"{hide}; from kowairo.cli import main; main()", *arguments]
    assert f"[{extra}]" in subprocess.run(command, capture_output=True, text=True).stderr


def test_the_demo_is_heard():
    result = kowairo("demo", "--json")
    events = [json.loads(line) for line in result.stdout.splitlines()]
    heard, finals = outcomes(events), [e for e in events if e["type"] == "utterance.final"]
    assert result.returncode == 0
    assert "荷物" in heard[1]
    assert "会議室" in heard[1]  # The hesitation did not end the turn.
    assert [(final["intent"], final["slots"]) for final in finals if final["intent"]] == [
        ("Guide", {"floor": 5})
    ]
    assert [event["text"] for event in events if event["type"] == "keyword"] == ["止まって"]
    *japanese, english = (final["language"] for final in finals)
    assert (set(japanese), english) == ({"ja"}, "en")


def test_a_full_disk_is_one_line():
    with open("/dev/full", "w") as full:  # noqa: PTH123
        result = subprocess.run(
            [*KOWAIRO, "models"], stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert result.returncode == 1
    assert result.stderr.splitlines() == ["kowairo: [Errno 28] No space left on device"]
