"""Keeps what is costly to make, within a bound that holds however many reports and users there are."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class SizedCache(Generic[T]):
    """Drops what was used longest ago once the sizes add up to more than `room`. The latest always stays."""

    def __init__(self, room: int, size: Callable[[T], int]) -> None:
        self._room, self._size = room, size
        self._kept: OrderedDict[Hashable, T] = OrderedDict()
        self._lock = threading.Lock()

    def get(self, key: Hashable, make: Callable[[], T]) -> T:
        with self._lock:
            if key in self._kept:
                self._kept.move_to_end(key)
                return self._kept[key]
        made = make()  # outside the lock, so that others need not wait for it
        with self._lock:
            made = self._kept.setdefault(key, made)
            self._kept.move_to_end(key)
            used = sum(map(self._size, self._kept.values()))
            while used > self._room and len(self._kept) > 1:
                used -= self._size(self._kept.popitem(last=False)[1])
        return made
