"""Limits on input, far above real use. What is past them is refused before it fills the memory."""

RECORD_CHARACTERS = 2**27
"""Of a line, a cell, an item of a JSON list, or a file that is read whole."""
DOCUMENT_CHARACTERS = 2**24
UTTERANCES = 200_000
REFERENCES = 1_000
NESTING = 100
LOADED_CHARACTERS = 2**31
"""Of all documents together, where they are held at once."""
EXPANSION = 250
"""How many times its size a gzip or Parquet file may unpack to, beyond `RECORD_CHARACTERS` / 4."""
RANKED = 1_000
"""The most extracts that `--top` lists."""


def is_inflated(unpacked: int, packed: int) -> bool:
    return unpacked > max(RECORD_CHARACTERS // 4, EXPANSION * packed)
