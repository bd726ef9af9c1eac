"""The files that `analyze` writes besides its events."""

import logging
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from kowairo.display.saving import beside
from kowairo.errors import KowairoError, needs_extra
from kowairo.streams import Row

log = logging.getLogger(__name__)


class Exports:
    """Gathers the utterances, and writes every file once the analysis is over."""

    def __init__(
        self, paths: Mapping[str, Path], files: Sequence[str], started: Mapping[str, float]
    ) -> None:
        """`paths` is by option, and `started` has the Unix time at which a file began, if known."""
        self._writers = {path: _writer(option, files) for option, path in paths.items()}
        self._places = {file: place for place, file in enumerate(dict.fromkeys(files))}
        self._started = started
        self._rows: list[Row] = []

    def add(self, row: Row) -> None:
        if self._writers:
            self._rows.append({**row, "clock": self._clock(row)})

    def write(self, complete: bool, fail: Callable[[KowairoError], None]) -> None:
        """Write the files. Results that are not `complete` never replace an earlier file."""
        if not complete and all(row["dropped"] for row in self._rows):
            return
        # With a speaker on each channel, the channels were analysed one after another.
        self._rows.sort(key=lambda row: (self._places[row["file"]], row["start"]))
        for path, write in self._writers.items():
            target = path if complete else beside(path)
            try:
                write(target, self._rows)
            except KowairoError as error:
                fail(error)
            else:
                if target != path:
                    log.warning("%s is unchanged; the incomplete results are in %s", path, target)

    def _clock(self, row: Row) -> str:
        """The date and time of day if they are known, or else the time that a player shows."""
        if row["file"] in self._started:
            return f"{datetime.fromtimestamp(row['stamp']):%Y-%m-%d %H:%M:%S}"
        minutes, seconds = divmod(int(row["start"]), 60)
        return f"{minutes // 60:02}:{minutes % 60:02}:{seconds:02}"


def _writer(option: str, files: Sequence[str]) -> Callable[[Path, Sequence[Row]], None]:
    """The function that writes an option's file. Only the library that it needs is imported."""
    if option == "--csv":
        from kowairo.display.table import write_utterances

        return write_utterances
    if option == "--plot":
        with needs_extra("plot"):
            from kowairo.display.timeline import MOST_FILES, draw_timeline
        if len(set(files)) > MOST_FILES:
            raise KowairoError(f"--plot draws at most {MOST_FILES} files; use --csv for more")
        return partial(draw_timeline, files=files)
    if len(files) > 1:
        raise KowairoError(f"{option} describes one recording; run analyze once for each")
    if option == "--textgrid":
        from kowairo.display.textgrid import write_textgrid

        return partial(write_textgrid, recording=files[0])
    from kowairo.display.subtitles import write_subtitles

    return partial(write_subtitles, kind=option.removeprefix("--"))
