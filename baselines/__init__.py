"""Summarizers that any system should beat, a file each. None of them sees a reference."""
