"""What could be played: open Moves and Actions, ways, wins and remedies. The engine judges each of them.

`adviser` and `remedy` are the ways in. `next_steps`, `fillings` and `steering` list what may follow a draft. `search`
finds a legal Play to a Station, from `action_effects`, `missing_actions` and `turn_end`, and tries each by `trials`.
`nearest_play`, `wins`, `rule_wins`, `plans` and `no_way` all use that search. `hints` and `citations` word a refusal.
"""
