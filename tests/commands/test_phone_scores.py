import itertools
import math

import numpy as np
import pytest

from kowairo.commands.phone_network import PHONES
from kowairo.commands.phone_scores import HeardPhones


def test_a_fit_is_the_sum_over_all_alignments():
    chances = np.full((5, len(PHONES)), 1e-12)
    chances[:, :3] = np.random.default_rng(0).dirichlet([1, 1, 1], 5)
    sums = {}
    for path in itertools.product(range(3), repeat=5):
        sound = "".join(PHONES[n] for n, _ in itertools.groupby(path) if n)
        sums[sound] = sums.get(sound, 0) + math.prod(chances[range(5), path])
    fits = HeardPhones(np.log(chances)).fits(list(sums))
    assert np.exp(fits) == pytest.approx(list(sums.values()), rel=1e-2)


def test_a_long_utterance_does_not_underflow():
    phones = HeardPhones(np.log(np.eye(len(PHONES))[[0, 6, 1] * 400] * 0.9 + 1e-4))
    right, wrong = phones.fits([phones.likeliest, "ki" * 400])
    assert phones.likeliest == "ka" * 400
    assert right > -200 and -10_000 < wrong < right
