"""Learning to find entities from examples with markup."""
