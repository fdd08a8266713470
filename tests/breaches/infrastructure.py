"""Records of Infrastructure whose last line breaks a clause that no conformance case does."""

TEAM = "@variants infrastructure | @players Rushton (D04), Garden (WX04, Precious), Cryer (IJ12)"
HIGHWAY = f"{TEAM} | @set route reached D04 right 16"
# Cryer has joined at IJ04 from below, and has come round to it again from above, over the edge of the grid.
AGAIN = f"{HIGHWAY} | @set route joined IJ12 up 8 | @set route unfinished IJ12 down 10"

BREACHES = [
    ("IN2/resign", f"{TEAM} | @resign Rushton | @resign Rushton"),
    ("IN4/still", f"{TEAM} | Rushton : D04 up D04 dragon04"),
    ("IN5/digits", f"{TEAM} | Rushton : D04 up D01 1801"),
    ("IN8/entered", f"{HIGHWAY} | Garden : WX04 left UV04 violin04"),
    ("IN8/twice", f"{AGAIN} | Cryer : IJ02 down IJ04 ink04"),
    ("IN9", f"{TEAM} | @ends 2015-08-17T12:00Z | @posted 2015-08-17T12:01Z | Rushton : D04 up D01 dragon01"),
    ("IN16/allow", f"{TEAM} | @allow | Rushton : D04 right YZ04 yak04"),
]
