"""Stage 4: trains the words' topics and weights on pairs of texts from the dump.

`driver.py` runs the jobs of `jobs.py`. `pairs` draws the pairs, `training` learns from them, and
`following` moves the other words along. `calibration` scores random pairs, for the scale of scores.
"""
