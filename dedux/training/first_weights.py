"""Where `dedux train` starts tuning: near the weights that tuning found on two dev sets."""

from dedux.interface import Interface
from dedux.training.folder import input_of, reads_gaps

_CLASSES = 0.24  # shared between the language models of classes
_COMMON = {
    "LanguageModel": 0.37,
    "LanguageModel_OOV": -0.2,
    "WordPenalty": -0.58,
    "PassThrough": -0.2,
    "EgivenFCoherent": -0.15,
    "SampleCountF": -0.09,
    "CountEF": 0.07,
    "MaxLexFgivenE": -0.1,
    "MaxLexEgivenF": -0.12,
    "IsSingletonF": -0.14,
    "IsSingletonFE": -0.16,
    "FgivenE": -0.11,
    "SmoothEgivenF": -0.22,
    "SmoothFgivenE": -0.26,
    "Rarity": -0.07,
    "UnalignedF": -0.04,
    "UnalignedE": 0.3,
}
_WITH_GAPS = {"Glue": 0.04, "NoGap": 0.09, "OneGap": 0.13, "TwoGaps": -0.08}
_WITHOUT_GAPS = {"Distortion": 0.15, "PhrasePenalty": 0.1, "EgivenF": -0.12}
_REORDERING = {"Distortion": 0.06, **{f"Reordering_{n}": 0.07 for n in range(6)}}


def first_weights(interface: Interface, language_models: list[dict[str, str]]) -> dict[str, float]:
    classes = [model["name"] for model in language_models if "classes" in model]
    own = _WITH_GAPS if reads_gaps(interface) else _WITHOUT_GAPS
    if input_of(interface, "reordering"):
        own = own | _REORDERING
    shares = {name: _CLASSES / len(classes) for name in classes}
    return interface.default_weights | _COMMON | own | shares
