"""One utterance in, its results out: the same code for run, analyze, train and evaluate."""
