"""One adapter for each outside engine. The core reaches them through entry points."""
