"""The Mornington Crescent referee: it joins the notation, the engine and the plugins behind the `Referee` seam."""
