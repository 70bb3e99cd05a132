"""Stage 1, the thesis's parser (5.2.1): from pages to articles, titles and anchors.

`driver.py` runs the jobs of `jobs.py`. A page goes through `reading`, `pruning`, `markup` and
`tokens`, and `collector` gathers the results into blocks and an `inventory`.
"""
