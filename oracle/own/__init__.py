"""The user's own solver: how it is found, what it is given, and how its answer is read."""
