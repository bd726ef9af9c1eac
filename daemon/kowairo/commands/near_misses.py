"""What may have been said in place of a phrase, and how far the phrase leads that."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from kowairo.commands.phone_scores import ctc_scores, likeliest, one_change, other_endings
from kowairo.interfaces import Samples

if TYPE_CHECKING:
    from kowairo.hmm.spotter import Evidence

_PROFILE_SHARE = 0.07  # an HMM counts every frame as news, so it is far too sure
_CLOSEST = 4  # of the rivals of a kind, which the profile judges too
_WORST_FIT = -1e9  # of a text that has more states than the speech has frames


def leads(
    phrase: list[str],
    transcript: list[str],
    probabilities: Mapping[str, Samples],
    evidence: "Evidence | None",
) -> dict[str, float]:
    """The fields of `Signs` that need phone probabilities. The texts are `audible` phones."""
    free = likeliest(probabilities)
    slips, endings = one_change(phrase, free), other_endings(phrase)
    changes = slips + one_change(phrase, transcript) if evidence else slips
    texts = [phrase, free, transcript, *changes, *endings]
    fits = dict(zip(map(tuple, texts), ctc_scores(texts, probabilities).tolist(), strict=True))

    def lead(*rivals: list[str]) -> float:
        return fits[tuple(phrase)] - max(fits[tuple(rival)] for rival in rivals)

    found = {
        "phones": lead(free),
        "phones_lead": lead(transcript),
        "phones_worst": lead(phrase, *slips),
        "phones_ending": lead(*endings),
    }
    if evidence:
        # The two seldom make the same slip, so a rival counts only as far as both hear it.
        def heard(text: list[str]) -> float:
            return _PROFILE_SHARE * max(evidence.likelihood(text), _WORST_FIT)

        own = heard(phrase)
        for name, rivals in (("joint_worst", changes or [phrase]), ("joint_ending", endings)):
            closest = sorted(rivals, key=lead)[:_CLOSEST]
            found[name] = min(lead(rival) + own - heard(rival) for rival in closest)
    return found
