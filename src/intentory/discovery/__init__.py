"""Arrays to clusters."""
