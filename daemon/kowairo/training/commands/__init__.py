"""Fitting the weights by which a command that was not transcribed exactly is accepted."""
