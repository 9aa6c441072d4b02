"""A model as it is at one moment, at work on inputs under one set of options and their limits."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from dedux.errors import EXHAUSTION, InputError, LimitError, as_limit
from dedux.formats.factors import factors_of_text
from dedux.formats.inputs import Encoded, InputEncoder
from dedux.interface import Declaration
from dedux.options import RunOptions
from dedux.results import Result
from dedux.runtime.arguments import Arguments
from dedux.runtime.loading import paths_in
from dedux.runtime.oversight import Allowance
from dedux.runtime.snapshot import Snapshot
from dedux.runtime.tasks import Use
lazy from dedux.forest.chart import Chart
lazy from dedux.model import Model
lazy from dedux.spec import Spec


class Origin:
    """All that it takes to load a model again. Unpickled from a parcel, it is that model."""

    def __init__(self, spec: Spec, arguments: Arguments) -> None:
        self.spec, self.arguments, self.folder = spec, arguments, Path.cwd()
        self.files = [self.folder / x for given in arguments.data.values() for x in paths_in(given)]
        self._statuses = list(map(_status, self.files))

    def changed_files(self) -> list[Path]:
        return [x for x, then in zip(self.files, self._statuses, strict=True) if _status(x) != then]


def _status(path: Path) -> object:
    with suppress(OSError, ValueError):
        return (status := path.stat()).st_size, status.st_ctime_ns
    return None


class Job:
    """`replaced` has the facts that `Model.update` has put in the snapshot."""

    def __init__(
        self,
        origin: Origin,
        encoder: InputEncoder,
        snapshot: Snapshot,
        replaced: dict[Declaration, Any],
        options: RunOptions,
        use: Use,
    ) -> None:
        self.origin, self.encoder, self.snapshot, self.replaced = (
            origin,
            encoder,
            snapshot,
            replaced,
        )
        self.options, self.runner = options, snapshot.runner(options, use)
        self.folder: str | None = None  # on a worker: where the paths that inputs name start from

    def __reduce__(self) -> tuple[Any, ...]:
        loaded = self.snapshot.loaded
        state = (loaded.params, loaded.weights, self.replaced, self.options, self.runner.use)
        return _resume, (self.origin, state, str(Path.cwd()))

    def run(self, given: Any) -> Result:
        with self._allowance():
            try:
                encoded = self._encode(given)
                result = self._run(encoded, 0)
            except EXHAUSTION as error:
                raise as_limit(error) from None
        result.id = encoded.id or 0
        return result

    def attempt(self, numbered: tuple[int, Any]) -> tuple[int | None, Result]:
        """Also the id that the input gives itself. A failure is a result."""
        encoded = Encoded()
        with self._allowance():
            try:
                encoded = self._encode(numbered[1])
                return encoded.id, self._run(encoded, numbered[0])
            except InputError as error:
                message = str(error)
            except EXHAUSTION as error:
                message = str(as_limit(error))
            return encoded.id, Result(0, None, error=message)

    def chart(self, given: Any) -> Chart:
        with self._allowance():
            return self.runner.chart(self._encode(given), self.snapshot)

    def apply[Outcome](
        self,
        function: Callable[[Chart], Outcome],
        past_limit: Callable[[str], Outcome] | None,
        numbered: tuple[int, Any],
    ) -> Outcome:
        with self._allowance():
            try:
                return function(self.runner.chart(self._encode(numbered[1]), self.snapshot))
            except InputError as error:
                kind, message = type(error), str(error)
            except EXHAUSTION as error:
                kind, message = LimitError, str(as_limit(error))
        if past_limit and kind is LimitError:
            return past_limit(message)
        raise kind(f"input {numbered[0] + 1}: {message}")

    def _allowance(self) -> Allowance:
        return Allowance(self.options.max_seconds, self.options.max_memory)

    def _encode(self, given: Any) -> Encoded:
        encoded = self.encoder.encode(given, self.options)
        if folder := self.folder:
            encoded.files = [(d, [folder / x for x in paths]) for d, paths in encoded.files]
        return encoded

    def _run(self, encoded: Encoded, number: int) -> Result:
        result = self.runner.run(encoded, self.snapshot, number)
        if factors := self.options.output_factors:
            for derivation in result.derivations:
                derivation.output = factors_of_text(derivation.output, factors)
        return result


def _resume(model: Model, state: tuple[Any, ...], folder: str) -> Job:
    job = model.job_as_if_updated(*state)
    job.folder = folder
    return job
