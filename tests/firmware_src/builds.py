"""Builds are most of what the game's tests cost, so each image is made once, whatever it is called."""

from dataclasses import replace

from rcxc.build import build_all

_BUILT = {}


def build_once(requests):
    keys = [(r.path, r.target, frozenset(r.defines.items())) for r in requests]
    new = {key: request for key, request in zip(keys, requests, strict=True) if key not in _BUILT}
    _BUILT.update(zip(new, build_all(list(new.values())), strict=True))
    return [replace(_BUILT[key], name=r.name) for key, r in zip(keys, requests, strict=True)]
