"""What a run gives back."""

from dataclasses import dataclass, field
from typing import Any

from dedux.values import Value, show_value


@dataclass(frozen=True)
class Item:
    relation: str
    args: tuple[Value, ...]

    def __str__(self) -> str:
        return (
            f"{self.relation}({','.join(map(show_value, self.args))})"
            if self.args
            else self.relation
        )


@dataclass(eq=False)
class Proof:
    """An item, the rule that derived it (None for a fact), and the proofs of that rule's atoms."""

    item: Item
    rule: str | None
    children: list["Proof"] = field(default_factory=list, repr=False)


@dataclass
class Derivation:
    score: float
    output: str
    features: dict[str, float]
    tree: str | None = None  # with show_tree
    proof: Proof | None = field(default=None, repr=False)  # likewise
    alignment: list[tuple[int, int]] | None = None  # with show_alignment: (source, target)

    def to_json(self) -> dict[str, Any]:
        extras = {"tree": self.tree, "alignment": self.alignment}
        fields = {"score": self.score, "output": self.output, "features": self.features}
        return fields | {name: value for name, value in extras.items() if value is not None}


@dataclass
class Result:
    id: int
    value: float | int | bool | None
    derivations: list[Derivation] = field(default_factory=list)
    exact: bool = True  # false after pruning
    error: str | None = None  # only from run_many; run raises it

    @property
    def output(self) -> str | None:
        """That of the best derivation."""
        return self.derivations[0].output if self.derivations else None

    def to_json(self) -> dict[str, Any]:
        if self.error is not None:
            return {"id": self.id, "value": None, "error": self.error}
        derivations = (
            {"derivations": [d.to_json() for d in self.derivations]} if self.derivations else {}
        )
        return {"id": self.id, "value": self.value, **derivations, "exact": self.exact}
