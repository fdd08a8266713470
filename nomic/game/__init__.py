"""The Game: the small public face of the records and the referees."""
