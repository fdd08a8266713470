"""The machinery of a Turn: hooks, phases, payment, route search and the ruleset."""
