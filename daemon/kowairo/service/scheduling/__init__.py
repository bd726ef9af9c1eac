"""Which stage runs next on which worker, what is shed, and the order of events."""
