"""The Japanese monophone model of the Julius Dictation Kit, pinned."""

import shutil
from pathlib import Path

from kowairo.models.recipe import Download, Recipe

_FILE = "jnas-mono-16mix-gid.hmmdefs"
_KIT = "julius-speech/dictation-kit"
_COMMIT = "d49b55cbfed8794cb1334acc582a77cb715b6c03"  # later commits hold only a pointer to it


def _build(source: Path, target: Path) -> None:
    for file in (source / _FILE, *source.glob("LICENSE*")):
        shutil.copyfile(file, target / file.name)
    (target / "ORIGIN.txt").write_text(
        "From the Julius Dictation Kit, by Kawahara Lab. (Kyoto University) and Lee Lab. (Nagoya "
        f"Institute of Technology).\nIts licence: https://github.com/{_KIT}/blob/{_COMMIT}/"
        "LICENSE.txt\n"
    )


JNAS_MONO = Recipe(
    "Japanese monophones of the Julius Dictation Kit, for hmm and enroll (2 MB download)",
    (
        Download(
            f"https://raw.githubusercontent.com/{_KIT}/{_COMMIT}/model/phone_m/{_FILE}",
            "sha256:6990c6b6cbab541fea54097b1e60d4e14e324f87c8ce3b7dc4857a40cc05a5e8",
        ),
    ),
    _build,
    marker=_FILE,
)
