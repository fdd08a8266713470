"""The networks that the games are played on."""
