"""Corpora, training, evaluation and reports."""
