"""Finds the plugins and joins the layers: the Game, its record and its documents."""
