"""The compiled search behind the `auto` solver."""
