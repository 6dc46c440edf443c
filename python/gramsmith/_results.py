"""What a solve reports, as it goes and at its end."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

import numpy as np

from . import _core
from ._arrays import Floats, Graph, Sparse, from_core, read_only
from ._factored import FactoredGraph
from ._pickling import stamped, unstamped

Status: TypeAlias = Literal[
    "optimal", "stationary", "infeasible", "iteration-limit", "time-limit", "interrupted"
]
Algorithm: TypeAlias = Literal[
    "projection",
    "admm",
    "factored",
    "newton",
    "low-rank",
    "dual-gradient",
    "nonnegative-factor",
    "rows",
    "closed-form",
]


@dataclass(frozen=True)
class Progress:
    """The state after an iteration. Alternation has no bound, rank or residuals."""

    iteration: int
    seconds: float
    error_estimate: float
    objective: float
    lower_bound: float | None
    rank: int | None
    primal_residual: float
    dual_residual: float


Callback: TypeAlias = Callable[[Progress], object]


@dataclass(frozen=True)
class SetReport:
    """What one set did. One that is not active changed nothing."""

    name: str
    violation: float
    multiplier_norm: float
    seconds: float
    active: bool


@dataclass(frozen=True, eq=False, kw_only=True)
class _Solve:
    status: Status
    objective: float
    error_estimate: float
    iterations: int
    seconds: float
    constraints: list[SetReport] = field(repr=False)
    warnings: list[str] = field(repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return stamped({name: value for name, value in vars(self).items() if name != "_resumable"})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(unstamped(state))


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(_Solve):
    """The best graph, and the evidence for it.

    `lower_bound` is a proven bound on the optimal `objective`, for a convex problem, and
    `relative_gap` is the objective less the bound, over the larger of their sizes.
    `error_estimate` is the estimated relative distance to the optimum, and `rank` that of the
    spectral iterate. If the `status` is "infeasible", `conflict` names sets that cause it.
    """

    lower_bound: float | None
    rank: int | None
    conflict: list[str] = field(repr=False)
    # None in a result that an earlier version pickled without them.
    relative_gap: float | None = None
    algorithm: Algorithm | None = None
    directed: bool = False
    _graph: Graph | FactoredGraph = field(repr=False)
    _factor: Floats | None = field(repr=False)
    _resumable: _core.Resumable | None = field(default=None, repr=False)

    @property
    def graph(self) -> Floats:
        """n by n and read-only. After a solve that made no such array, using this builds it."""
        if isinstance(self._graph, np.ndarray):
            return read_only(self._graph)
        return read_only(self._graph.toarray())

    @property
    def sparse(self) -> Sparse | None:
        """The same graph as a sparse matrix, if the solve kept to a list of entries."""
        return None if isinstance(self._graph, np.ndarray | FactoredGraph) else self._graph

    @property
    def factored(self) -> FactoredGraph | None:
        """The same graph without an n by n array, if the storage was factored."""
        return self._graph if isinstance(self._graph, FactoredGraph) else None

    @property
    def factor(self) -> Floats | None:
        """B, where B @ B.T is the spectral iterate, if a set implies PSD."""
        if isinstance(self._graph, FactoredGraph):
            return self._graph.factor
        return None if self._factor is None else read_only(self._factor)


@dataclass(frozen=True, eq=False, kw_only=True)
class KernelResult(_Solve):
    """SMKL's graph, its consensus kernel, and the weight of each given kernel in that."""

    graph: Floats = field(repr=False)
    kernel: Floats = field(repr=False)
    weights: Floats = field(repr=False)
    kernel_names: list[str] = field(repr=False)
    alpha: float


@dataclass(frozen=True, eq=False, kw_only=True)
class AlternatingResult(_Solve):
    """The graph of a method such as CLR, which is sparse if the method keeps it so.

    `alpha` is the final weight on edges between clusters, and `weights` are those of the views.
    """

    graph: Graph = field(repr=False)
    directed: bool
    components: int
    has_k_components: bool
    weights: Floats = field(repr=False)
    alpha: float


AnyResult: TypeAlias = Result | KernelResult | AlternatingResult


def _fields_of(outcome: dict[str, Any]) -> dict[str, Any]:
    fields = dict(outcome["result"])
    fields["constraints"] = [SetReport(*report) for report in fields["constraints"]]
    if isinstance(fields["graph"], tuple):
        fields["graph"] = from_core(fields["graph"])
    return fields


def result_of(outcome: dict[str, Any]) -> Result:
    fields = _fields_of(outcome)
    graph, factor = fields.pop("graph"), fields.pop("factor")
    if isinstance(graph, _core.FactoredGraph):
        graph, factor = FactoredGraph(graph), None
    return Result(**fields, _graph=graph, _factor=factor, _resumable=outcome.get("resumable"))


def any_result_of(outcome: dict[str, Any]) -> AnyResult | None:
    if outcome["result"] is None:
        return None
    if "kernel" in outcome["result"]:
        return KernelResult(**_fields_of(outcome), kernel_names=outcome["kernel_names"])
    if "components" in outcome["result"]:
        return AlternatingResult(**_fields_of(outcome))
    return result_of(outcome)


def observer_of(callback: Callback | None) -> Callable[..., bool] | None:
    if callback is None:
        return None
    if not callable(callback):
        raise ValueError(f"callback must be a function of a Progress, but is {callback!r}")

    def observe(*state: Any) -> bool:
        # Not any true value: a callback may just end in a call such as stdout.write.
        answer = callback(Progress(*state))
        return answer is True or answer is np.True_

    return observe
