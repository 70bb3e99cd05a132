"""The Wikipedia parser (thesis 5.2.1), alone. Its jobs are in parse/jobs.py.

python jobs/wiki_parser.py DUMP... --work-dir DIR
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # This checkout comes first.
    from jobs.cli.build import parse_main

    sys.exit(parse_main())
