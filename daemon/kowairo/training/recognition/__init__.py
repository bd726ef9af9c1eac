"""Measuring recognition, and the experiments of the two-level adaptation paper."""
