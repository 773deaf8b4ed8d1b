"""The published tables and the speed benchmark, a script each."""
