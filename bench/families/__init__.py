"""A module for each family of ops, with the functions of `contenders.Family`."""
