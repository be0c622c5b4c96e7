"""Access to the components that a world has exactly one of."""

from typing import TypeVar

import esper

Component = TypeVar("Component")


def the(kind: type[Component]) -> Component:
    ((_, component),) = esper.get_component(kind)
    return component
