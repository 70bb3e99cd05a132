"""Who may read a file that holds the texts of others."""

import os
import stat
from collections.abc import Iterable
from pathlib import Path


def restrict(file: Path, sources: Iterable[Path | None], folder: Path) -> None:
    """Takes its permissions from whoever cannot read every source. None is an unknown source.

    The file is going into `folder`, so the folders above that keep out the same people for both.
    """
    status, shared = file.stat(), {folder, *folder.parents}
    mode = stat.S_IMODE(status.st_mode)
    for source in sources:
        if source is None or not (source.is_file() or source.is_dir()):
            mode &= stat.S_IRWXU
            continue
        real = source.resolve()
        steps = [
            (real, stat.S_IROTH),
            *(
                (up, stat.S_IXOTH)
                for up in (real, *real.parents)
                if up.is_dir() and up not in shared
            ),
        ]
        for path, right in steps:
            theirs = path.stat()
            others_may, group_may = theirs.st_mode & right, theirs.st_mode & (right << 3)
            if not others_may:
                mode &= ~stat.S_IRWXO
            # To a source of another group, the members of ours are others.
            if not (group_may if theirs.st_gid == status.st_gid else others_may):
                mode &= ~stat.S_IRWXG
    os.chmod(file, mode)
