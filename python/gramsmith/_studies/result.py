"""What a study returns."""

import json
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from .. import _core
from .._pickling import stamped, unstamped

if TYPE_CHECKING:
    import pandas as pd

_EXTENSIONS = {"latex": "tex", "markdown": "md", "html": "html"}


class StudyResult:
    """A finished study. A notebook shows its tables and figures, and `print` its paper's table.

    trials, effects, ranks : pandas frames with the columns of the CSV files of these names
    summary : all tables, as Markdown
    warnings : list of str
    folder : the results folder, or None
    """

    def __init__(self, published: _core.Published, folder: Path | None) -> None:
        self._published = published
        self._texts = published.texts()
        self.summary: str = self._texts["summary"]
        self.warnings: list[str] = self._texts["warnings"]
        self.folder = folder

    @cached_property
    def trials(self) -> "pd.DataFrame":
        return self._frame("trials")

    @cached_property
    def effects(self) -> "pd.DataFrame":
        return self._frame("effects")

    @cached_property
    def ranks(self) -> "pd.DataFrame":
        return self._frame("ranks")

    def table(self, form: Literal["latex", "markdown", "html"] = "latex") -> str:
        """Methods by data sets, for each metric. LaTeX needs `booktabs` and `graphicx`."""
        if form not in _EXTENSIONS:
            raise ValueError(f"a table is in latex, markdown or html, and not in {form!r}")
        return str(self._texts[_EXTENSIONS[form]])

    def _frame(self, name: str) -> "pd.DataFrame":
        # It takes long to import, and nothing else here needs it.
        import pandas as pd

        columns, rows = json.loads(self._texts[name])
        frame = pd.DataFrame(rows, columns=columns)
        empty = [name for name in columns if rows and frame[name].isna().all()]
        return frame.astype(dict.fromkeys(empty, float))

    @cached_property
    def _page(self) -> str:
        return self._published.page()

    def _repr_html_(self) -> str:
        return self._page

    def __repr__(self) -> str:
        return self.table("markdown").strip()

    def __getstate__(self) -> dict[str, Any]:
        kept = ("_texts", "_page", "summary", "warnings", "folder")
        return stamped({name: getattr(self, name) for name in kept})

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(unstamped(state))
