"""Players that need no person. They use only the public API."""
