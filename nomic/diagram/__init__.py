"""A Map as a diagram in Harry Beck's manner: how it is laid out, checked and stored. The views draw it."""
