"""Kennedy & Hirst's measure. `driver.py` runs the five jobs of `jobs.py` in their order."""
