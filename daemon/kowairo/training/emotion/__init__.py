"""Measuring features, and fitting emotion models to them."""
