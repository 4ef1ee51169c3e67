from typing import TypeAlias, TypeVar, final

# A number; or the name of the unknown field that it equals; or None if it is unknown in any other way.
Term: TypeAlias = int | str | None

_Field: TypeAlias = tuple[str, list[tuple[str, int]], bool]  # name, choices, has_default
_Parameter: TypeAlias = tuple[str, int, bool]  # name, role, is_optional
_Argument: TypeAlias = tuple[str, int, bool, str, tuple[int, ...], int, int]  # then dtype, shape, nbytes, row_stride
_Plan = TypeVar("_Plan", bound=Plan)

class Error(RuntimeError): ...
class NotFoundError(Error): ...

def start() -> bool:
    """Loads the driver, and tells whether it is the emulator."""

@final
class Pack:
    def __new__(cls, path: bytes, /) -> Pack: ...
    def close(self) -> None: ...
    def ops(self) -> list[tuple[str, list[_Field], list[_Parameter]]]: ...
    def evaluate(self, op: str, known: dict[str, int], /) -> tuple[list[Term], list[tuple[Term, list[Term], Term]]]:
        """Each field's default, and each argument's type, extents (none while its rank is unknown) and row stride."""

class Plan:
    def __new__(cls: type[_Plan], pack: Pack, key: str, device: int = ..., /) -> _Plan: ...
    def __call__(self, /, **arguments: object) -> None: ...
    def _describe(self) -> tuple[str, str, bool, int, int, list[_Argument]]: ...

@final
class Call:
    def __new__(cls, pack: Pack, op: str, keywords: dict[str, object], /) -> Call: ...
    def signature(self) -> bytes:
        """All that describe() would tell, quickly."""

    def describe(self) -> tuple[str, list[tuple[str, int]], list[tuple[str, str, tuple[int, ...], int]], int]:
        """The op, the fields that keywords gave, each tensor's name, type, shape and row stride, and the device."""

    def check(self, key: str, /) -> None:
        """Raises unless the key is valid and the tensors suit it."""

    def launch(self, plan: Plan, /) -> None: ...
