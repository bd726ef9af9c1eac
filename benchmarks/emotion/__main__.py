"""The figures of docs/model-card.md, one part at a time.

    python -m benchmarks.emotion CORPORA folds|sentences|ablation|paper|strangers|speech|search

The first run of a part measures its corpora, which the feature cache then keeps.
"""

import os
from functools import partial

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.common import arguments
from benchmarks.emotion import folds, strangers

from kowairo.training.parallel import workers

PARTS = {
    "folds": folds.default,
    "sentences": folds.sentences,
    "ablation": folds.ablation,
    "paper": folds.paper,
    "search": folds.timed_search,
    "strangers": strangers.strangers,
    "speech": strangers.speech,
}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--jobs", type=int, help="processes [one a core]")
    parser.add_argument("--every", type=int, default=1, help="folds: recognise every nth clip")
    options = parser.parse_args()
    PARTS["folds"] = partial(folds.default, every=options.every)
    with workers(options.jobs):
        PARTS[options.part](options.corpora)
