"""Which rules are extracted, and with which features."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

from dedux.errors import OptionError, suggest
from dedux.options import flag
from dedux.training.extraction.native import MAX_GAPS, MAX_SPAN

CDEC = (
    "EgivenFCoherent",
    "SampleCountF",
    "CountEF",
    "MaxLexFgivenE",
    "MaxLexEgivenF",
    "IsSingletonF",
    "IsSingletonFE",
)
MOSES = ("FgivenE", "LexFgivenE", "EgivenF", "LexEgivenF")
SMOOTHED = ("SmoothEgivenF", "SmoothFgivenE", "Rarity", "UnalignedF", "UnalignedE")
SHAPE = ("NoGap", "OneGap", "TwoGaps", "Reorders")
LABELS = ("LabelsGivenRule", "Constituent", "Unlabelled")
FEATURES = (*CDEC, *MOSES, *SMOOTHED, *SHAPE, *LABELS)
REORDERINGS = (None, "word", "phrase")  # in the order of DxReordering


@dataclass(frozen=True)
class Settings:
    """The defaults are cdec's. Each value can be saved as JSON."""

    max_gaps: int = 2
    max_symbols: int = 5  # words and gaps, on the source side
    max_span: int = 15  # words of the bitext that a rule covers, on either side
    samples: int = 300  # matches of each source side; 0 takes them all
    max_targets: int = 0  # the most frequent of each source side; 0 keeps them all
    loose: bool = False  # whether a rule or a gap may begin or end with an unaligned word
    features: tuple[str, ...] = CDEC
    reordering: str | None = None  # how phrases' orientations are judged: by "word" or by "phrase"

    def __post_init__(self) -> None:
        for name, least, most in (
            ("max_gaps", 0, MAX_GAPS),
            ("max_symbols", 1, MAX_SPAN),
            ("max_span", 1, MAX_SPAN),
            ("samples", 0, 10**9),
            ("max_targets", 0, 10**9),
        ):
            value = getattr(self, name)
            if not isinstance(value, int) or not least <= value <= most:
                raise OptionError(f"{flag(name)} must be from {least} to {most}, not {value!r}")
        if self.reordering not in REORDERINGS:
            raise OptionError(f"orientations are judged by word or phrase, not {self.reordering!r}")
        if self.reordering and self.max_gaps:
            raise OptionError("lexicalised reordering is for phrases, which have no gaps")
        names = self.features
        names = names.replace(",", " ").split() if isinstance(names, str) else names
        for name in names:
            if name not in FEATURES:
                remedy = suggest(str(name), FEATURES, f"use: {', '.join(FEATURES)}")
                raise OptionError(f"there is no standard feature `{name}`; {remedy}")
        object.__setattr__(self, "features", tuple(dict.fromkeys(names)))


_MOSES = Settings(max_gaps=0, max_symbols=7, max_span=7, samples=0, loose=True, features=MOSES)
_HIERO = Settings(max_targets=20, features=(*CDEC, "FgivenE", *SMOOTHED, *SHAPE))
PRESETS = {
    "cdec": Settings(),
    "moses": _MOSES,
    "hiero": _HIERO,
    "samt": replace(_HIERO, features=(*_HIERO.features, *LABELS)),
    "phrase": replace(
        _MOSES,
        samples=300,
        max_targets=20,
        reordering="phrase",
        features=(*CDEC, *MOSES, *SMOOTHED),
    ),
}


def choose_settings(base: str | Settings, changes: Mapping[str, Any]) -> Settings:
    if not isinstance(base, Settings) and base not in PRESETS:
        raise OptionError(f"the preset must be one of {', '.join(PRESETS)}, not {base!r}")
    known = [field.name for field in fields(Settings)]
    for name in changes.keys() - known:
        remedy = suggest(name, known, f"use: {', '.join(known)}")
        raise OptionError(f"an extractor has no setting `{name}`; {remedy}")
    return replace(base if isinstance(base, Settings) else PRESETS[base], **changes)
