"""Users' kernels in C and C++."""

from pathlib import Path
from typing import NamedTuple

from . import _native
from ._arguments import FilePath, Steps, as_count, warn_of
from ._native import Error


class Plugin:
    """A C or C++ file, compiled and loaded, or a shared object. Calls take it as `plugin`, and `run` among its kernels.

    The compiler's errors are in the `Error` that this raises, and its warnings are `Note`s.
    """

    def __init__(self, path: FilePath) -> None:
        self.path = Path(path).absolute()
        said: list[str] = []
        try:
            self._native = _native.load_plugin(path, said.append)
        except Error as error:
            raise type(error)("\n".join([str(error), *said])) from None
        warn_of(["\n".join(said)] if said else [])

    @property
    def name(self) -> str:
        return self._native.name

    def __reduce__(self) -> tuple[type["Plugin"], tuple[Path]]:
        return Plugin, (self.path,)


def as_plugin(plugin: Plugin | FilePath) -> Plugin:
    return plugin if isinstance(plugin, Plugin) else Plugin(plugin)


class CheckedCase(NamedTuple):
    """The last three are empty unless the case failed."""

    case: str
    verdict: str
    pairs: int
    input: str
    problem: str
    hint: str


def check(
    plugin: Plugin | FilePath,
    *,
    measure: str | None = None,
    cost: str | None = None,
    steps: Steps | None = None,
    normalised: bool | None = None,
    seed: int = 1,
) -> list[CheckedCase]:
    """Tests a plug-in against the naive kernel, as `sketchwarp check` does. It passes if no case has a `problem`."""
    native = as_plugin(plugin)._native
    options = _native.Options(measure, cost, "none", steps, normalised, False, (), "auto", None, 1, False, native)
    return [CheckedCase(*row) for row in _native.check(native, options, as_count(seed, "seed"))]
