"""Section 0: proposals, votes and Kudos. It needs rules and a roll of members, but no game."""
