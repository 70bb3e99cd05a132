"""The ssa-mapper and ssa-reducer (thesis 5.2.2 and 5.2.3), and the way into a whole build.

python jobs/mapper_reducer.py -r local DUMP... --model DIR    # every stage, as `ssa-build`
python jobs/mapper_reducer.py --only --work-dir DIR           # this stage alone

Both are methods of the job `CountContexts`, in count/jobs.py:

- The ssa-mapper, `mapper`, takes a block of articles. It marks the concepts that they mention
  (count/annotation.py), and counts each word with the concepts and words around it
  (count/contexts.py).
- The ssa-reducer, `reducer`, adds up all mappers' counts for a range of words (corpus/counts.py).

Before them comes the parser (wiki_parser.py), and after them the ssa-generator (generator.py).
"""

import sys
from pathlib import Path

if __name__ == "__main__":
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))  # This checkout comes first.
    from jobs.cli.build import count_main, main

    sys.exit(count_main() if "--only" in sys.argv else main())
