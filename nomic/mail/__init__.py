"""Make a record from the emails in which a game was played."""
