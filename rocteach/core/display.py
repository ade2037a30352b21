"""Lets a result show itself. This is the core's only way up to the views, and it is taken late."""

from types import ModuleType
from typing import Any


def views() -> ModuleType:
    from rocteach.views import results

    return results


class Displayable:
    """Prints as a table in a terminal, and shows as a table or a figure in Jupyter."""

    def __str__(self) -> str:
        return str(views().describe(self))

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        bundle: dict[str, Any] = views().illustrate(self)._repr_mimebundle_()
        return bundle
