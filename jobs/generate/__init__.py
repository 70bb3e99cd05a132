"""Stage 3, the ssa-generator (5.2.4): from counts to profiles, and to counted vectors.

`driver.py` runs the jobs of `jobs.py`. `weights` and `profiles` turn counts into sparse rows, and
`reduction` projects those onto the axes of `fitting`. `name_tables` writes those of names.
"""
