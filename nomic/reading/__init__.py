"""Read Plays and directives in the words of one set of plugins."""
