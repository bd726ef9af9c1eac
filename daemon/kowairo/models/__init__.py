"""The store of pretrained models: fetched once, checked, and installed whole or not at all."""
