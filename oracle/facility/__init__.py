"""Facility location by Lagrangian branch and bound. It rounds no weight."""
