"""The Variants and other games. Each is a plugin, reached through the `nomic.variants` entry points."""
