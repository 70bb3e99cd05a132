"""Grades short answers against a key (thesis 6.1.2). docs/grading.md has the method.

assessment  `grade` and `assess`: all answers to one question, each by its best key
findings    what is found of an answer
keys        a key's alternatives and points
exact       keys that are a number, a letter, or yes or no; `quantities` and `formulas`
typed       text as people and quiz tools type it
reading     a text's words and clauses; `wordlists` has the few words that grading must know
in_words    all other keys, by the next four and their `settings`
vocabulary  which words of the answers match a word
naming      whether an answer names the key's things or others; `entities` finds them
coverage    how much of a key each answer covers
denial      whether an answer says the opposite

marks       from scores and a teacher's marks to grades, over the line of `scale`
quiz        a sheet's questions, answers and marks
review      grades a whole sheet
page        the page on which to review them
"""

from ssa_core.apps.grading.assessment import assess, grade
from ssa_core.apps.grading.findings import Assessment, Flag
from ssa_core.apps.grading.scale import Scale

__all__ = ["Assessment", "Flag", "Scale", "assess", "grade"]
