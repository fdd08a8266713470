"""A dict that cannot be changed, so that States can share it."""

from typing import NoReturn, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class FrozenMap(dict[K, V]):
    """Reads as fast as a dict. `set` and `without` give changed copies."""

    __slots__ = ()

    def set(self, key: K, value: V) -> "FrozenMap[K, V]":
        """A copy in which the key has this value."""
        return FrozenMap({**self, key: value})

    def without(self, key: K) -> "FrozenMap[K, V]":
        """A copy that lacks the key."""
        if key not in self:
            return self
        rest = dict(self)
        del rest[key]
        return FrozenMap(rest)

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[type, tuple[dict[K, V]]]:
        return FrozenMap, (dict(self),)

    def _refuse(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError("a FrozenMap cannot be changed")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse
