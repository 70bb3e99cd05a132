"""Stage 3, the ssa-generator (5.2.4): from counts to a model's tables.

`driver.py` runs the job of `jobs.py`, in which `weights` and `profiles` turn counts into sparse
rows. The driver then fits the SVD (`reduction`) and writes the tables (`writing`).
"""
