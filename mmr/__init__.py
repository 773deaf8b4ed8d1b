"""Maximal marginal relevance, with the similarities of Xie and Liu (2008)."""
