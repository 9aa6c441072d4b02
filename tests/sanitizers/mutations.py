"""Damages a file in small ways, most of which leave it nearly well formed."""

import re

TOKEN = re.compile(rb"[A-Za-z_]+|[0-9]+(?:\.[0-9]+)?|\|\|\||[ \t]+|.", re.DOTALL)
NUMBERS = (
    b"0 1 2 -1 -0 255 256 32768 65536 2147483647 2147483648 4294967296 9223372036854775807 "
    b"9223372036854775808 -9223372036854775808 1e308 -1e308 1e-320 1e999 1e-99999999999 inf -inf "
    b"nan 0,5 . 1e 0x10"
).split()
PIECES = [
    *rb"||| | [ ] ( ) { } [X] [X,1] [X,2] [1] [X][X] [] <s> </s> <unk> *EPS* &#x7C; &#x".split(),
    *rb"""0-0 = ; , : - # \ " ' \end\ \data\ \2-grams: %s%n null true""".split(),
    *rb"<- _ X I ? $9 .. not use yields".split(),
    *(b"", b" ", b"\t", b"\n", b"\n\n", b"\r", b"\0", b"\xff", b"\xef\xbb\xbf"),
    *("\u2028\u00a0²٣é".encode(), "٣".encode(), b"9" * 5000, b"[" * 2000, rb"\ud800", rb"\u0000"),
]


def mutate(rng, data):
    for _ in range(rng.choice((1, 1, 1, 2, 3, 6))):
        data = _mutate_once(rng, data or b"\n")[:20_000]
    return data


def _mutate_once(rng, data):
    kind = rng.randrange(10)
    parts = data.splitlines(keepends=True) if rng.random() < 0.2 else TOKEN.findall(data)
    at, other = rng.randrange(len(parts)), rng.randrange(len(parts))
    end = at + rng.choice((1, 1, 2, 5))
    if kind < 2 and (numbers := [n for n, part in enumerate(parts) if part[:1].isdigit()]):
        parts[rng.choice(numbers)] = rng.choice(NUMBERS)
    elif kind < 4:
        parts[at : at + rng.randrange(2)] = [rng.choice(PIECES)]
    elif kind == 4:
        del parts[at:end]
    elif kind == 5:
        parts[at:end] *= rng.choice((2, 2, 3, 40, 1200))
    elif kind == 6:
        parts[at], parts[other] = parts[other], parts[at]
    elif kind == 7:
        parts[at] = parts[other]
    elif kind == 8:
        parts[at:at] = parts[other : other + end - at]
    else:
        return data[: rng.randrange(len(data))] + rng.randbytes(rng.randrange(2))
    return b"".join(parts)
