"""A spelling with all its uses, while the words are being chosen."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field

from ssa_core.store.dbm import fingerprint
from ssa_core.text.capitals import Case

from ..corpus.forms import COMPOUND, Forms


@dataclass
class Spelling:
    """The uses of one folded spelling, or of a name."""

    text: str
    stem: str
    family: int  # Nothing is joined across families, which may lie in other partitions.
    count: int = 0
    cases: list[int] = field(default_factory=lambda: [0] * (COMPOUND + 1))
    ways: list[tuple[str, int, int]] = field(default_factory=list)  # written, case and count
    forms: dict[str, int] = field(default_factory=dict)  # that lead to it, each with its key

    def absorb(self, other: "Spelling") -> None:
        """Takes over another's uses."""
        self.cases = [a + b for a, b in zip(self.cases, other.cases, strict=True)]
        self.count += other.count
        self.ways += other.ways
        self.forms |= other.forms

    def detach(self, key: str, cases: Collection[int]) -> "Spelling":
        """Gives up the uses in some cases, as a word of their own."""
        name = Spelling(key, key, self.family, ways=[way for way in self.ways if way[1] in cases])
        self.ways = [way for way in self.ways if way[1] not in cases]
        for case in cases:
            name.cases[case], self.cases[case] = self.cases[case], 0
            name.forms[Case(case).form(self.text)] = (
                fingerprint(self.text.encode()) + case
            ) % 2**64
        name.count, self.count = sum(name.cases), sum(self.cases)
        return name

    def written(self) -> str:
        """As it is most often written where capitals are a choice. Lower case counts triple."""
        if len(self.ways) == 1:
            return self.ways[0][0]
        votes: Counter[str] = Counter()
        for written, case, count in self.ways:
            weight = 1 if case == Case.UNCLEAR else 3000 if written.islower() else 1000
            votes[written] += weight * count
        return min(votes, key=lambda written: (-votes[written], written))

    def is_name(self) -> bool:
        """Whether it is hardly ever written in lower case."""
        return self.cases[Case.TITLE] + self.cases[Case.UPPER] >= 5 + 30 * self.cases[Case.NONE]


def spellings_of(forms: Forms) -> dict[str, Spelling]:
    """The forms' rows, gathered by their folded spelling."""
    spellings: dict[str, Spelling] = {}
    names = "written", "spellings", "stems", "cases", "keys", "families", "counts"
    columns = (getattr(forms, name).tolist() for name in names)
    for written, text, stem, case, key, family, count in zip(*columns, strict=True):
        spelling = spellings.get(text)
        if spelling is None:
            plain = key if case == COMPOUND else (key - case) % 2**64
            spelling = spellings[text] = Spelling(text, stem, family, forms={text: plain})
        spelling.cases[case] += count
        spelling.count += count
        spelling.ways.append((written, case, count))
    return spellings
