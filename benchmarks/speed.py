"""Every speed figure of docs/benchmarks.md, peers included. Run it on an idle machine."""

import cli_times
import footprint
import kernels
import latency
import throughput
from common import arguments

if __name__ == "__main__":
    corpora = arguments(__doc__).parse_args().corpora
    for part in (latency, throughput, kernels, footprint, cli_times):
        part.main(corpora)
