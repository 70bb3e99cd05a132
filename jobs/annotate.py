"""Links, tags, embeds and labels a corpus, on any runner. Its jobs are in annotating/jobs.py.

python jobs/annotate.py INPUT... --link --tag --embed --model DIR -o DIR [-r hadoop]
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # This checkout comes first.
    from jobs.cli.annotate import main

    sys.exit(main())
