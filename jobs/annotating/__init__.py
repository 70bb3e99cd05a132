"""Annotates a corpus: `sources` splits and reads it, and `parts` writes what `jobs` find."""
