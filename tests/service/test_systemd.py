"""The units, and the daemon as they run it."""

import os
import re
import shutil
import socket
import subprocess
import tempfile
from pathlib import Path

import pytest

from kowairo import paths
from kowairo.config import Settings, load_settings
from support.daemon import THIRD_PARTY, Daemon, need
from support.speech import hush, kowairo

UNITS = Path(__file__).parents[2] / "systemd"


def analyze(*arguments, **options):
    need(shutil.which("systemd-analyze"), "systemd-analyze")
    command = ["systemd-analyze", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, **options)


@pytest.mark.parametrize(("scope", "folder"), [("--system", UNITS), ("--user", UNITS / "user")])
def test_the_units_verify(scope, folder, tmp_path):
    env = {**os.environ, "XDG_RUNTIME_DIR": str(tmp_path)}
    result = analyze(scope, "verify", folder / "kowairo@.service", env=env)
    assert result.returncode == 0
    assert "kowairo" not in result.stdout + result.stderr


def test_the_system_unit_is_hardened():
    report = analyze("security", "--offline=true", UNITS / "kowairo@.service").stdout
    assert float(re.search(r"exposure level for \S+: ([\d.]+)", report)[1]) <= 3.0


def test_every_line_of_the_annotated_configuration_works(tmp_path):
    assert load_settings(UNITS / "kowairo.toml") == Settings()
    (tmp_path / "all.toml").write_text(
        re.sub(r"(?m)^# (\w+ = )", r"\1", (UNITS / "kowairo.toml").read_text())
    )
    assert load_settings(tmp_path / "all.toml").device == "ReSpeaker"


def test_ready_means_warm_and_the_watchdog_stops_with_the_pipeline(tmp_path):
    plugins = shutil.copytree(THIRD_PARTY["PYTHONPATH"], tmp_path / "plugins")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(f"\0kowairo-{os.getpid()}")
        manager.settimeout(60)

        def until(prefix):
            messages = [manager.recv(4096).decode()]
            while not messages[-1].startswith(prefix):
                messages.append(manager.recv(4096).decode())
            return messages

        env = {"NOTIFY_SOCKET": f"@kowairo-{os.getpid()}", "PYTHONPATH": str(plugins)}
        with Daemon("--recognizer", "moody", "--input", "livepipe", env=env) as daemon:
            daemon.play(hush(0.1))
            assert "STATUS=listening" in until("READY=1")
            until("WATCHDOG=1")
            (plugins / "thirdparty.py").write_text("raise ImportError('gone')")
            daemon.worker("recognizer").kill()
            until("STATUS=recovering")
            for _ in range(4):
                daemon.wait("status", state="recovering")
            daemon.process.terminate()
            assert "WATCHDOG=1" not in until("STOPPING=1")


def test_it_runs_unprivileged_and_offline_with_nowhere_to_cache():
    need(os.geteuid() == 0 and not subprocess.run(["unshare", "-n", "true"]).returncode, "root")
    # The one capability lets it read a checkout in root's home. It can write only its sockets.
    read = "+dac_read_search"
    prefix = ["unshare", "-n", "setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    prefix += [f"--inh-caps={read}", f"--ambient-caps={read}", "env", "-u", "NUMBA_CACHE_DIR"]
    with tempfile.TemporaryDirectory() as folder:
        runtime = Path(folder, "kowairo")
        runtime.mkdir()
        os.chown(runtime, 65534, 65534)
        env = {"RUNTIME_DIRECTORY": str(runtime), "STATE_DIRECTORY": str(paths.data_dir())}
        env.update(HOME="/", XDG_DATA_HOME="/nonexistent", XDG_CACHE_HOME="/nonexistent")
        with Daemon(env=env, endpoint=f"ipc://{runtime}/events", prefix=prefix) as daemon:
            daemon.ready().say("止まって")
            assert daemon.finish() == ["止まって"]


def test_prepare_takes_models_from_a_folder(tmp_path):
    env = {**os.environ, "XDG_DATA_HOME": str(tmp_path), "KOWAIRO_OFFLINE": "true"}
    assert "models pull whisper-base" in kowairo("models", "prepare", env=env).stderr
    assert (
        kowairo("models", "prepare", "--from", paths.data_dir() / "models", env=env).returncode == 0
    )
    assert re.search("whisper-base +installed", kowairo("models", env=env).stdout)
