"""From spelled text to the oracle's integers, in compiled code."""
