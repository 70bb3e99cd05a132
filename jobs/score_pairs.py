"""Scores a very large file of pairs, on any runner. Its job is in scoring/jobs.py.

python jobs/score_pairs.py PAIRS... --model DIR [-r hadoop] [--output-dir DIR]
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # This checkout comes first.
    from jobs.cli.score_pairs import main

    sys.exit(main())
