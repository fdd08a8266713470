"""The lark grammar of a Play, and the Action phrases of each ruleset."""
