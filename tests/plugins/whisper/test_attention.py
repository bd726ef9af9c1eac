import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from kowairo_plugins.whisper.attention import attend_to_speech, attend_to_text
from kowairo_plugins.whisper.weights import HEAD, MEMORY_STEP

WIDTH = 2 * HEAD


def by_the_book(query, keys, values, offsets=0.0):
    """Each head's shares, and the heads' results side by side."""
    query, keys, values = (x.reshape(-1, 2, HEAD).astype(float) for x in (query, keys, values))
    odds = np.exp(np.einsum("hd,khd->hk", query[0], keys) / HEAD**0.5 + offsets)
    shares = odds / odds.sum(1, keepdims=True)
    return shares, np.einsum("hk,khd->hd", shares, values).ravel()


@given(st.integers(1, 150), st.floats(0.1, 8))
def test_attention_to_speech_follows_its_formula(frames, sharpness):
    random = np.random.default_rng(frames)
    queries = random.normal(0, sharpness, (3, WIDTH)).astype(np.float32)
    heard = random.integers(-300, 300, (2 * WIDTH, frames), np.int16)
    offsets = random.uniform(0, 5, frames).astype(np.float32)
    alignment, out = np.zeros((3, frames), np.float32), np.empty_like(queries)
    attend_to_speech(queries, heard, offsets, np.float32([0, 0.5]), alignment, out)
    for row, query in enumerate(queries):
        shares, result = by_the_book(query, *np.hsplit(heard.T * MEMORY_STEP, 2), offsets)
        np.testing.assert_allclose(out[row], result, atol=1e-3)
        np.testing.assert_allclose(alignment[row], shares[1] / 2, atol=1e-4)


@given(st.lists(st.integers(0, 99), max_size=12))
def test_a_token_attends_to_its_ancestors_alone(choices):
    parents = np.array([-1, *(choice % (n + 1) for n, choice in enumerate(choices))])
    qkv = np.random.default_rng(0).normal(size=(len(parents), 3 * WIDTH)).astype(np.float32)
    cache = np.full((len(parents), 2, 2 * WIDTH), np.nan, np.float32)
    out = np.empty((len(parents), WIDTH), np.float32)
    attend_to_text(qkv, cache, 1, parents, out)
    queries, keys, values = np.hsplit(qkv, 3)
    for token, query in enumerate(queries):
        line = [token]
        while line[-1]:
            line.append(parents[line[-1]])
        _, result = by_the_book(query, keys[line], values[line])
        np.testing.assert_allclose(out[token], result, atol=1e-4)
