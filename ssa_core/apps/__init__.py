"""The jobs that people bring to a model: search, labels, duplicates, groups and grading."""
