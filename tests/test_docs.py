"""The examples in the docs run, and the docs name what exists."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from kowairo.audio.wav import write_wav
from kowairo.cli import kowairo as root_command
from kowairo.config import Settings, load_settings
from kowairo.events import DEFAULT_ENDPOINT, TYPES
from support.daemon import Daemon, outcomes
from support.speech import kowairo, talk

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")])


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())


def test_the_python_examples(tmp_path):
    write_wav(tmp_path / "speech.wav", talk("こんにちは"))
    analysis, *listeners, control = blocks("docs/api.md", "python")
    with Daemon() as daemon:

        def start(example):
            command = [sys.executable, "-uc", example.replace(DEFAULT_ENDPOINT, daemon.endpoint)]
            return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=tmp_path)

        running = [start(example) for example in listeners + blocks("docs/events.md", "python")]
        try:
            assert "こんにちは" in start(analysis).communicate()[0]
            daemon.ready().say("こんにちは")
            assert all("こんにちは" in process.stdout.readline() for process in running)
            assert "'utterances': 1" in start(control).communicate()[0]
        finally:
            for process in running:
                process.kill()


def test_the_plugin_example_installs_and_runs(tmp_path):
    source, target = tmp_path / "source", tmp_path / "installed"
    source.mkdir()
    (source / "stopwatch.py").write_text(*blocks("docs/plugins.md", "python"))
    (source / "pyproject.toml").write_text(*blocks("docs/plugins.md", "toml"))
    install = ["install", "--quiet", "--no-build-isolation", "--target", target, source]
    subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    write_wav(tmp_path / "a.wav", talk("こんにちは"))
    env = {**os.environ, "PYTHONPATH": str(target)}
    result = kowairo("analyze", tmp_path / "a.wav", "--recognizer", "stopwatch", "--json", env=env)
    assert outcomes([json.loads(line) for line in result.stdout.splitlines()]) == ["1秒"]


def test_the_configuration_example(tmp_path):
    (tmp_path / "a.toml").write_text(*blocks("docs/configuration.md", "toml"))
    assert load_settings(tmp_path / "a.toml").silence_ms == 400


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_command_line_parses(page):
    text = "\n".join(blocks(page, "(?:sh|console)")).replace("\\\n", " ")
    for line in re.findall(r"(?m)^(?:\$ )?(?:\S*/)?kowairo (.*?)(?: [>|] .*)?$", text):
        words, command = shlex.split(line, comments=True), root_command
        while isinstance(command, click.Group) and words and not words[0].startswith("-"):
            command = command.get_command(click.Context(command), words.pop(0))
            assert command, line
        context = click.Context(command)
        _, left_over, _ = command.make_parser(context).parse_args(words)
        assert not left_over, line


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_every_setting_and_event_field_is_documented():
    settings, events = ((ROOT / f"docs/{p}.md").read_text() for p in ("configuration", "events"))
    assert not [name for name in Settings.__struct_fields__ if f"`{name}`" not in settings]
    names = {name for kind in TYPES.values() for name in (kind.type, *kind.__dataclass_fields__)}
    assert not [name for name in names if f"`{name}`" not in events]
