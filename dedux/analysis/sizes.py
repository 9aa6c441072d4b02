"""Named sizes, their products and sums, and the size of each domain."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from typing import Any

lazy from sympy import Add, Mul, Symbol

from dedux.analysis.domains import MEMBERS, Domain, within
from dedux.check.program import Relation, plain_name


@dataclass(frozen=True, order=True)
class Size:
    rank: int  # 0 for a power of two, 1 for a length of the input, 2 for any other
    name: str
    meaning: str
    weight: float = 1  # among those of its rank, a guess at its logarithm
    vocabularies: int = 0  # how many of its columns hold the input's kind of word
    may_grow: bool = False  # with the input, in a way that the rules do not show

    @property
    def place(self) -> tuple[int, bool, str]:
        return self.rank, self.name != "n", self.name

    def to_sympy(self) -> Any:
        symbol = Symbol(self.name.removeprefix("2^"), positive=True, integer=True)
        return 2**symbol if self.rank == 0 else symbol


@dataclass(frozen=True)
class Product:
    factors: tuple[Size, ...] = ()  # sorted, with repeats

    def __mul__(self, other: Product) -> Product:
        return Product(tuple(sorted(self.factors + other.factors)))

    def __or__(self, other: Product) -> Product:
        """The least product that both divide, and so a bound on their sum."""
        return Product(tuple(sorted((Counter(self.factors) | Counter(other.factors)).elements())))

    def __str__(self) -> str:
        in_order = sorted(self.factors, key=lambda size: size.place)
        powers = Counter(size.name for size in in_order).items()
        shown = (
            f"{2**power}^{name[2:]}" if name[0] == "2" else name + f"^{power}" * (power > 1)
            for name, power in powers
        )
        return " ".join(shown) or "1"

    @cached_property
    def growth(self) -> tuple[float, ...]:
        """For comparing: the input's length counts before all else."""
        return tuple(sum(s.weight for s in self.factors if s.rank == rank) for rank in range(3))

    @cached_property
    def bulk(self) -> tuple[float, ...]:
        """For choosing between two bounds: a vocabulary is larger than a sentence is long."""
        powers, lengths, rest = self.growth
        words = sum(size.vocabularies for size in self.factors)
        return powers, lengths + words, words, rest

    @property
    def in_length(self) -> Product:
        """With the model fixed, and every length of the input taken as n."""
        kept = (
            Size(size.rank, "n" if size.rank else "2^n", "") if size.rank < 2 else size
            for size in self.factors
            if size.rank < 2 or size.may_grow
        )
        return Product(tuple(sorted(kept)))


ONE = Product()


def multiply(products: Iterable[Product]) -> Product:
    return reduce(Product.__mul__, products, ONE)


def cover(products: Iterable[Product]) -> Product:
    return reduce(Product.__or__, products, ONE)


def least(products: Iterable[Product]) -> Product:
    return min(products, key=lambda product: product.bulk)


class Order:
    """A sum of products, up to a constant factor. The fastest-growing comes first."""

    def __init__(self, products: Iterable[Product]) -> None:
        distinct = list(dict.fromkeys(products)) or [ONE]
        kept = (p for p in distinct if not any(q != p and p | q == q for q in distinct))
        self.terms = sorted(kept, key=lambda product: product.growth, reverse=True)

    def __str__(self) -> str:
        return " + ".join(map(str, self.terms))

    @property
    def growth(self) -> tuple[float, ...]:
        return self.terms[0].growth

    @property
    def leading(self) -> Order:
        """The terms that grow fastest with the input's length."""
        return Order(term for term in self.terms if term.growth[:2] == self.growth[:2])

    @property
    def in_length(self) -> Order:
        return Order(term.in_length for term in self.leading.terms)

    def to_sympy(self) -> Any:
        return Add(*(Mul(*(size.to_sympy() for size in term.factors)) for term in self.terms))


class Sizes:
    """Gives each domain and each relation of facts a size, under a name of its own."""

    def __init__(self) -> None:
        self._named: dict[object, Size] = {}

    def of_facts(self, relation: Relation, columns: list[Domain]) -> Product:
        name = plain_name(relation.name)
        weight = max(relation.arity - 0.5, 0.5)  # a little less than if it were dense
        words = sum(domain.holds_words for domain in columns)
        return self._name(name, Size(2, name, f"the facts of `{name}`", weight, words))

    def of_domain(self, domain: Domain) -> Product:
        if domain.length:
            return Product((Size(1, domain.length, _length_meaning(domain)),))
        if MEMBERS in domain.fields and (length := domain.parts([MEMBERS])[0].length):
            return Product((Size(0, f"2^{length}", "the sets of positions"),))
        parts = domain.parts(sorted(domain.built))
        is_endless = domain in within(parts, built_only=True)
        is_open = domain.is_computed or is_endless or MEMBERS in domain.fields
        is_new = is_open or (domain.is_counted and not domain.holds_data)
        terms = [
            multiply(map(self.of_domain, domain.parts([functor])))
            for functor in sorted(domain.built)
            if not is_endless
        ]
        if not (domain.holds_data or is_new):
            return cover(terms)
        is_limited = bool(domain.params) and not is_open
        size = Size(2, *_describe(domain), 1, domain.holds_words, is_new and not is_limited)
        return cover([self._name(domain, size), *(x for x in terms if x.in_length != ONE)])

    def _name(self, key: object, size: Size) -> Product:
        if key not in self._named:
            word = size.name
            while any(other.name == f"|{word}|" for other in self._named.values()):
                word += "'"
            self._named[key] = replace(size, name=f"|{word}|")
        return Product((self._named[key],))


def _columns(domain: Domain) -> list[tuple[str, str]]:
    """Those that the user declared, if there are any."""
    own = [pair for pair in domain.declared if not pair[0].provided] or domain.declared
    own = sorted(own, key=lambda pair: (pair[0].at.line, pair[1]))
    return [(plain_name(relation.name), relation.columns[column]) for relation, column in own]


def _listed(domain: Domain) -> str:
    columns = [f"`{column}` in `{relation}`" for relation, column in _columns(domain)]
    return ", ".join(columns[:2]) + ", ..." * (len(columns) > 2)


def _describe(domain: Domain) -> tuple[str, str]:
    if columns := _columns(domain):
        word = Counter(column for _, column in columns).most_common(1)[0][0]
        return word, f"the values of {_listed(domain)}"
    variable = domain.variables.most_common(1)[0][0] if domain.variables else "_"
    if domain.params and domain.is_counted:
        return domain.params[0], f"the values of {variable}, which `{domain.params[0]}` limits"
    return variable, f"the values of the variable {variable}"


def _length_meaning(domain: Domain) -> str:
    if any(relation.provided for relation, _ in domain.declared):
        return "the words of the input" if domain.length == "n" else "the words of its target side"
    return f"the range of {_listed(domain)}"
