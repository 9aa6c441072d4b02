"""Where `dedux train` starts tuning: near the weights that tuning found on two dev sets."""

from dedux.interface import Interface
from dedux.training.folder import reads_gaps

_CLASSES = 0.2  # shared between the language models of classes
_COMMON = {
    "LanguageModel": 0.4,
    "LanguageModel_OOV": -0.4,
    "WordPenalty": -0.6,
    "PassThrough": -0.3,
    "EgivenFCoherent": -0.25,
    "SampleCountF": -0.08,
    "CountEF": 0.12,
    "MaxLexFgivenE": -0.12,
    "MaxLexEgivenF": -0.04,
    "IsSingletonF": -0.1,
    "IsSingletonFE": -0.1,
    "FgivenE": -0.05,
    "SmoothEgivenF": -0.25,
    "SmoothFgivenE": -0.2,
    "Rarity": -0.08,
    "UnalignedF": -0.1,
    "UnalignedE": 0.15,
}
_WITH_GAPS = {"Glue": -0.05, "NoGap": 0.1, "OneGap": 0.1, "Reorders": -0.05}
_WITHOUT_GAPS = {"Distortion": 0.12, "PhrasePenalty": 0.1}


def first_weights(interface: Interface, language_models: list[dict[str, str]]) -> dict[str, float]:
    classes = [model["name"] for model in language_models if "classes" in model]
    own = _WITH_GAPS if reads_gaps(interface) else _WITHOUT_GAPS
    shares = {name: _CLASSES / len(classes) for name in classes}
    return interface.default_weights | _COMMON | own | shares
