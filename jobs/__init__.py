"""All that builds a model. docs/architecture.md has the picture of the stages.

This folder is installed as `ssa_jobs`, since users have a `jobs` of their own. Imports within it
are relative, so it works under either name.
"""
