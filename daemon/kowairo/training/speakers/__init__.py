"""The experiments of the two-level adaptation paper, and training the voice prints."""
