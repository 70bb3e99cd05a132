"""The one reading of text: from a batch of texts to flat arrays of words, and the spans of names.

`Analyzer` is the way in. The build shares `cleaning`, `pieces` and `matching`.
"""
