import subprocess
import sys

# Every other block is freed, so the C library cannot shorten the heap by itself.
PROGRAM = """
import psutil
from kowairo.service.heap import Heap

heap, resident = Heap(slack_mb={slack}), lambda: psutil.Process().memory_info().rss
blocks = [bytearray(b"x") * 60_000 for _ in range(1000)]
del blocks[::2]
before = resident()
heap.check()
print((before - resident()) / 1e6)
"""


def released_mb(slack):
    return float(subprocess.check_output([sys.executable, "-c", PROGRAM.format(slack=slack)]))


def test_holes_in_the_heap_are_handed_back_only_once_it_has_outgrown_its_slack():
    assert released_mb(slack=10) > 20
    assert released_mb(slack=200) < 1
