"""The names of the contours, their groups, and the ways to normalise a group.

A model's description names these, so this module imports no compiled code.
"""

from collections.abc import Mapping
from typing import Literal

STATIC = ("energy", "zcr", "voicing", "pitch", *(f"mfcc{n}" for n in range(1, 13)))
NAMES = (*STATIC, *(f"delta_{name}" for name in STATIC))
"""The columns of `contours.contours`."""

GROUPS: dict[str, list[int]] = {
    group: [column for column, name in enumerate(NAMES) if group in name]
    for group in ("energy", "zcr", "voicing", "pitch", "mfcc")
}
"""The paper's five feature groups: the columns of each, deltas included."""

Method = Literal["none", "subtraction", "division"]
METHODS: tuple[Method, ...] = ("none", "subtraction", "division")
Combination = Mapping[str, Method]
"""A method for each feature group. A group that is left out is not normalised."""

PAPER_BEST: Combination = {"energy": "subtraction", "voicing": "division"}
"""The best combination of Suzuki et al., table III."""
