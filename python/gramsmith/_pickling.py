"""A pickle of ours holds plain objects and arrays, and says which format they are in."""

from typing import Any

FORMAT = 2


def stamped(state: dict[str, Any]) -> dict[str, Any]:
    return {**state, "_gramsmith_format": FORMAT}


def format_of(state: dict[str, Any]) -> int:
    return int(state["_gramsmith_format"])


def unstamped(state: dict[str, Any]) -> dict[str, Any]:
    if (found := format_of(state)) > FORMAT:
        raise ValueError(f"this pickle has format {found}, so it needs a newer gramsmith")
    return {name: value for name, value in state.items() if name != "_gramsmith_format"}
