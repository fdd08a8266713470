"""The one door to the disk: encodings, locks and atomic writes."""
