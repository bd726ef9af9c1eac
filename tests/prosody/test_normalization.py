import numpy as np

from kowairo.prosody.groups import GROUPS, NAMES, PAPER_BEST
from kowairo.prosody.normalization import align, normalize, warp


def test_figure_2_of_the_paper():
    c = {1: [1], 2: [2, 3, 4], 3: [4], 4: [4, 5]}
    path = np.array([(x - 1, i - 1) for x, frames in c.items() for i in frames])
    reference = np.array([[1], [10], [100], [1000], [10000]], np.float32)
    assert warp(reference, path).ravel().tolist() == [1, 370, 1000, 5500]


def test_equations_2_to_4_and_the_zero_rule():
    spoken = np.full((2, 32), 6, np.float32)
    warped = np.array([[2] * 32, [0] * 32], np.float32)
    result = dict(zip(NAMES, normalize(spoken, warped, PAPER_BEST).T.tolist(), strict=True))
    assert result["energy"] == result["delta_energy"] == [4, 6]
    assert result["voicing"] == result["delta_voicing"] == [3, 6]
    assert result["pitch"] == result["zcr"] == result["mfcc1"] == [6, 6]


def test_the_groups_are_those_of_table_1():
    assert [len(columns) for columns in GROUPS.values()] == [2, 2, 2, 2, 24]


def test_alignment_looks_at_the_cepstra_alone():
    spoken = np.random.default_rng(0).normal(size=(20, 32)).astype(np.float32)
    reference = 1000 * spoken[::-1]
    reference[:, GROUPS["mfcc"]] = spoken[:, GROUPS["mfcc"]]
    assert align(spoken, reference).tolist() == [[n, n] for n in range(20)]
