"""Inferring a key from a call's tensors, by the rules in docs/python.md."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from . import _native
from ._records import Op

if TYPE_CHECKING:
    from ._native import Term

Values = dict[str, int]


class Tensor(NamedTuple):
    name: str
    dtype: str
    shape: tuple[int, ...]
    row_stride: int  # 0 if it is contiguous


class Declaration(NamedTuple):
    """An argument, as far as the known fields settle it."""

    dtype: Term
    extents: list[Term]
    row_stride: Term


def _groupings(shape: tuple[int, ...], rank: int) -> Iterator[list[int]]:
    """Each way to multiply neighbouring axes so that `rank` extents are left."""
    if 0 < rank <= len(shape):
        for cuts in itertools.combinations(range(1, len(shape)), rank - 1):
            yield [math.prod(shape[start:end]) for start, end in itertools.pairwise((0, *cuts, len(shape)))]


def _fields_in(extents: list[Term], sizes: list[int] | tuple[int, ...]) -> Values:
    return {extent: size for extent, size in zip(extents, sizes, strict=True) if isinstance(extent, str)}


def _agrees(extents: list[Term], sizes: list[int], values: Values) -> bool:
    """Whether the sizes equal the extents that are numbers, and the fields that have these values."""
    wanted = (values.get(extent) if isinstance(extent, str) else extent for extent in extents)
    return all(value in (None, size) for value, size in zip(wanted, sizes, strict=True))


class Inference:
    def __init__(self, pack: _native.Pack, op: Op, keywords: Values, tensors: list[Tensor]) -> None:
        self._pack, self._op, self._keywords, self._tensors = pack, op, keywords, tensors
        self._known = dict(keywords)
        self._assumed: Values = {}
        self._defaults: Mapping[str, Term] = {}
        self._declared: Mapping[str, Declaration] = {}

    def key(self) -> str:
        while len(self._known) < len(self._op.fields):
            self._defaults, self._declared = self._evaluate(self._known)
            rules = self._type, self._row_stride, self._default, self._spatial, self._unsplit, self._split
            found = next(filter(None, (rule() for rule in rules)), None)
            if not found:
                raise self._unknown_fields()
            self._known |= found
        return " ".join([self._op.name, *self._spell(self._known)])

    def assumptions(self) -> list[str]:
        """The defaults that the tensors' declarations depend on, which are suspects if a tensor does not fit."""

        def declarations_without(left_out: str) -> list[Declaration]:
            declared = self._evaluate({name: value for name, value in self._known.items() if name != left_out})[1]
            return [declared[tensor.name] for tensor in self._tensors]

        whole = declarations_without("")
        return self._spell({name: self._known[name] for name in self._assumed if declarations_without(name) != whole})

    def _evaluate(self, known: Values) -> tuple[dict[str, Term], dict[str, Declaration]]:
        defaults, arguments = self._pack.evaluate(self._op.name, known)
        declarations = (Declaration(*argument) for argument in arguments)
        return (
            dict(zip(self._op.fields, defaults, strict=True)),
            dict(zip(self._op.arguments, declarations, strict=True)),
        )

    def _spell(self, values: Values) -> list[str]:
        def word(name: str) -> object:
            words = (word for word, value in self._op.fields[name].choices.items() if value == values[name])
            return next(words, values[name])

        return [f"{name}={word(name)}" for name in self._op.fields if name in values]

    def _extents(self) -> set[Term]:
        return {extent for tensor in self._tensors for extent in self._declared[tensor.name].extents}

    def _refusal(self, reason: str) -> _native.Error:
        return _native.Error(f"{self._op.name}: {reason}")

    # Each of these returns the fields that it can add, if any.

    def _type(self) -> Values:
        for tensor in self._tensors:
            field = self._declared[tensor.name].dtype
            if not isinstance(field, str):
                continue
            choices = self._op.fields[field].choices
            dtype = "bf16" if tensor.dtype == "u16" and "u16" not in choices else tensor.dtype
            if dtype not in choices:
                raise self._refusal(f"{tensor.name} is {tensor.dtype}, but {field} is one of: {', '.join(choices)}")
            return {field: choices[dtype]}
        return {}

    def _row_stride(self) -> Values:
        """The dimension that, given a view's stride as its value, makes that the argument's."""
        for name, _, _, stride in self._tensors:
            if not stride or isinstance(self._declared[name].row_stride, int):
                continue
            for field in self._op.fields.values():
                if field.choices or field.name in self._known or field.name in self._extents():
                    continue
                if self._evaluate(self._known | {field.name: stride})[1][name].row_stride == stride:
                    return {field.name: stride}
        return {}

    def _default(self) -> Values:
        """Choices come first, since they decide which dimensions are extents."""
        extents = self._extents()
        for field in sorted(self._op.fields.values(), key=lambda field: not field.choices):
            default = self._defaults[field.name]
            if field.name not in self._known and field.name not in extents and isinstance(default, int):
                self._assumed[field.name] = default
                return {field.name: default}
        return {}

    def _spatial(self) -> Values:
        """`spatial` takes the axes that the other extents leave. No other split is guessed: a wrong one may fit too."""
        choices = {name: value for name, value in self._known.items() if self._op.fields[name].choices}
        declared = self._evaluate(choices | self._assumed)[1]
        for name, _, shape, _ in self._tensors:
            extents = declared[name].extents
            is_flat = len(shape) == 1 < len(extents)
            if "spatial" not in extents or is_flat or len(shape) < len(extents) - 1:
                continue
            start = extents.index("spatial")
            end = start + len(shape) - len(extents) + 1
            sizes = [*shape[:start], math.prod(shape[start:end]), *shape[end:]]
            if _agrees(extents, sizes, self._keywords) and (found := _fields_in(self._declared[name].extents, sizes)):
                return found
        return {}

    def _unsplit(self) -> Values:
        for tensor in self._tensors:
            extents = self._declared[tensor.name].extents
            if len(tensor.shape) == len(extents) and (found := _fields_in(extents, tensor.shape)):
                return found
        return {}

    def _split(self) -> Values:
        """The dimensions that come out the same in every split that fits what is known."""
        for name, _, shape, _ in self._tensors:
            extents = self._declared[name].extents
            if not any(isinstance(extent, str) for extent in extents):
                continue
            if len(shape) < len(extents):
                extents = [extent for extent in extents if extent != 1]
            fits = [sizes for sizes in _groupings(shape, len(extents)) if _agrees(extents, sizes, {})]
            if not fits:
                wanted = ", ".join("?" if extent is None else str(extent) for extent in self._declared[name].extents)
                raise self._refusal(f"{name} has shape {shape}, which is not ({wanted}) or a split of that")
            if found := dict(set.intersection(*(set(_fields_in(extents, sizes).items()) for sizes in fits))):
                return found
        return {}

    def _unknown_fields(self) -> _native.Error:
        unknown = [field for field in self._op.fields.values() if field.name not in self._known]
        names = [field.name for field in unknown if not field.has_default] or [field.name for field in unknown]
        for name, _, shape, _ in self._tensors:
            if any(isinstance(extent, str) for extent in self._declared[name].extents):
                return self._refusal(f"the shape {shape} of {name} splits in several ways: pass {'= or '.join(names)}=")
        given = {tensor.name for tensor in self._tensors}
        inputs = [name for name, role, is_optional in self._op.arguments.values() if role == "in" and not is_optional]
        missing = "".join(f"; {name} is required, and is missing" for name in inputs if name not in given)
        return self._refusal(f"the tensors do not tell {', '.join(names)}: pass {'=, '.join(names)}={missing}")
