"""Joins the models of two languages in one: the work of `ssa-bridge`.

`driver.py` takes `seeds`, fits the `alignment` (`linear_map`, `search`) and writes the
tables (`merging`).
"""
