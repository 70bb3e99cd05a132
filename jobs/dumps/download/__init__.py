"""Fetches a wiki's newest finished dump from Wikimedia or a mirror."""
