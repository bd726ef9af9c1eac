"""The decoder's attention, as Numba kernels.

Each token is worked out alone and always in the same order. Its result is therefore the same to
the last bit whichever other tokens share its pass, which a matrix product does not promise.
"""

import numpy as np
from numpy.typing import NDArray

from kowairo.interfaces import Samples
from kowairo.jit import inlined, kernel
from kowairo_plugins.whisper.weights import HEAD, MEMORY_STEP

_SCALE = np.float32(HEAD**-0.5)
_STEP = np.float32(MEMORY_STEP)


@kernel
def attend_to_text(
    qkv: Samples, cache: Samples, layer: int, parents: NDArray[np.intp], out: Samples
) -> None:
    """Let the last tokens of a tree attend to themselves and their ancestors.

    `qkv` has a row for each new token, and `parents` an entry for every token, which is -1 for
    the first. The new keys and values go into `cache`, shape (tokens, layers, 2 * width).
    """
    width, first = out.shape[1], len(parents) - len(qkv)
    line = np.empty(len(parents), np.intp)
    shares = np.empty(len(parents), np.float32)
    for row in range(len(qkv)):
        stored, given = cache[first + row, layer], qkv[row, width:]
        for n in range(2 * width):
            stored[n] = given[n]
        count, token = 0, first + row
        while token >= 0:
            line[count], count, token = token, count + 1, parents[token]
        for head in range(0, width, HEAD):
            query, result = qkv[row, head:], out[row, head:]
            for place in range(count):
                key, score = cache[line[place], layer, head:], np.float32(0)
                for n in range(HEAD):
                    score += query[n] * key[n]
                shares[place] = score * _SCALE
            _softmax(shares[:count])
            result[:HEAD] = 0
            for place in range(count):
                value, share = cache[line[place], layer, width + head :], shares[place]
                for n in range(HEAD):
                    result[n] += share * value[n]


@kernel
def attend_to_speech(
    queries: Samples,
    heard: NDArray[np.int16],
    offsets: Samples,
    following: Samples,
    alignment: Samples,
    out: Samples,
) -> None:
    """Let tokens attend to the frames of `heard`, whose rows are the keys and then the values.

    `offsets` is added to the frames' scores. Each head's attention is added to `alignment`,
    shape (tokens, frames), with its weight in `following`.
    """
    width, frames = out.shape[1], len(offsets)
    shares = np.empty(frames, np.float32)
    for head in range(0, width, HEAD):  # A head's keys and values stay in the cache for all rows.
        for row in range(len(queries)):
            for frame in range(frames):
                shares[frame] = offsets[frame]
            _add_scores(queries[row, head:], heard[head:], shares)
            _softmax(shares)
            weight = following[head // HEAD]
            if weight:
                for frame in range(frames):
                    alignment[row, frame] += weight * shares[frame]
            _weigh(shares, heard[width + head :], out[row, head:])


# These two take four of a head's dimensions at a time, which saves most reads of `shares`.
@inlined
def _add_scores(query: Samples, keys: NDArray[np.int16], shares: Samples) -> None:
    for n in range(0, HEAD, 4):
        p, q, r, s = query[n], query[n + 1], query[n + 2], query[n + 3]
        for at in range(len(shares)):
            score = p * keys[n, at] + q * keys[n + 1, at] + r * keys[n + 2, at]
            shares[at] += (score + s * keys[n + 3, at]) * (_SCALE * _STEP)


@inlined
def _weigh(shares: Samples, values: NDArray[np.int16], out: Samples) -> None:
    for n in range(0, HEAD, 4):
        p = q = r = s = np.float32(0)
        for at in range(len(shares)):
            p += shares[at] * values[n, at]
            q += shares[at] * values[n + 1, at]
            r += shares[at] * values[n + 2, at]
            s += shares[at] * values[n + 3, at]
        out[n], out[n + 1], out[n + 2], out[n + 3] = p * _STEP, q * _STEP, r * _STEP, s * _STEP


@inlined
def _softmax(scores: Samples) -> None:
    """Turn `scores` into shares in place.

    The exponential is the 64th power of a short series. Unlike the library's, it is vectorised.
    """
    top, total, one = scores[0], np.float32(0), np.float32(1)
    for score in scores:
        top = max(top, score)
    for n in range(len(scores)):
        x = max(scores[n] - top, np.float32(-40)) / np.float32(64)
        odds = one + x * (
            one + x * (one / np.float32(2) + x * (one + x / np.float32(4)) / np.float32(6))
        )
        for _ in range(6):
            odds *= odds
        scores[n] = odds
        total += odds
    for n in range(len(scores)):
        scores[n] /= total
