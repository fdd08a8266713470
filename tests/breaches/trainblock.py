"""Trainblock records whose last line breaks one clause that no conformance case breaks."""

GAME = "@variants trainblock"

BREACHES = [
    ("TB10/resign", "@variants trainblock | A: Brimsdown | @resign B | @resign A"),
    ("TB1/set", f"{GAME} | @set A at Bank | @set B at Monument"),
    ("TB1/allow", f"{GAME} | A: Chesham | @allow | B: Chesham"),
    ("TB2", f"{GAME} | @mark Turnham Green interchange"),
    ("TB2/joined", f"{GAME} | @mark Southwark stop"),
    ("TB7/same", f"{GAME} | A: Chesham | B: Chesham"),
    ("TB7/either", f"{GAME} | @set B at Baker Street | A: Chesham"),
    ("TBM/listed", f"{GAME} | @players Rushton, Garden | A (Garden): Chesham"),
    ("TBM/consecutive", f"{GAME} | A: Chesham | @rule no-consecutive"),
]
