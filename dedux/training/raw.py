"""Raw text in and out: sacremoses tokenises and truecases, and undoes both."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

from dedux.errors import LimitError, OptionError
from dedux.formats.lattices import MIXED_FORMATS, is_plf
from dedux.formats.sizes import check_bytes
from dedux.model import Model
from dedux.options import LIMITS, RunOptions
from dedux.results import Result
from dedux.runtime.arguments import Arguments
from dedux.runtime.spreading import Scheduler
from dedux.spec import Spec
lazy from dedux.forest.chart import Chart

SOURCE, TARGET = 0, 1
_READING = {"constrained", "input_format", "input_symbols", *LIMITS}


def _sacremoses() -> Any:
    try:
        import sacremoses
    except ImportError:
        raise OptionError("raw text needs sacremoses: pip install sacremoses") from None
    return sacremoses


class RawText:
    """`casing` has each side's truecasing model. Without them, text is put in lower case."""

    def __init__(self, languages: Sequence[str], casing: dict[str, Any] | None = None) -> None:
        moses = _sacremoses()
        self._normalizers = [moses.MosesPunctNormalizer(language) for language in languages]
        self._tokenizers = [moses.MosesTokenizer(language) for language in languages]
        self._truecasers = [moses.MosesTruecaser() for _ in languages]
        self._detokenizer = moses.MosesDetokenizer(languages[TARGET])
        self._detruecaser = moses.MosesDetruecaser()
        self.casing = casing or {}
        for side, truecaser in enumerate(self._truecasers):
            truecaser.model = self.casing.get(str(side))

    def tokenize(self, line: str, side: int) -> list[str]:
        normalized = self._normalizers[side].normalize(line)
        return list(self._tokenizers[side].tokenize(normalized, escape=False))

    def learn_casing(self, sentences: list[list[str]], side: int) -> None:
        model = self._truecasers[side].train(sentences)
        self.casing[str(side)] = {"best": model["best"], "known": model["known"]}

    def recase(self, words: list[str], side: int) -> str:
        truecaser, text = self._truecasers[side], " ".join(words)
        if truecaser.model is None:
            return text.lower()
        return str(truecaser.truecase(text, return_str=True, use_known=True))

    def prepare(self, line: str, side: int) -> str:
        return self.recase(self.tokenize(line, side), side)

    def finish(self, output: str) -> str:
        words = self._detruecaser.detruecase(output)
        return str(self._detokenizer.detokenize(words, unescape=False))


class RawModel(Model):
    """Tokenises sentences, and detokenises outputs. Lists of words and lattices pass as they
    are."""

    def __init__(self, spec: Spec, arguments: Arguments, text: RawText) -> None:
        super().__init__(spec, arguments)
        self.text = text

    def _search(self, given: Any, options: dict[str, Any]) -> Result:
        return self._finish(super()._search(self._prepare(given, options), options))

    def _search_many(
        self,
        inputs: Iterable[Any],
        threads: int | None,
        scheduler: Scheduler,
        options: dict[str, Any],
    ) -> Iterator[Result]:
        results = super()._search_many(
            self._prepare_all(inputs, options), threads, scheduler, options
        )
        return (self._finish(result) for result in results)

    def chart(self, given: Any = None, /, **options: Any) -> Chart:
        return super().chart(self._prepare(given, options), **options)

    def map_charts[T](
        self,
        function: Callable[[Chart], T],
        inputs: Iterable[Any],
        /,
        threads: int | None = None,
        scheduler: Scheduler = None,
        past_limit: Callable[[str], T] | None = None,
        **options: Any,
    ) -> Iterator[T]:
        return super().map_charts(
            function, self._prepare_all(inputs, options), threads, scheduler, past_limit, **options
        )

    def _prepare_all(self, inputs: Iterable[Any], options: dict[str, Any]) -> Iterable[Any]:
        if isinstance(inputs, str):  # a mistake, which Model reports
            return inputs
        return (self._prepare(given, options) for given in inputs)

    def _prepare(self, given: Any, overrides: dict[str, Any]) -> Any:
        options = replace(self.options, **{x: overrides[x] for x in _READING & overrides.keys()})
        form = options.input_format
        if not options.constrained:
            return self._words(given, SOURCE, form, options)
        if isinstance(given, str) and "|||" in given:
            given = given.rsplit("|||", 1)
        if not isinstance(given, list | tuple) or len(given) != 2:
            return given
        return self._words(given[0], SOURCE, form, options), self._words(
            given[1], TARGET, "auto", options
        )

    def _words(self, given: Any, side: int, form: str, options: RunOptions) -> Any:
        if not isinstance(given, str) or "\0" in given:
            return given
        try:
            check_bytes(given, options)
            self.encoder.sizes.check_lattice(given, form, options)
        except LimitError:
            return given  # to be refused, without the wait for the tokeniser
        is_text = form == "text" or (form in MIXED_FORMATS and not is_plf(given))
        return self.text.prepare(given, side).split() if is_text else given

    def _finish(self, result: Result) -> Result:
        for derivation in result.derivations:
            derivation.output = self.text.finish(derivation.output)
        return result
