"""Limits on input, far above real use. What is past them is refused before it fills the memory."""

RECORD_CHARACTERS = 2**27
"""Of a line, a cell, an item of a JSON list, or a file that is read whole."""
DOCUMENT_CHARACTERS = 2**24
UTTERANCES = 200_000
REFERENCES = 1_000
NESTING = 100
MEMBER_BYTES = 2**24
"""Of a file in a corpus's archive. The largest real one has 1 MB."""
POINTED_AT = 5_000_000
"""The elements that one NXT meeting's pointers lead to, with repeats."""
LOADED_CHARACTERS = 2**31
"""Of all documents together, where they are held at once."""
EXPANSION = 250
"""How many times its size a gzip, zip or Parquet file may unpack to, once that passes 32 MB."""
RANKED = 1_000
"""The most extracts that `--top` lists."""


def is_inflated(unpacked: int, packed: int) -> bool:
    return unpacked > max(2**25, EXPANSION * packed)
