"""The estimator, its model file and the shipped models."""
