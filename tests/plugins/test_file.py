import struct

from kowairo.config import Settings
from kowairo.interfaces import RATE
from kowairo_plugins.file import AudioFile


def chunk(name, data):
    return name + struct.pack("<I", len(data)) + data


def test_a_title_that_is_not_utf8_does_not_matter(tmp_path):
    form = chunk(b"fmt ", struct.pack("<HHIIHH", 1, 1, RATE, 2 * RATE, 2, 16))
    tags = chunk(b"LIST", b"INFO" + chunk(b"INAM", "録音\0\0".encode("cp932")))
    file = tmp_path / "titled.wav"
    file.write_bytes(chunk(b"RIFF", b"WAVE" + form + tags + chunk(b"data", bytes(2 * RATE))))
    blocks = AudioFile(Settings(input=str(file))).blocks()
    assert sum(len(block.samples) for block in blocks) == RATE
