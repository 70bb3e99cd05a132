"""Errors whose message is meant for the user: commands print it as one line."""

from collections.abc import Iterator
from contextlib import contextmanager


class SSAError(Exception):
    """The base of every error that this project raises on purpose."""


class ModelError(SSAError):
    """A model is missing, damaged or too new."""


class FileError(SSAError):
    """A user's file cannot be read, or is ambiguous."""


class DownloadError(SSAError):
    """A dump or a pack cannot be fetched."""


class UsageError(SSAError, ValueError):
    """An argument or setting has a value that cannot be used."""


class UnknownWordError(SSAError, LookupError):
    """The model knows no word of a text, and the caller asked for an error."""


class UnknownWordWarning(UserWarning):
    """The model knows no word of a text, so the score is 0."""


class MissingExtraError(SSAError, ImportError):
    """An optional library, program or data file is not installed."""


def install_command(extra: str) -> str:
    """What a user types to get an extra."""
    return f'pip install "salient-semantic-analysis[{extra}]"'


@contextmanager
def needs(extra: str, purpose: str) -> Iterator[None]:
    """For the imports of an extra's libraries."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise MissingExtraError(f"{purpose} needs {error.name}: {install_command(extra)}") from None
