"""Made-up example games."""
