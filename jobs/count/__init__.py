"""Stage 2, the ssa-mapper and ssa-reducer (5.2.2 and 5.2.3): from articles to counts.

`driver.py` runs the job of `jobs.py`. `annotation` marks the concepts in an article, and `contexts`
makes a key of each co-occurrence.
"""
