"""Telling which command was said: list files, templates, the matcher, names and keywords."""
