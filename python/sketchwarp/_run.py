"""Experiments."""

import json
import os
import sys
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np

from . import _native, peers
from ._arguments import FilePath
from ._kernels import Contender, Searcher
from ._plugins import Plugin, as_plugin

Kernel: TypeAlias = Callable[..., float] | Searcher | Plugin | FilePath


def _toml(value: Any) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, Mapping):
        return f"{{{', '.join(f'{key} = {_toml(item)}' for key, item in value.items())}}}"
    if isinstance(value, list | tuple | range):
        return f"[{', '.join(map(_toml, value))}]"
    return json.dumps("none" if value is None else value, ensure_ascii=False, default=os.fspath)


def _typed(texts: list[str]) -> list[Any]:
    """A column in the first type that fits it all, or else as text, with None for an empty cell."""
    for kind in (int, float, {"true": True, "false": False}.__getitem__):
        try:
            return [kind(text) if text else None for text in texts]
        except (ValueError, KeyError):
            continue
    return [text or None for text in texts]


def run(
    config: FilePath | Sequence[FilePath],
    output: FilePath,
    kernels: Mapping[str, Kernel] | None = None,
    *,
    plugin: Plugin | FilePath | None = None,
    data: FilePath | None = None,
    overrides: Mapping[str, Any] | None = None,
) -> list[dict[str, Any]]:
    """Runs experiments into a folder, as `sketchwarp run` does, and returns the rows of its results.csv.

    A config is a TOML file or the name of a built-in one. A kernel is a function of two series, a `Searcher` or a
    plug-in. The experiment "peers" also gets those of `sketchwarp.peers.installed()`. `overrides` replaces keys of the
    configs. A point at which a kernel fails has the cause in its column `failure`. Progress goes to standard error.
    """
    configs = [os.fspath(name) for name in ([config] if isinstance(config, str | os.PathLike) else config)]
    things = {**(peers.installed() if "peers" in configs else {}), **(kernels or {})}
    if plugin is not None:
        plugin = as_plugin(plugin)
        things[plugin.name] = plugin
    foreign = {
        name: as_plugin(thing)._native if isinstance(thing, Plugin | str | os.PathLike) else Contender(name, thing)
        for name, thing in things.items()
    }
    settings = [f"{key}={_toml(value)}" for key, value in (overrides or {}).items()]
    columns = _native.run(configs, settings, data, output, foreign, lambda note: print(note, file=sys.stderr))
    columns.setdefault("failure", [""] * len(columns["point"]))
    return [dict(zip(columns, values, strict=True)) for values in zip(*map(_typed, columns.values()), strict=True)]
