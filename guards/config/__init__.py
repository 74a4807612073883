"""The recipe files, a layer's policy, rule patterns, and where the layers are."""
