"""The field's usual dynamic programs, each with a model and a maker of inputs of any size."""

import random
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import product

import numpy as np

TAGS, WORDS = ["S", "A", "B"], ["x", "y", "z"]


@dataclass(frozen=True)
class Program:
    text: str
    input: Callable[[int], object]
    model: dict = field(default_factory=dict)
    largest: int = 33


def table(*columns, density=1.0, scale=1.0):
    r = random.Random(repr(columns))
    rows = [(*args, scale * r.uniform(0.1, 1)) for args in product(*columns)]
    return [row for row in rows if r.random() < density]


def scores(*shape):
    return np.random.default_rng(shape).normal(size=shape)


def words(size, seed=0):
    return random.Random(size + seed).choices(WORDS, k=size)


def numbered(values):
    return list(enumerate(values))


def numbers(size, most):
    return random.Random(size).choices(range(1, most + 1), k=size)


def length(size):
    return {"n": [(size,)]}


def two_strings(size):
    other = size * 2 // 3
    return {"a": numbered(words(size)), "b": numbered(words(other, 99)), "n": [(size, other)]}


STRINGS = "input a(i: int, w: symbol). input b(j: int, w: symbol). input n(a: int, b: int)."
GRAMMAR = """
    use sentence.
    model lexical(x: symbol, w: symbol). model binary(x: symbol, y: symbol, z: symbol).
"""
RULES = {"lexical": table(TAGS, WORDS), "binary": table(TAGS, TAGS, TAGS, density=0.5)}

PROGRAMS = {
    "cky": Program(
        GRAMMAR
        + """
        model unary(x: symbol, y: symbol).
        span(X, I, J) <- word(W, I, J), lexical(X, W) yields [X W].
        span(X, I, J) <- span(Y, I, J), unary(X, Y).
        span(X, I, K) <- span(Y, I, J), span(Z, J, K), binary(X, Y, Z).
        goal <- length(N), span("S", 0, N).""",
        words,
        RULES | {"unary": [("S", "A", 0.3), ("A", "B", 0.2)]},
    ),
    "cky_by_width": Program(
        GRAMMAR
        + """
        span(I, 1, X) <- word(W, I, _), lexical(X, W).
        span(I, A + B, X) <- span(I, A, Y), span(I + A, B, Z), binary(X, Y, Z).
        goal <- length(N), span(0, N, "S").""",
        words,
        RULES,
    ),
    "cky_inclusive": Program(
        GRAMMAR
        + """
        span(I, I, X) <- word(W, I, _), lexical(X, W).
        span(I, K, X) <- binary(X, Y, Z), span(I, J, Y), span(J + 1, K, Z).
        goal <- length(N), span(0, N - 1, "S").""",
        words,
        RULES,
    ),
    "span_scores": Program(
        """
        input score(i: int, j: int, label: int). input n(n: int).
        span(I, I + 1) <- score(I, I + 1, _).
        span(I, K) <- span(I, J), span(J, K), score(I, K, _).
        goal <- n(N), span(0, N).""",
        lambda size: length(size) | {"score": scores(size + 1, size + 1, 3)},
    ),
    "eisner_with_directions": Program(
        """
        input arc(h: int, d: int). input n(n: int).
        done(I, I, "L") <- n(N), I in 0..N.
        done(I, I, "R") <- n(N), I in 0..N.
        open(I, K, "R") <- done(I, J, "R"), done(J + 1, K, "L"), arc(I, K).
        open(I, K, "L") <- done(I, J, "R"), done(J + 1, K, "L"), arc(K, I).
        done(I, K, "R") <- open(I, J, "R"), done(J, K, "R").
        done(I, K, "L") <- done(I, J, "L"), open(J, K, "L").
        goal <- n(N), done(0, N, "R").""",
        lambda size: length(size) | {"arc": scores(size + 1, size + 1)},
    ),
    "bilexical": Program(
        """
        input arc(h: int, d: int). input n(n: int).
        span(I, I, I + 1) <- n(N), I in 0..N - 1.
        span(I, H, K) <- span(I, H, J), span(J, D, K), arc(H, D).
        span(I, H, K) <- span(I, D, J), span(J, H, K), arc(H, D).
        goal <- n(N), span(0, _, N).""",
        lambda size: length(size) | {"arc": scores(size, size)},
        largest=17,
    ),
    "hmm": Program(
        """
        use sentence.
        model move(a: symbol, b: symbol). model emit(t: symbol, w: symbol).
        at("S", 0).
        at(T, J) <- at(S, I), word(W, I, J), move(S, T), emit(T, W) yields $1 T.
        goal <- length(N), at(_, N).""",
        words,
        {"move": table(TAGS, TAGS), "emit": table(TAGS, WORDS, scale=1e-5)},
        largest=700,
    ),
    "trigram_hmm": Program(
        """
        use sentence.
        model move(a: symbol, b: symbol, c: symbol). model emit(t: symbol, w: symbol).
        at(0, "S", "S").
        at(J, B, C) <- at(I, A, B), word(W, I, J), move(A, B, C), emit(C, W).
        goal <- length(N), at(N, A, B), move(A, B, "S").""",
        words,
        {"move": table(TAGS, TAGS, TAGS), "emit": table(TAGS, WORDS)},
        largest=700,
    ),
    "crf": Program(
        """
        input edge(t: int, a: int, b: int). input n(n: int).
        at(0, S) <- S in 0..4.
        at(T + 1, B) <- at(T, A), edge(T, A, B).
        goal <- n(N), at(N, _).""",
        lambda size: length(size) | {"edge": scores(size, 5, 5)},
        largest=700,
    ),
    "semi_markov": Program(
        """
        input segment(i: int, width: int, y: int). model move(a: int, b: int). input n(n: int).
        at(0, 0).
        at(I + D, B) <- at(I, A), move(A, B), segment(I, D, B), D >= 1.
        goal <- n(N), at(N, _).""",
        lambda size: length(size) | {"segment": scores(size, 4, 3)},
        {"move": scores(3, 3)},
        largest=700,
    ),
    "edit_distance": Program(
        STRINGS
        + """
        d(0, 0).
        d(I + 1, J) <- d(I, J), a(I, _), weight(1).
        d(I, J + 1) <- d(I, J), b(J, _), weight(1).
        d(I + 1, J + 1) <- d(I, J), a(I, W), b(J, W).
        d(I + 1, J + 1) <- d(I, J), a(I, V), b(J, W), V != W, weight(1).
        goal <- n(N, M), d(N, M).""",
        two_strings,
    ),
    "affine_gaps": Program(
        STRINGS
        + """
        model swap(v: symbol, w: symbol).
        m(0, 0).
        m(I + 1, J + 1) <- any(I, J), a(I, V), b(J, W), swap(V, W).
        x(I + 1, J) <- m(I, J), a(I, _), weight(0.1).
        x(I + 1, J) <- x(I, J), a(I, _), weight(0.5).
        y(I, J + 1) <- m(I, J), b(J, _), weight(0.1).
        y(I, J + 1) <- y(I, J), b(J, _), weight(0.5).
        any(I, J) <- m(I, J). any(I, J) <- x(I, J). any(I, J) <- y(I, J).
        goal <- n(N, M), any(N, M).""",
        two_strings,
        {"swap": table(WORDS, WORDS)},
    ),
    "lcs": Program(
        STRINGS
        + """
        c(0, J) <- n(_, M), J in 0..M.
        c(I, 0) <- n(N, _), I in 1..N.
        c(I, J) <- c(I - 1, J - 1), a(I - 1, W), b(J - 1, W), logweight(1) yields $1 W.
        c(I, J) <- c(I - 1, J), n(N, _), I <= N.
        c(I, J) <- c(I, J - 1), n(_, M), J <= M.
        goal <- n(N, M), c(N, M).""",
        two_strings,
    ),
    "dtw": Program(
        """
        input x(i: int, v: float). input y(j: int, v: float). input n(n: int).
        cost(I, J) <- x(I, A), y(J, B), weight(abs(A - B)).
        d(0, 0) <- cost(0, 0).
        d(I, J) <- d(I - 1, J), cost(I, J).
        d(I, J) <- d(I, J - 1), cost(I, J).
        d(I, J) <- d(I - 1, J - 1), cost(I, J).
        goal <- n(N), d(N - 1, N).""",
        lambda size: length(size) | {"x": numbered(scores(size)), "y": numbered(scores(size + 1))},
    ),
    "knapsack": Program(
        """
        input item(i: int, size: int). input n(n: int).
        param capacity = 40.
        best(0, 0).
        best(I + 1, C) <- best(I, C), ?item(I, _).
        best(I + 1, C + S) <- best(I, C), item(I, S), C + S <= capacity.
        goal <- n(N), best(N, _).""",
        lambda size: (
            length(size) | {"item": [(i, s, 1 + i % 4) for i, s in numbered(numbers(size, 9))]}
        ),
    ),
    "coin_change": Program(
        """
        model coin(value: int). input n(n: int).
        paid(0).
        paid(A + C) <- paid(A), coin(C), C > 0, n(N), A + C <= N.
        goal <- n(N), paid(N).""",
        length,
        {"coin": table([1, 2, 5])},
        largest=200,
    ),
    "matrix_chain": Program(
        """
        input dim(i: int, d: int). input n(n: int).
        m(I, I + 1) <- n(N), I in 0..N - 1.
        m(I, K) <- m(I, J), m(J, K), dim(I, A), dim(J, B), dim(K, C), weight(A * B * C).
        goal <- n(N), m(0, N).""",
        lambda size: length(size) | {"dim": numbered(numbers(size + 1, 30))},
    ),
    "nussinov": Program(
        """
        use sentence.
        model pairs(a: symbol, b: symbol).
        s(I, I) <- length(N), I in 0..N.
        s(I, J + 1) <- s(I, J), word(_, J, _).
        s(I, J + 1) <- s(I, K), word(A, K, K + 1), s(K + 1, J), word(B, J, J + 1), pairs(A, B).
        goal <- length(N), s(0, N).""",
        words,
        {"pairs": [("x", "y", 2.0), ("y", "x", 3.0)]},
    ),
    "fibonacci": Program(
        """
        input n(n: int).
        f(0). f(1).
        f(I) <- f(I - 1), n(N), I in 2..N.
        f(I) <- f(I - 2), n(N), I in 2..N.
        goal <- n(N), f(N).""",
        length,
        largest=2000,
    ),
    "binomials": Program(
        """
        input n(n: int).
        c(0, 0).
        c(I + 1, K) <- c(I, K), n(N), I < N.
        c(I + 1, K + 1) <- c(I, K), n(N), I < N.
        goal <- n(N), c(N, N // 2).""",
        length,
        largest=70,
    ),
    "dag_paths": Program(
        """
        input arc(i: int, j: int). input n(n: int).
        at(0).
        at(J) <- at(I), arc(I, J), I < J.
        goal <- n(N), at(N).""",
        lambda size: length(size) | {"arc": scores(size + 1, size + 1)},
    ),
    "hmm_alignment": Program(
        STRINGS
        + """
        model translate(e: symbol, f: symbol). model jump(d: int).
        at(0, 0).
        at(J + 1, I) <- at(J, H), jump(I - H), a(I, E), b(J, F), translate(E, F).
        goal <- n(_, M), at(M, _).""",
        two_strings,
        {"translate": table(WORDS, WORDS), "jump": table(range(-4, 5))},
    ),
    "ctc": Program(
        """
        input emit(t: int, c: int). input label(s: int, c: int). input n(n: int).
        at(0, 0).
        at(T + 1, S) <- at(T, S), label(S, C), emit(T, C).
        at(T + 1, S + 1) <- at(T, S), label(S + 1, C), emit(T, C).
        at(T + 1, S + 2) <- at(T, S), label(S, B), label(S + 2, C), B != C, emit(T, C).
        goal <- n(N), at(N, S), not label(S + 1, _).""",
        lambda size: (
            length(size) | {"emit": scores(size, 4), "label": numbered(numbers(size // 2 + 1, 3))}
        ),
    ),
    "itg": Program(
        STRINGS
        + """
        model translate(e: symbol, f: symbol).
        x(I, I + 1, K, K + 1) <- a(I, E), b(K, F), translate(E, F).
        x(I, I + 1, K, K) <- a(I, _), n(_, M), K in 0..M, weight(0.1).
        x(H, J, K, M) <- x(H, I, K, L), x(I, J, L, M), weight(0.3).
        x(H, J, K, M) <- x(H, I, L, M), x(I, J, K, L), weight(0.2).
        goal <- n(N, M), x(0, N, 0, M).""",
        two_strings,
        {"translate": table(WORDS, WORDS)},
        largest=12,
    ),
    "tree_adjoining": Program(
        """
        use sentence.
        whole(I, J) <- word(_, I, J).
        gap(I, J, K, L) <- whole(I, J), whole(K, L), J < K, weight(0.5).
        gap(I, J, K, L) <- gap(I, A, B, L), gap(A, J, K, B), weight(0.3).
        whole(I, L) <- gap(I, J, K, L), whole(J, K).
        whole(I, K) <- whole(I, J), whole(J, K), weight(0.2).
        goal <- length(N), whole(0, N).""",
        words,
        largest=12,
    ),
}
