"""Kowairo tells a robot what a person said and how they sounded."""
