"""Stage 3, the ssa-generator (5.2.4): from counts to a model's tables.

`driver.py` runs the jobs of `jobs.py`. `weights` and `profiles` turn counts into sparse rows, and
`reduction` projects those onto the axes of `fitting`. `word_tables` and `name_tables` write them.
"""
