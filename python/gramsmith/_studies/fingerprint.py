"""A checksum of a method or of data, which is the same in another process."""

import copyreg
import functools
import hashlib
import pickle
import sys
import sysconfig
import types
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator

_INSTALLED = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
_PLAIN = (type(None), int, float, complex, str, bytes, range, slice, np.generic)


def fingerprint(*things: Any) -> str:
    """It covers a user's code and the values that it refers to, and a library's version."""
    digest = hashlib.sha256()
    # It holds the objects, so that no other takes the id of one.
    seen: dict[int, Any] = {}
    waiting = [things]
    while waiting:
        thing = waiting.pop()
        if isinstance(thing, _PLAIN):
            digest.update(thing if isinstance(thing, bytes) else repr(thing).encode())
        elif type(thing) is tuple or id(thing) not in seen:
            seen[id(thing)] = thing
            parts = list(_parts_of(thing))
            digest.update(f"{type(thing).__name__} {len(parts)}".encode())
            waiting += parts
        digest.update(b";")
    return digest.hexdigest()


def _library_of(module: str | None) -> str | None:
    """Its name and version, unless it is the user's own code."""
    name = (module or "__main__").partition(".")[0]
    package = sys.modules.get(name)
    file = str(getattr(package, "__file__", ""))
    installed = file.startswith(_INSTALLED) or "-packages" in file
    if name != "__main__" and (installed or name in (*sys.stdlib_module_names, "gramsmith")):
        return f"{name} {getattr(package, '__version__', '')}"
    return None


def _names_in(code: types.CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, types.CodeType):
            yield from _names_in(constant)


def _parts_of_function(function: types.FunctionType) -> Iterator[Any]:
    for cell in function.__closure__ or ():
        try:
            yield cell.cell_contents
        except ValueError:  # It has no value yet.
            continue
    yield from (function.__defaults__, function.__kwdefaults__, vars(function))
    if library := _library_of(function.__globals__.get("__name__")):
        yield f"{library} {function.__qualname__}"
        return
    yield function.__code__
    yield from (function.__globals__.get(name) for name in _names_in(function.__code__))


def _parts_of_namespace(space: type | types.ModuleType) -> Iterator[Any]:
    yield space.__name__
    if library := _library_of(space.__module__ if isinstance(space, type) else space.__name__):
        yield library
        return
    yield getattr(space, "__bases__", ())
    # Python and ABC keep caches and line numbers under such names.
    yield {
        name: member
        for name, member in vars(space).items()
        if callable(member) or not name.startswith(("__", "_abc"))
    }


def _parts_of_object(thing: Any) -> Iterator[Any]:
    yield type(thing)
    if isinstance(thing, BaseEstimator):
        yield thing.get_params(deep=False)
        return
    try:
        # What pickle would store: the arguments that rebuild it, its state, and its items.
        reduce = copyreg.dispatch_table.get(type(thing))
        stored = reduce(thing) if reduce else thing.__reduce_ex__(pickle.DEFAULT_PROTOCOL)
        yield stored if isinstance(stored, str) else stored[1:3]
        yield [list(items) for items in stored[3:5] if isinstance(items, Iterator)]
    except Exception:  # An open file or a lock has no state that could be stored.
        yield list(thing) if isinstance(thing, Collection) else getattr(thing, "__name__", None)


def _parts_of(thing: Any) -> Iterator[Any]:
    if isinstance(thing, np.ndarray):
        yield from (thing.shape, thing.dtype.str)
        yield thing.tolist() if thing.dtype == object else hashlib.sha256(thing.tobytes()).digest()
    elif sparse.issparse(thing):
        rows = thing.tocsr()
        yield from (rows.shape, rows.data, rows.indices.astype(int), rows.indptr.astype(int))
    elif hasattr(type(thing), "to_numpy") and hasattr(thing, "axes"):
        yield from (thing.to_numpy(), [list(axis) for axis in thing.axes])
    elif type(thing) in (list, tuple):
        yield from thing
    elif isinstance(thing, set | frozenset):
        yield from sorted(map(fingerprint, thing))
    elif type(thing) in (dict, types.MappingProxyType):
        yield from thing.items()
    elif isinstance(thing, types.FunctionType):
        yield from _parts_of_function(thing)
    elif isinstance(thing, types.CodeType):
        yield from (thing.co_code, thing.co_consts, thing.co_names)
    elif isinstance(thing, types.MethodType):
        yield from (thing.__func__, thing.__self__)
    elif isinstance(thing, functools.partial):
        yield from (thing.func, thing.args, thing.keywords)
    elif isinstance(thing, staticmethod | classmethod | property):
        yield thing.fget if isinstance(thing, property) else thing.__func__
    elif isinstance(thing, type | types.ModuleType):
        yield from _parts_of_namespace(thing)
    elif hasattr(thing, "__wrapped__"):
        yield thing.__wrapped__
    else:
        yield from _parts_of_object(thing)
