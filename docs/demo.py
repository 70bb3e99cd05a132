"""What `make demo` prints: python docs/demo.py MODEL"""

import os
import sys
from pathlib import Path

import ssa_core

PAIRS = [
    ("moon", "astronaut"),
    ("philosophy", "ethics"),
    ("acid", "hydrogen"),
    ("Neil Armstrong", "Apollo 11"),
    ("moon", "ethics"),
    ("acid", "election"),
    ("The astronauts landed on the Moon.", "A spacecraft reached lunar orbit."),
    ("The astronauts landed on the Moon.", "Farmers grow wheat and cotton."),
]

model = ssa_core.load(sys.argv[1])
print("\nRelatedness, from 0 to 1")
for a, b in PAIRS:
    print(f"  {model.score(a, b):.2f}  {a} | {b}")
print("\nThe concepts that describe 'moon'")
for title, weight in model.profile("moon", top=8):
    print(f"  {weight:.2f}  {title}")
print("\nTo explore it in a browser, run this, and open http://127.0.0.1:8000/")
program = os.path.relpath(Path(sys.executable).with_name("ssa"))
print(f"  {program} serve --model {sys.argv[1]} --index docs/examples/questions.csv")
