"""Playing a recording to the keyword spotter, as the daemon does."""

from kowairo.audio.keyword_windows import KeywordWindow
from kowairo.audio.utterances import Cutter, Window
from kowairo.commands.keyword_history import KeywordHistory, Spotted
from kowairo.commands.keywords import KeywordSpotter
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples
from kowairo.training.turns.scenes import detector, judged_frames


def looks(samples: Samples) -> list[tuple[float, KeywordWindow]]:
    """Each window of a stream that is due for a look, with the second at which it ends."""
    cutter = Cutter(detector(), Settings(keywords="any list"))
    windows = [
        cut.audio for cut in cutter.push(samples) + cutter.finish() if isinstance(cut, Window)
    ]
    return [(audio.end, KeywordWindow(audio.samples, not audio.fragment)) for audio in windows]


def speech_s(samples: Samples) -> float:
    """How many seconds of a stream the gate takes for speech."""
    return sum(activity.holds for _, activity in judged_frames(samples)) * FRAME / RATE


def keywords_in(samples: Samples, spotter: KeywordSpotter) -> list[tuple[float, Spotted]]:
    """Each keyword that a stream gives, with the second at which it could be told."""
    history = KeywordHistory()
    return [
        (end_s, word)
        for end_s, window in looks(samples)
        for word in history.new(spotter.spot(window), end_s, len(window.samples) / RATE)
    ]
