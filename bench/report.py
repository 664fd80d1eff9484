"""Markdown tables."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Target:
    case: str
    measured: float
    limit: float
    is_minimum: bool = False

    def row(self) -> list[str]:
        is_met = self.measured >= self.limit if self.is_minimum else self.measured <= self.limit
        bound = f"{'at least' if self.is_minimum else 'at most'} {self.limit:.4g}"
        return [self.case, f"{self.measured:.2f}", bound, "met" if is_met else "NOT MET"]


def megabytes(size: int) -> str:
    return f"{size / 2**20:,.0f}"


def print_table(title: str, head: Sequence[str], body: Iterable[Sequence[str]]) -> None:
    """The first column is text and the others are figures. A table without rows is left out."""
    rows = [head, *body]
    if len(rows) == 1 or len(head) == 1:
        return
    widths = [max(3, *map(len, column)) for column in zip(*rows)]
    rows.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"\n### {title}\n")
    for first, *others in rows:
        print("|", " | ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]), "|")
