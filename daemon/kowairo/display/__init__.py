"""Events for people: lines, the live view, tables and pictures."""
