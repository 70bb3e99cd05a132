"""A measure's vectors as gdbm, scipy's npz or word2vec's format: a row for each word."""

import base64
import shutil
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import numpy as np

from ssa_core.errors import FileError, MissingExtraError
from ssa_core.io.contents import Content
from ssa_core.io.files import open_packed
from ssa_core.io.replacing import replaced, text_output
from ssa_core.measures.base import Measure
from ssa_core.store.values import NO_PROFILE, Profile, Word

Rows = Iterable[tuple[str, Word]]  # each word under its key


def write_gdbm(measure: Measure, rows: Rows, path: Path) -> None:
    """A value is a profile, strongest first: a line of title, tab and weight for each concept.

    Many builds of Python lack `dbm.gnu`, so gdbm's own loader writes the file.
    """
    if not shutil.which("gdbm_load"):
        raise MissingExtraError(
            "a gdbm file needs the program gdbm_load: apt install gdbmtool, or brew install gdbm"
        )
    with replaced(path, Content.GDBM) as draft:
        command = ["gdbm_load", "--replace", "--no-meta", "-", str(draft)]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as loader:
            assert loader.stdin
            with suppress(BrokenPipeError):
                loader.stdin.writelines(_gdbm_dump(measure, rows))
            _, errors = loader.communicate()
        if loader.returncode:
            raise FileError(f"cannot write {path}: {errors.decode(errors='replace').strip()}")


def _gdbm_dump(measure: Measure, rows: Rows) -> Iterator[bytes]:
    title = lru_cache(1 << 20)(measure.store.title)
    yield b"# GDBM dump file\n#:version=1.0\n#:file=profiles\n# End of header\n"
    for key, word in rows:
        concepts, weights = measure.profile(word)
        order = np.argsort(-weights, kind="stable")
        titles = map(title, concepts[order].tolist())
        value = "".join(map("{}\t{:.6g}\n".format, titles, weights[order].tolist()))
        for datum in (key.encode(), value.encode()) if value else ():
            yield b"#:len=%d\n%b" % (len(datum), base64.encodebytes(datum))
    yield b"# End of data\n"


def write_npz(measure: Measure, rows: Rows, path: Path) -> None:
    """Words by concepts. NAME.words.txt and NAME.concepts.txt name the rows and columns."""
    from scipy.sparse import csr_array, save_npz  # Slow to import.

    lists = [path.with_suffix(f".{name}.txt") for name in ("words", "concepts")]
    for taken in filter(Path.exists, () if path.exists() else lists):
        raise FileError(f"{taken} exists, and belongs to no matrix: name another file")
    keys, profiles = [], [NO_PROFILE]
    for key, word in rows:
        concepts, weights = measure.profile(word)
        keys.append(key)
        profiles.append(Profile(concepts, weights.astype(np.float32)))
    columns, values = map(np.concatenate, zip(*profiles, strict=True))
    ends = np.cumsum([len(profile.concepts) for profile in profiles])
    shape = len(keys), measure.store.manifest.counts.concepts
    with replaced(path, Content.NPZ) as draft, draft.open("wb") as file:
        save_npz(file, csr_array((values, columns, ends), shape=shape), compressed=False)
        for listed, labels in zip(lists, (keys, measure.store.titles()), strict=True):
            with text_output(listed, Content.TEXT) as lines:
                lines.writelines(f"{label}\n" for label in labels)


def write_word2vec(measure: Measure, rows: Rows, path: Path) -> None:
    """Binary if the name has .bin in it, and otherwise text."""
    store, binary = measure.store, ".bin" in path.suffixes
    count = len(store.word_keys)
    width = len(measure.vector(store.word_at(0))) if count else 0
    with replaced(path, Content.WORD2VEC) as draft, open_packed(draft, "wb") as file:
        file.write(b"%d %d\n" % (count, width))
        for key, word in rows:
            vector = measure.vector(word).astype("<f4")
            numbers = (
                vector.tobytes() if binary else b" ".join(b"%.5g" % x for x in vector.tolist())
            )
            file.write(b"%b %b\n" % (key.replace(" ", "_").encode(), numbers))


WRITERS = {"gdbm": write_gdbm, "npz": write_npz, "word2vec": write_word2vec}
