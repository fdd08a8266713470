"""Records whose last line breaks one clause of a Variant."""

from support import BALHAM, TWO

from breaches.vanilla import BOING, FREE, PACHISI, RUTTS, TEAMS

FLAGS = f"@variants capture-the-flag | {TEAMS} | @set Rushton home Oval | @set Garden home Morden | @set Rushton at Bank (NT)"
CARRYING = f"{FLAGS} | @set memory Carrier; Green; for good; Rushton"

# fmt: off
BREACHES = [
    ("2.2.2/terms", f"@variants chalk-farm-84 | {BALHAM} | @set Rushton carrying Spoon Clamp | @set Rushton lv 10 | Rushton : Edgware"),
    ("2.2.3/terms", f"@variants chalk-farm-84 | {TWO} | Rushton : [Home: Amersham, claiming Zone D Pass] Amersham"),
    ("2.2.5/terms", f"{BOING} | Rushton : Euston [Shunting Garden to Mornington Crescent, rebounding to Warren Street]"),
    ("2.4.4", f"{RUTTS} | Rushton : [Crash, Garden loses Green] Morden"),
    ("2.4.4", f"{RUTTS} | Rushton : [Crash, Drone loses Red] Morden"),
    ("2.4.4", f"{RUTTS} | Rushton : [Crash, Garden loses Compass Hat] Morden"),
    ("2.4.4/terms", f"{RUTTS} | Rushton : [Crash] Pass"),
    ("2.4.4/terms", f"{RUTTS} | @set wild Morden | Rushton : [Crash] [Wild] Morden"),
    ("2.4.6", f"{RUTTS} | Rushton : Pass [1-station Driveback on NT, Garden loses Red]"),
    ("2.4.6/terms", f"{RUTTS} | Rushton : Pass [1-station Driveback on NT, Garden to Oval]"),
    ("2.6.1", f"{TEAMS} | @resign Garden | @resign Trellis | @agreed | @join Lyttleton (Red)"),
    ("2.6.1", f"{TEAMS} | @agreed | Rushton : [Home: Oval] Oval | @join Lyttleton (Red)"),
    ("2.6.1/terms", f"@variants team-play | @agreed | {TWO}"),
    ("2.6.3", f"{TEAMS} | @set Drone team Red"),
    ("2.6.4/rent", f"{TEAMS} | @set Cryer home Oval | @set Rushton at Bank (NT) | @set Rushton tokens 1 Go | Rushton : [Rent to Cryer] Pass"),
    ("2.7.2", f"@variants tournament-play | {TWO} | @join Cryer"),
    ("2.9.1/food", f"@variants mornington-croissant | {TWO} | Rushton : [Home: Oval] Oval"),
    ("2.9.1/station", f"@variants mornington-croissant | {TWO} | Rushton : [Home: Rhubarb Crumble] Rhubarb Crumble"),
    ("2.9.1/several", f"@variants mornington-croissant | {TWO} | Rushton : [Home: Hounslow Trifle] Hounslow Trifle (PD)"),
    ("2.10.1", f"{PACHISI} | Rushton : [Home] Morden"),
    ("2.10.1/entering", f"{PACHISI} | @set wild Bank | Rushton-2 : [Wild] Bank (NT)"),
    ("2.10.2", f"{PACHISI} | @set Rushton-2 finished | Rushton-2 : [Home] Morden"),
    ("2.10.2", f"{PACHISI} | @set mc open | @set stack Oval Re | @set stack MC Re | Rushton-1 : Pass [Striling to MC]"),
    ("2.10.7", f"{PACHISI} | @set Garden home Oval"),
    ("2.12.1/posted", f"{FREE} | Rushton : Pass | @force Garden"),
    ("2.12.2", f"{FREE} | @by Garden | Rushton : Pass"),
    ("2.12.2/timeouts", f"{FREE} | Rushton : Timeout"),
    ("2.13.1", f"@variants solipsism | {TWO} | @set shared at Oval | Rushton : Pass [Claiming Drone Stick]"),
    ("2.13.1", f"@variants solipsism | {TWO} | @set shared at Oval | Rushton : Pass [Giving 1 Red Token to Drone]"),
    ("2.14.2", f"@variants baker-street, ruttsborough-58 | {BALHAM} | Rushton : Pass [1-station Driveback on NT]"),
    ("2.8.2", f"@variants san-francisco-1849 | @mentors Rushton, Cryer | {TWO}"),
    ("2.8.2", f"@variants san-francisco-1849 | {TWO} | @mentors Rushton, Garden | @join Cryer"),
    ("2.14.2", f"@variants baker-street | {BALHAM} | Rushton : Pass [Straddling]"),
    ("2.14.3", f"@variants baker-street | {TWO} | @set Rushton charge 5"),
    ("2.14.5", f"@variants baker-street | {BALHAM} | Rushton : Pass [Token Running]"),
    ("4.1.b", f"{FLAGS} | Rushton : Pass [Collecting Flag (Green)]"),
    ("4.1.b/house", f"{CARRYING} | Rushton : Pass [Collecting Flag (Green)]"),
    ("4.1.c", f"{FLAGS} | Rushton : Pass [Flag (Green) on Bank]"),
    ("4.1.c", f"{CARRYING} | Rushton : Pass [Flag (Green) on Oval]"),
    ("4.1.d", f"{CARRYING} | Rushton : [Home] Oval"),
]
