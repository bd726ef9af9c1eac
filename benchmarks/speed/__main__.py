"""Every speed figure of docs/benchmarks.md, peers included. Run it on an idle machine."""

from benchmarks.common import arguments
from benchmarks.speed import cli_times, footprint, kernels, latency, throughput

if __name__ == "__main__":
    corpora = arguments(__doc__).parse_args().corpora
    for part in (latency, throughput, kernels, footprint, cli_times):
        part.main(corpora)
