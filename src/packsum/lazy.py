"""A module that loads when it is first used."""

from importlib import import_module
from typing import Any


class OnFirstUse:
    """For code that runs once a document. An `import` in a function costs a microsecond a call."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        self.__dict__[attribute] = found = getattr(import_module(self._name), attribute)
        return found
