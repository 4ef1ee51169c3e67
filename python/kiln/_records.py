"""What a pack and a plan say about themselves."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

Role = Literal["in", "out", "in_out", "scalar"]
ROLES: tuple[Role, ...] = ("in", "out", "in_out", "scalar")


class Field(NamedTuple):
    """A field of an op's key. A dimension has no choices."""

    name: str
    choices: Mapping[str, int]
    has_default: bool


class Parameter(NamedTuple):
    """An argument as its op declares it, for any key."""

    name: str
    role: Role
    is_optional: bool


class Op(NamedTuple):
    name: str
    fields: Mapping[str, Field]
    arguments: Mapping[str, Parameter]


class Argument(NamedTuple):
    """An argument of a plan."""

    name: str
    role: Role
    is_optional: bool
    dtype: str
    shape: tuple[int, ...]
    nbytes: int  # with the gaps between its rows
    row_stride: int  # in elements
