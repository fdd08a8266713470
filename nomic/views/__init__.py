"""Sections and Verdicts as text, rich and JSON. Nothing here knows a rule or calls a hook."""
