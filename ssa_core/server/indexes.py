"""A saved index as the server sees it."""

import logging
import threading
from pathlib import Path

from ssa_core.apps.search import Index
from ssa_core.apps.search.storage import Manifest
from ssa_core.errors import FileError
from ssa_core.model import Model
from ssa_core.store.scratch import sole_writer

log = logging.getLogger(__name__)


class ServedIndex:
    """Searches a copy that the workers share, so nothing that is done to the folder can harm it."""

    def __init__(self, model: Model, source: Path, copy: Path) -> None:
        self._model, self._source, self._copy = model, source, copy
        self._lock = threading.Lock()
        self._manifest: Manifest | None = None
        self._trouble = ""
        self._update()

    def current(self) -> Index:
        """With the folder's last whole change. While one is being copied, the one before serves."""
        if self._lock.acquire(blocking=False):
            try:
                self._update()
                self._trouble = ""
            except (FileError, OSError) as error:  # It may be half copied over, or gone.
                if str(error) != self._trouble:
                    log.warning("%s is served as it was before: %s", self._source, error)
                self._trouble = str(error)
            finally:
                self._lock.release()
        return self._index

    def _update(self) -> None:
        manifest = Manifest.read(self._source)
        if manifest != self._manifest:
            if self._manifest and manifest.model != self._manifest.model:
                raise FileError("it is now of another model or language")
            with sole_writer(self._copy):
                manifest.publish(self._source, self._copy, ())
                self._index = Index.load(self._model, self._copy)
            self._manifest = manifest
