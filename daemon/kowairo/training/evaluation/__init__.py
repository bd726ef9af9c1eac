"""Folds, metrics and the reports of `kowairo evaluate`."""
