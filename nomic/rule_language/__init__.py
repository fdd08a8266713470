"""The rule language: from text to a checked Rule, and one plugin that runs such Rules through the ordinary hooks."""
