import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from kowairo_plugins.whisper.batching import Batcher
from kowairo_plugins.whisper.beam import decode
from kowairo_plugins.whisper.rescoring import EncodedSpeech
from support.speech import say


@pytest.mark.parametrize("at_once", [1, 3])
def test_every_caller_gets_its_own_answer(at_once):
    batcher = Batcher(lambda numbers: [2 * n for n in numbers], at_once)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(batcher, range(500))) == list(range(0, 1000, 2))


def test_calls_that_arrive_meanwhile_are_served_together_and_share_a_failure():
    batches, serving, go_on = [], threading.Event(), threading.Event()

    def serve(requests):
        batches.append(sorted(requests))
        serving.set()
        go_on.wait()
        return [1 / n for n in requests]

    batcher = Batcher(serve)
    with ThreadPoolExecutor(3) as pool:
        first = pool.submit(batcher, 1)
        serving.wait()
        later = [pool.submit(batcher, n) for n in (0, 2)]
        while len(batcher._waiting) < 2:
            go_on.wait(0.001)
        go_on.set()
    assert (first.result(), batches) == (1, [[1], [0, 2]])
    assert all(isinstance(one.exception(), ZeroDivisionError) for one in later)
    assert batcher(4) == 0.25


def test_utterances_that_share_passes_get_the_results_that_they_get_alone(whisper, monkeypatch):
    texts = ["今日は天気がいいですね", "右に曲がってください", "駅はどこですか"]
    trees = [EncodedSpeech(whisper.model, say(text)).tree("ja") for text in texts]
    alone = [decode(tree, 30) for tree in trees]
    sizes = []

    def serve(batch):
        sizes.append(len(batch))
        return whisper.model.layers.run(batch)

    monkeypatch.setattr(whisper.model, "decode", Batcher(serve))
    with ThreadPoolExecutor(3) as pool:
        together = list(pool.map(lambda tree: decode(tree, 30), trees))
    assert max(sizes) > 1
    for one, other in zip(alone, together, strict=True):
        assert one.tokens == other.tokens
        np.testing.assert_array_equal(one.scores, other.scores)
        np.testing.assert_array_equal(one.alignment, other.alignment)
