"""The figures of docs/model-card.md, one part at a time.

    python -m benchmarks.emotion CORPORA left-out|strangers|speech|folds|paper|search

The first run of a part measures its corpora, which the feature cache then keeps.
"""

import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from benchmarks.common import arguments
from benchmarks.emotion import folds, left_out, strangers

from kowairo.training.parallel import workers

PARTS = {
    "left-out": left_out.left_out,
    "strangers": strangers.strangers,
    "speech": strangers.speech,
    "folds": folds.default,
    "paper": folds.paper,
    "search": folds.timed_search,
}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--jobs", type=int, help="processes [one a core]")
    parser.add_argument("--recognize", action="store_true", help="in place of the given text")
    options = parser.parse_args()
    with workers(options.jobs):
        PARTS[options.part](options.corpora, options.recognize)
