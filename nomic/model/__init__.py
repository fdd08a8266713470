"""Values only: nothing here knows a rule, reads a file or prints."""
