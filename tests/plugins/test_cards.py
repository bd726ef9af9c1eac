"""The messages for a card that cannot be opened, on a copy of the kernel's files."""

import pytest

from kowairo_plugins.sounddevice.cards import obstacles

CARDS = """\
 0 [PCH            ]: HDA-Intel - HDA Intel PCH
                      HDA Intel PCH at 0xf7f10000 irq 33
 2 [ArrayUAC10     ]: USB-Audio - ReSpeaker 4 Mic Array (UAC1.0)
                      SEEED ReSpeaker 4 Mic Array (UAC1.0) at usb-0000:00:14.0-2, full speed
"""


def machine(root, status, command=""):
    for name, text in {
        "proc/asound/cards": CARDS,
        "proc/asound/card0/pcm0p/sub0/status": "state: RUNNING\nowner_pid   : 77\n",
        "proc/asound/card2/pcm0c/info": "card: 2\nname: USB Audio\nsubname: subdevice #0\n",
        "proc/asound/card2/pcm0c/sub0/status": status,
        "proc/77/cmdline": command,
        "dev/snd/pcmC2D0c": "",
    }.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.mark.parametrize(
    ("command", "holder"),
    [
        ("/usr/bin/pipewire\0", "pipewire; run kowairo as that server's user"),
        ("python\0-c\0run_module('kowairo_plugins.sounddevice.capture')", "another kowairo"),
        ("", "process 77"),
    ],
)
def test_a_busy_card_names_its_holder(tmp_path, command, holder):
    root = machine(tmp_path, "state: RUNNING\nowner_pid   : 77\n", command)
    [message] = obstacles("respeaker", root)
    assert f"(UAC1.0): USB Audio (hw:2,0)' is held by {holder}" in message
    assert obstacles("", root) == obstacles("hw:2", root) == [message]
    assert obstacles("Intel", root) == []


def test_a_free_card_is_an_obstacle_only_if_it_cannot_be_opened(tmp_path):
    assert obstacles("", machine(tmp_path, "closed\n")) == []
    (tmp_path / "dev/snd/pcmC2D0c").unlink()
    assert "group audio" in obstacles("", tmp_path)[0]
