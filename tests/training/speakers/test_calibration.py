import numpy as np
import pytest

from kowairo.speakers.enrolment_prints import EnrolmentClip
from kowairo.speakers.naming import NAMING_ODDS
from kowairo.speakers.prints import VoicePrint
from kowairo.training.speakers.calibration import Trials, fitted

SIZE, PEOPLE, CLIPS = 128, 20, 10


def trials(seed, hum, count=8):
    """Each print is a person's direction, an error, and a hum that everyone shares."""
    random = np.random.default_rng(seed)
    rows = np.repeat(random.normal(size=(PEOPLE, SIZE)), CLIPS, axis=0)
    rows += random.normal(size=rows.shape) + hum * random.normal(size=SIZE)
    prints = [VoicePrint.of(row, 2.5, float(hum > 0)) for row in rows]
    clips = [EnrolmentClip(one, ()) for one in prints]
    return Trials.of(clips, prints, np.repeat(np.arange(PEOPLE), CLIPS).astype(str), count)


def test_a_shared_noise_names_no_more_strangers_than_quiet_does():
    calibration = fitted(trials(0, 0, 1), [], trials(0, 0), [trials(1, 0.7)])
    assert calibration[:3] == pytest.approx((0.5, 0, 0.07), abs=0.03)
    quiet, noisy = trials(2, 0), trials(3, 0.7)
    for unseen in (quiet, noisy):
        named = unseen.odds(calibration) > NAMING_ODDS
        assert named[unseen.strangers].mean() < 0.01 < 0.5 < named[unseen.own].mean()
    assert (noisy.odds(calibration._replace(shared=0))[noisy.strangers] > NAMING_ODDS).mean() > 0.02


def test_no_clip_is_compared_with_itself():
    found = trials(0, 0, 1)
    assert found.cosines[found.own].max() < 0.99 < found.cosines.max()
