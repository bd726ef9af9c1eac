"""How much noise and echo lie over an utterance, whichever voice printer is in use."""

import numpy as np

from kowairo.interfaces import Samples
from kowairo.speakers.network import mel

_BANDS, _GROUP = slice(4, 84), 8  # These mel bands, up to about 5 kHz, are summed in such groups.
_QUANTILES = (0.15, 0.9)
_WIDEST_DB = 40.0  # A wider range tells no more, and would hide a noise in the other bands.
_DIN_DB, _QUIET_DB = 10.0, 25.0


def noise_share(samples: Samples) -> float:
    """From 0 in quiet to 1 in a din.

    Noise and echo both fill the gaps between sounds, so it is judged by the range from each
    band's quiet moments to its loud ones. That needs no silence around the speech.
    """
    power = mel(samples)[:, _BANDS]
    groups = power.reshape(len(power), -1, _GROUP).sum(2) + 1e-20
    quiet, loud = 10 * np.log10(np.quantile(groups, _QUANTILES, axis=0))
    return float(
        np.interp(np.minimum(loud - quiet, _WIDEST_DB).mean(), (_DIN_DB, _QUIET_DB), (1, 0))
    )
