"""Fitting the numbers that the Whisper recogniser ships with."""
