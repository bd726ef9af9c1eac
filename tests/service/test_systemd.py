"""The units, and the daemon as they run it."""

import configparser
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
import zmq

from kowairo import paths, sandbox
from kowairo.config import Settings, load_settings
from kowairo.errors import KowairoError
from kowairo.files import read_text
from kowairo.service.transport.sockets import bind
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
    assert "models pull whisper-small" in kowairo("models", "prepare", env=env).stderr
    assert (
        kowairo("models", "prepare", "--from", paths.data_dir() / "models", env=env).returncode == 0
    )
    assert re.search("whisper-small +installed", kowairo("models", env=env).stdout)


def test_reload_fails_on_a_bad_file(tmp_path):
    unit = configparser.ConfigParser(strict=False, interpolation=None)
    unit.read_string((UNITS / "user/kowairo@.service").read_text().replace("\\\n", " "))
    (config := tmp_path / "kowairo/mic.toml").parent.mkdir()
    config.write_text('recognizer = "moody"')
    with tempfile.TemporaryDirectory() as runtime:
        line = unit["Service"]["ExecReload"]
        for short, long in {"$$": "$", "%i": "mic", "%t": runtime, "%E": str(tmp_path)}.items():
            line = line.replace(short, long)
        (folder := Path(runtime, "kowairo/mic")).mkdir(parents=True)

        def reload(text):
            config.write_text(text)
            env = {**os.environ, "PATH": str(Path(sys.executable).parent)}
            return subprocess.run(shlex.split(line), env=env, capture_output=True, text=True)

        env = {**THIRD_PARTY, "RUNTIME_DIRECTORY": str(folder)}
        with Daemon("--config", config, env=env) as daemon:
            daemon.ready()
            assert reload('recognizer = "moody"\necho_ms = 100').returncode == 0
            assert reload("no settings").returncode == 1
            refused = reload('recognizer = "moody"\nphrases = "missing.txt"')
            assert refused.returncode == 1
            assert "missing.txt" in refused.stderr


def test_the_group_can_open_an_ipc_endpoint():
    mask = os.umask(0o027)  # as in the system unit
    with tempfile.TemporaryDirectory() as folder, zmq.Context.instance().socket(zmq.PUB) as server:
        try:
            bind(server, f"ipc://{folder}/events", "--endpoint")
        finally:
            os.umask(mask)
        assert Path(folder, "events").stat().st_mode & 0o067 == 0o060


MOUNTS = """\
90 89 0:40 / / ro,relatime - ext4 /dev/sda1 rw
91 90 0:41 /systemd/inaccessible/dir /home ro,nosuid - tmpfs tmpfs rw
92 90 0:40 /tmp/systemd-private-5e0-kowairo@mic.service-x/tmp /tmp rw - ext4 /dev/sda1 rw
93 90 0:40 /var/lib/kowairo /var/lib/kowairo rw,relatime - ext4 /dev/sda1 rw
"""


def test_errors_name_the_sandbox_and_the_remedy(tmp_path, monkeypatch):
    (tmp_path / "mounts").write_text(MOUNTS)
    monkeypatch.setattr(sandbox, "_MOUNTS", tmp_path / "mounts")
    monkeypatch.setenv("INVOCATION_ID", "1")
    with pytest.raises(KowairoError, match=r"hides /home \(ProtectHome=\); use a path"):
        read_text(Path("/home/nobody/phrases.txt"))
    with pytest.raises(KowairoError, match="PrivateTmp"):
        bind(None, "ipc:///tmp/events", "--endpoint")
    state = Path("/var/lib/kowairo")
    assert "ReadWritePaths=" in sandbox.obstacle(Path("/srv/recordings"), state)
    assert sandbox.obstacle(Path("/srv/phrases.txt")) is None
    assert sandbox.obstacle(state / "recordings", state) is None
    monkeypatch.delenv("INVOCATION_ID")
    assert sandbox.obstacle(Path("/home/nobody")) is None
