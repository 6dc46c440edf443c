"""From a CVXPY expression to an affine function of the graph and of nonlinear atoms of it."""

import math
from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import cvxpy as cp
import numpy as np
from scipy import sparse, special

from ._affine import Affine, added, compact, is_zero, moved
from ._errors import refusal
from ._linear import Graph, Linear, Numbers, Shape
from ._patterns import Pattern, Probes

Function: TypeAlias = Literal[
    "abs", "square", "huber", "neg-log", "kl", "norm", "row-norms", "max", "max-abs",
    "nuclear-norm", "spectral-norm", "max-eigenvalue", "neg-log-det",
]  # fmt: skip


class Atom(Linear):
    """A convex function of an affine `argument`. The first five act on each entry."""

    def __init__(
        self, source: Any, shape: Shape, function: Function, argument: Affine, parameter: Numbers
    ) -> None:
        super().__init__(shape)
        self.on_graph_only = False
        self.source, self.function = source, function
        self.argument, self.parameter = argument, parameter


def class_name(node: Any) -> str:
    """Names outlast the modules and the spellings of CVXPY's versions. A subclass has none."""
    kind = type(node)
    return kind.__name__.lower() if kind.__module__.startswith("cvxpy.") else ""


def value_of(constant: Any) -> Any:
    """An array, which may be sparse."""
    value = constant.value if isinstance(constant, cp.Expression) else constant
    if value is None:
        raise cp.error.ParameterError(f"{constant} has no value; give each Parameter one")
    entries = sparse.csr_array(value).data if sparse.issparse(value) else value
    if np.iscomplexobj(entries) or np.isnan(entries).any():
        raise refusal(constant, "it has NaN or complex numbers")
    return value if sparse.issparse(value) else np.asarray(value, dtype=float)


def numbers_of(constant: Any) -> Numbers:
    value = value_of(constant)
    return compact(value.toarray() if sparse.issparse(value) else value)


class Reader:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        self.probes = Probes(graph)
        self._known: dict[int, tuple[Any, Affine]] = {}
        self._patterns: dict[Affine, Pattern] = {}

    def pattern(self, form: Affine) -> Pattern:
        if form not in self._patterns:
            self._patterns[form] = Pattern(form, self.probes)
        return self._patterns[form]

    def read(self, node: Any) -> Affine:
        if id(node) not in self._known:
            self._known[id(node)] = (node, self._read(node))
        return self._known[id(node)][1]

    def affine(self, node: Any, within: Any) -> Affine:
        form = self.read(node)
        if not form.on_graph_only:
            raise refusal(within, "its argument is not affine")
        return form

    def _read(self, node: Any) -> Affine:
        name = class_name(node)
        if node.size == 0:
            raise refusal(node, "it is empty")
        if isinstance(node, cp.Variable):
            return Affine(node.shape, self.graph)
        # These three keep one number from being spread over a whole matrix.
        if name not in ("promote", "negexpression", "addexpression") and node.is_constant():
            numbers = numbers_of(node)
            return Affine(
                node.shape, None, numbers.reshape(node.shape) if np.ndim(numbers) else numbers
            )
        if name in _MOVES:
            return moved(node.shape, node.numeric, [self.read(one) for one in node.args])
        if name in _AFFINE:
            return _AFFINE[name](self, node)
        if name not in _NONLINEAR:
            raise refusal(node, f"it has no term or set for {type(node).__name__}")
        forms = [self.read(one) for one in node.args]
        if all(form.on_graph_only and self.pattern(form).vanishes() for form in forms):
            value = np.reshape(node.numeric([np.array(f.constants) for f in forms]), node.shape)
            return Affine(node.shape, None, numbers_of(value))
        return _NONLINEAR[name](self, node)

    def atom(self, node: Any, function: Function, argument: Affine, parameter: Any = 0.0) -> Affine:
        if not argument.on_graph_only:
            raise refusal(node, "its argument is not affine")
        if not (np.isfinite(argument.constant).all() and np.isfinite(parameter).all()):
            raise refusal(node, "a constant in its argument is not finite")
        entrywise = function in ("abs", "square", "huber", "neg-log", "kl")
        shape = argument.shape if entrywise else argument.shape[: int(function == "row-norms")]
        return Affine(shape, Atom(node, shape, function, argument, parameter))

    def constant(self, node: Any, position: int) -> Numbers:
        """An argument of an entrywise function, in that function's shape."""
        form = self.read(node.args[position])
        if form.linear is not None:
            raise refusal(node, f"its argument {node.args[position]} must be constant")
        return form.broadcast(node.shape).constant


def _first(reader: Reader, node: Any) -> Affine:
    return reader.read(node.args[0])


def _transpose(reader: Reader, node: Any) -> Affine:
    form = _first(reader, node)
    if len(form.shape) == 2 and (node.axes is None or node.axes[0] % 2 == 1):
        return form.transposed()
    return moved(node.shape, node.numeric, [form])


def _variable_side(node: Any) -> int:
    if not any(one.is_constant() for one in node.args):
        raise refusal(node, "one factor must be constant")
    return int(node.args[0].is_constant())


def _multiply(reader: Reader, node: Any) -> Affine:
    side = _variable_side(node)
    form = reader.read(node.args[side]).broadcast(node.shape)
    return form.times(_finite(node, reader.constant(node, 1 - side)))


def _divide(reader: Reader, node: Any) -> Affine:
    with np.errstate(divide="ignore"):
        factor = _finite(node, np.divide(1.0, reader.constant(node, 1)))
    return _first(reader, node).broadcast(node.shape).times(factor)


def _finite(node: Any, factors: Any) -> Any:
    if not np.isfinite(factors).all():
        raise refusal(node, "a factor is not finite")
    return factors


def _matmul(reader: Reader, node: Any) -> Affine:
    if any(one.ndim == 0 for one in node.args):
        return _multiply(reader, node)
    if any(one.ndim > 2 for one in node.args):
        raise refusal(node, "it multiplies arrays of more than two dimensions")
    side = _variable_side(node)
    form, matrix = reader.read(node.args[side]), value_of(node.args[1 - side])
    matrix = matrix.reshape(1, -1) if matrix.ndim == 1 else (matrix if side else matrix.T)
    if sparse.issparse(matrix):
        matrix = sparse.csr_array(matrix)
    _finite(node, matrix.data if sparse.issparse(matrix) else matrix)
    if len(form.shape) == 1:
        return form.reshaped((form.size, 1)).after(matrix).reshaped(node.shape)
    # XA is the transpose of AᵀXᵀ.
    product = form.after(matrix) if side else form.transposed().after(matrix).transposed()
    return product.reshaped(node.shape)


def _trace(reader: Reader, node: Any) -> Affine:
    form = _first(reader, node)
    diagonal = form.moved(form.shape[:-1], lambda array: array.diagonal(0, -2, -1))
    return diagonal.summed(node.shape, -1)


def _square(reader: Reader, node: Any, form: Affine) -> Affine:
    factor, inner = form.factored()
    if isinstance(inner, Atom) and inner.function in ("abs", "norm") and is_zero(form.constant):
        squares = reader.atom(node, "square", inner.argument)
        return (squares if inner.function == "abs" else squares.summed((), None)).times(factor**2)
    return reader.atom(node, "square", form)


def _power(reader: Reader, node: Any) -> Affine:
    exponent = numbers_of(node.p)
    if exponent not in (1, 2):
        raise refusal(node, "the only power that it takes is the square")
    form = _first(reader, node)
    return form if exponent == 1 else _square(reader, node, form)


def _quad_over_lin(reader: Reader, node: Any) -> Affine:
    divisor = reader.constant(node, 1)
    if not 0 < divisor < math.inf:
        raise refusal(node, "its divisor must be positive")
    squares = _square(reader, node, _first(reader, node))
    return squares.summed(node.shape, getattr(node, "axis", None)).times(1 / divisor)


def _whole(function: Function, sign: float = 1.0) -> Callable[[Reader, Any], Affine]:
    """For a function of a whole array. A sign of -1 mirrors it, as `min` mirrors `max`."""

    def read(reader: Reader, node: Any) -> Affine:
        if node.size > 1:
            raise refusal(node, "it takes this function of a whole array, and not along an axis")
        atom = reader.atom(node, function, _first(reader, node).times(sign))
        return atom.times(sign).reshaped(node.shape)

    return read


def _pnorm(reader: Reader, node: Any) -> Affine:
    if node.p != 2:
        raise refusal(node, "the only norms of a vector that it takes are 1, 2 and inf")
    form = _first(reader, node)
    if node.size > 1 and len(form.shape) == 2:
        rows = form if node.axis % 2 == 1 else form.transposed()
        return reader.atom(node, "row-norms", rows).reshaped(node.shape)
    return _whole("norm")(reader, node)


def _norm1(reader: Reader, node: Any) -> Affine:
    form = _first(reader, node)
    # As in `mixed_norm`, where the lengths have no sign to drop.
    is_lengths = isinstance(form.linear, Atom) and form.linear.function == "row-norms"
    sizes = form if is_lengths and is_zero(form.constant) else reader.atom(node, "abs", form)
    return sizes.summed(node.shape, node.axis)


def _extreme(sign: float) -> Callable[[Reader, Any], Affine]:
    """The larger of a and b is (a + b + |a - b|) / 2."""

    def read(reader: Reader, node: Any) -> Affine:
        if len(node.args) != 2:
            raise refusal(node, "it takes this function of two arguments only")
        a, b = (reader.read(one) for one in node.args)
        return (a + b + reader.atom(node, "abs", a - b).times(sign)).times(0.5)

    return read


def _divergence(reader: Reader, node: Any) -> Affine:
    """x log(x / y) - x + y, where one of the two is constant."""
    x, y = (reader.affine(one, node).broadcast(node.shape) for one in node.args)
    fixed = x if x.linear is None else y
    if fixed.linear is not None or np.min(fixed.constant) < 0:
        raise refusal(node, "one argument must be constant, and not negative")
    if fixed is y:
        return reader.atom(node, "kl", x, y.constant)
    logs = reader.atom(node, "neg-log", y).times(x.constant)
    return (logs - x + y).plus(special.xlogy(x.constant, x.constant))


def _relative_entropy(reader: Reader, node: Any) -> Affine:
    return _divergence(reader, node) + _first(reader, node) - reader.read(node.args[1])


def _entropy(reader: Reader, node: Any) -> Affine:
    x = _first(reader, node)
    return (reader.atom(node, "kl", x, 1.0) + x).plus(-1.0).times(-1.0)


_MOVES = {
    *("index", "special_index", "reshape", "broadcast_to", "diag_mat", "diag_vec", "upper_tri"),
    *("hstack", "vstack", "concatenate"),
}

_AFFINE: dict[str, Callable[[Reader, Any], Affine]] = {
    "addexpression": lambda reader, node: added([reader.read(one) for one in node.args]),
    "negexpression": lambda reader, node: _first(reader, node).times(-1.0),
    "promote": lambda reader, node: _first(reader, node).reshaped(()).broadcast(node.shape),
    "sum": lambda reader, node: _first(reader, node).summed(node.shape, node.axis),
    "transpose": _transpose,
    "multiply": _multiply,
    "divexpression": _divide,
    "mulexpression": _matmul,
    "trace": _trace,
    **dict.fromkeys(("conj", "real", "symmetric_wrap", "hermitian_wrap", "psd_wrap"), _first),
    **dict.fromkeys(("nsd_wrap", "nonneg_wrap", "nonpos_wrap"), _first),
}

_NONLINEAR: dict[str, Callable[[Reader, Any], Affine]] = {
    "abs": lambda reader, node: reader.atom(node, "abs", _first(reader, node)),
    "norm1": _norm1,
    "log": lambda reader, node: reader.atom(node, "neg-log", _first(reader, node)).times(-1.0),
    "log1p": lambda reader, node: reader.atom(
        node, "neg-log", _first(reader, node).plus(1.0)
    ).times(-1.0),
    "log_det": lambda reader, node: _whole("neg-log-det")(reader, node).times(-1.0),
    **dict.fromkeys(
        ("huber", "huberatom"),
        lambda reader, node: reader.atom(node, "huber", _first(reader, node), numbers_of(node.M)),
    ),
    **dict.fromkeys(("power", "powerapprox"), _power),
    **dict.fromkeys(("pnorm", "pnormapprox"), _pnorm),
    "quad_over_lin": _quad_over_lin,
    "norm_inf": _whole("max-abs"),
    "max": _whole("max"),
    "min": _whole("max", -1.0),
    "normnuc": _whole("nuclear-norm"),
    "sigma_max": _whole("spectral-norm"),
    "lambda_max": _whole("max-eigenvalue"),
    "maximum": _extreme(1.0),
    "minimum": _extreme(-1.0),
    "kl_div": _divergence,
    "rel_entr": _relative_entropy,
    "entr": _entropy,
}
