"""The rulesets: one TOML file each, with every rule, figure and list."""
