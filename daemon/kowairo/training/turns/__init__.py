"""Fitting what judges the end of a turn, and the thresholds for keywords."""
