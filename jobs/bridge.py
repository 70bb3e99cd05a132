"""Joins the models of two languages, as `ssa-bridge` does. Its work is in bridging/.

python jobs/bridge.py MODEL MODEL --lexicon FILE --model DIR
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # This checkout comes first.
    from jobs.cli.bridge import main

    sys.exit(main())
