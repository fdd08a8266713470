"""Values: nothing here knows a rule, reads a user's file or prints."""
