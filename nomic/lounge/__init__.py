"""A Lounge: a folder with `lounge.mn` and its games, and what keeps them in step."""
