"""The figures of docs/model-card.md, one part at a time.

    python benchmarks/emotion.py CORPORA folds|sentences|ablation|paper|strangers|speech|search

The first run of a part measures its corpora, which the feature cache then keeps.
"""

import os
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import emotion_folds
import emotion_strangers
from common import arguments

from kowairo.training.parallel import workers

PARTS = {
    "folds": emotion_folds.default,
    "sentences": emotion_folds.sentences,
    "ablation": emotion_folds.ablation,
    "paper": emotion_folds.paper,
    "search": emotion_folds.timed_search,
    "strangers": emotion_strangers.strangers,
    "speech": emotion_strangers.speech,
}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--jobs", type=int, help="processes [one a core]")
    parser.add_argument("--every", type=int, default=1, help="folds: recognise every nth clip")
    options = parser.parse_args()
    PARTS["folds"] = partial(emotion_folds.default, every=options.every)
    with workers(options.jobs):
        PARTS[options.part](options.corpora)
