"""Scores a very large file of pairs with a finished model, on any runner."""
