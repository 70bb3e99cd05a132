"""The ssa-generator (thesis 5.2.4), alone. Its job is in generate/jobs.py.

python jobs/generator.py --work-dir DIR --model DIR
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # This checkout comes first.
    from jobs.cli.build import generate_main

    sys.exit(generate_main())
