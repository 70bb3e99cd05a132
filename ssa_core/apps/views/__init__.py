"""The apps' results as JSON and as pages. No algorithm is here."""
