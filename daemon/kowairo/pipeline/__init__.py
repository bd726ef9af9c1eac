"""The stages and their order: the same for run, analyze, train, evaluate, doctor and the API."""
