"""Sorts texts under labels. docs/labels.md has the method.

classifier  `classify`, and the `Classifier` that it makes, which can be saved
examples    learns from labelled examples
names       learns from the labels' names, and from unlabelled texts
choices     what a text gets, with its reasons
"""

from ssa_core.apps.classification.choices import Choice
from ssa_core.apps.classification.classifier import Classifier, classify

__all__ = ["Choice", "Classifier", "classify"]
