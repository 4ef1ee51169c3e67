"""A module for each family of ops, whose FAMILY is a `contenders.Family`."""
