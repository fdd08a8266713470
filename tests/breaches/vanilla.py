"""Records whose last line breaks one clause. With the conformance cases they break every clause that can be."""

from support import BALHAM, TWO

SHUNT = f"{BALHAM} | @set Garden at Clapham South"
DRONE = f"{BALHAM} | @set Garden carrying Drone Stick | @set turn Drone"
BOING = f"@variants chalk-farm-84 | {TWO} | @set Rushton lv 2 | @set Rushton at Goodge Street towards Warren Street | @set Garden at Euston (NT)"
RUTTS = f"@variants ruttsborough-58 | {TWO} | @set Rushton at Colliers Wood towards Morden | @set Rushton lv 6 | @set Garden at South Wimbledon"
TEAMS = "@variants team-play | @players Rushton (Red), Garden (Green), Cryer (Red), Trellis (Green)"
PACHISI = (
    f"@variants pachisi-crescent | {TWO} | @set Rushton home Morden | @set Garden home Edgware | @set Rushton-1 at Oval"
)
FREE = f"@variants free-for-all | {BALHAM}"
CHEAPER = 'Rushton "Cheaper": amend opening-mc.cost = 2 Go'

# fmt: off
BREACHES = [
    ("0.3.a", f"{BALHAM} | @propose {CHEAPER} | @vote 1 Drone FOR"),
    ("0.3.a/over", f"{TWO} | @resign Garden | @propose {CHEAPER}"),
    ("0.4.b", f"{BALHAM} | @propose {CHEAPER} | @withdraw Garden 1"),
    ("0.4.3", f'{BALHAM} | @propose {CHEAPER} | @revise Garden 1 "Mine": adopt spanging'),
    ("0.8.a", f"{BALHAM} | @pause | Rushton : Timeout"),
    ("0.5.1/counted", f"{BALHAM} | @propose {CHEAPER} | @count 1 | @count 1"),
    ("0.6.a", f"{BALHAM} | @posted 1999-09-14T10:00Z | @propose {CHEAPER} | @count 1"),
    ("0.6.a/late", f"@edition 3 | {BALHAM} | @posted 1999-09-14T10:00Z | @propose {CHEAPER} | @posted 1999-10-14 | @vote 1 Garden FOR"),
    ("0.7.2", f"{BALHAM} | @emergency {CHEAPER} | @vote E1 Rushton FOR"),
    ("0.7.2/count", f"{BALHAM} | @posted 1999-09-17T10:00Z | @emergency {CHEAPER} | @posted 1999-09-20T09:59Z | @count E1"),
    ("1.1.8/seat", "@amend start.players = 1 | @players Rushton | @resign Rushton"),
    ("1.1.8/drone", f"@edition 2 | @variants solipsism | {TWO} | @join Drone"),
    ("1.15.1/denial", f"@edition 2 | {TWO} | @set Rushton at Totteridge towards High Barnet | @set Rushton carrying Drone Stick | @set Drone trail Morden | Rushton : [LV+1] High Barnet [Denying Drone's Morden Paradox Gambit]"),
    ("1.8.1/terms", f"{TWO} | Rushton : [Home: Oval] Oval [Dollis Hill Loop]"),
    ("1.12.2/terms", f"{BALHAM} | @set Garden home Oval | Rushton : [Home: Oval] Pass"),
    ("1.1.a/over", f"{TWO} | @resign Garden | @join Cryer"),
    ("1.3.2/inactive", f"{BALHAM} | @inactive Garden | Garden : Pass"),
    ("1.3.2/inactive", f"{BALHAM} | Drone : Oval"),
    ("1.3.2/inactive", f"{BALHAM} | @set turn Drone"),
    ("1.16.1", f"{BALHAM} | Rushton : Pass | @buzz Garden 1: why | Garden : Pass"),
    ("1.16.1", f"{BALHAM} | @ruling legal"),
    ("1.16.2", f"{BALHAM} | Rushton : Pass | @buzz Rushton 1: my own"),
    ("1.16.2/start", f"{BALHAM} | @turns 4 | @buzz Garden 4: why"),
    ("1.3.5/pass", f"{BALHAM} | Rushton : [LV+1] Timeout"),
    ("1.4.4", f"{BALHAM} | Rushton : Pass [Token Running]"),
    ("1.4.16", f"{BALHAM} | @set Rushton carrying Pigeon | Rushton : [Eating Pigeon] Pass"),
    ("1.4.18", f"{BALHAM} | Rushton : [Purchasing Drone Stick] Pass"),
    ("1.4.19/terms", f"{BALHAM} | @set Rushton tokens 1 Go | Rushton : [Gold to Blue, stacking on Epping] Pass"),
    ("1.4.26", f"{BALHAM} | @set Rushton charge 50 | Rushton : [Electroplating Bronze] Pass"),
    ("1.4.b", f"{BALHAM} | Rushton : Pass [Giving 4 Red Tokens to Garden]"),
    ("1.4.b", f"{BALHAM} | Rushton : Pass [Giving 1 Red Token to Rushton]"),
    ("1.4.d", f"{BALHAM} | @set Rushton carrying British Rail Hat | Rushton : Pass [Collecting British Rail Hat]"),
    ("1.5.0/one-grant", f"{BALHAM} | @set Rushton home Oval | @set wild Oval | Rushton : [Home] [Wild] Oval"),
    ("1.5.b", f"{BALHAM} | @set Rushton lv 3 | Rushton : Clapham North via Clapham Common, Clapham South"),
    ("1.7.4/whole-turn", f"{BALHAM} | @set Rushton carrying Spoon Clamp | @set Rushton home Oval | Rushton : [Game Time: +0100] [Home] Oval"),
    ("1.5.b/via", f"{BALHAM} | @set Rushton home Oval | Rushton : [Home] Oval via Stockwell"),
    ("1.5.c/one-way", f"{BALHAM} | @set Rushton at Hatton Cross | Rushton : Heathrow Terminals 1, 2, 3"),
    ("1.6.1", f"{BALHAM} | Rushton : [LV+4] Pass"),
    ("1.6.1", f"{BALHAM} | Rushton : [LV-0] Pass"),
    ("1.6.1/limit", f"{TWO} | Rushton : [LV+1] [Home: Oval] Oval"),
    ("1.7.1", f"{BALHAM} | @amend tea.phrase = Tea | @amend tea.repealed = yes | Rushton : [Tea] Pass"),
    ("1.7.1/choices", f"{SHUNT} | Rushton : Clapham South [Shunting Garden to Balham, taking Red, taking Blue]"),
    ("1.7.4", f"{BALHAM} | Rushton : Pass [Spooning Garden]"),
    ("1.7.a", f"{BALHAM} | Rushton : Pass [Striling to Oval]"),
    ("1.7.28", f"{BALHAM} | @set stack Balham Re | @set stack MC Re | Rushton : Pass [Striling to MC]"),
    ("1.8", f"{BALHAM} | @set Garden knip | Rushton : Pass [Knip]"),
    ("1.8.1/terms", f"{BALHAM} | @set Rushton tokens 1 Si | Rushton : [Sidestep] Pass"),
    ("1.8.1/terms", f"{BALHAM} | Rushton : Pass [Dollis Hill Loop]"),
    ("1.9.1", f"{BALHAM} | @set Rushton home Oval | @set Garden blocking Oval | Rushton : [Home] Oval"),
    ("1.10.1", f"{BALHAM} | @set Garden at Balham | Rushton : Pass [Shunting Garden to Tooting Bec]"),
    ("1.10.1/terms", f"{SHUNT} | Rushton : Clapham South [Shunting Rushton to Balham]"),
    ("1.10.1/stack", f"{SHUNT} | @set stack Clapham South Re | @set stack Balham Re | Rushton : Clapham South [Shunting Token Stack to Balham]"),
    ("1.10.1/taking", f"{SHUNT} | @set Garden carrying Spoon Clamp | Rushton : Clapham South [Shunting Garden to Balham, taking Spoon Clamp]"),
    ("1.11.1/declaring", f"{BALHAM} | Rushton : Clapham South [Oval Wild]"),
    ("1.12.2", f"{TWO} | @set wild Oval | Rushton : [Wild] Oval"),
    ("1.12.3", f"{BALHAM} | @set Garden home Oval | Rushton : [Rent to Garden, paying 5 Bronze] Pass"),
    ("1.12.3/terms", f"{BALHAM} | @set Rushton tokens 1 Go | Rushton : [Rent to Garden] Pass"),
    ("1.12.3/terms", f"{BALHAM} | @set Garden home Oval | Rushton : [Rent to Garden, stacking on Epping] Pass"),
    ("1.12.4", f"{BALHAM} | Rushton : [Home] Oval"),
    ("1.13.1", f"{BALHAM} | Rushton : [Game Time: +0500] Pass"),
    ("1.13.1", f"@time Mon 0300 | {TWO}"),
    ("1.14.3", f"{TWO} | @set stack Oval ReReReReReReRe"),
    ("1.14.3", f"{BALHAM} | @amend stacks.most = 1 | @set stack Oval Re | Rushton : Clapham South [Red Token on Clapham South]"),
    ("1.14.a", f"{BALHAM} | @set stack Oval Re | Rushton : Clapham South [Claiming Token from Oval]"),
    ("1.15.1", f"{DRONE} | @by Rushton | Drone : Oval"),
    ("1.15.1", f"{DRONE} | Drone : [Home: Oval] Oval"),
    ("1.15.1/terms", f"{DRONE} | @set mc open | Drone : Mornington Crescent"),
    ("1.18.4/terms", f"{BALHAM} | Rushton : Clapham South [Denying Gardens Morden Paradox Gambit]"),
    ("1.8.1", f"{PACHISI} | @set Garden loop | Rushton-2 : Pass"),
]
