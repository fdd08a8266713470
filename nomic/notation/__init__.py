"""Text to Plays and back, given a Vocabulary; and the cutting of a record into entries."""
