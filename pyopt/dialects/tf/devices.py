"""TensorFlow's device names, such as `/job:worker/replica:0/task:1/device:TPU:0`."""

from __future__ import annotations

import re

_PART = (
    r"/(?:job:(?P<job>\*|[A-Za-z][A-Za-z0-9_]*)|replica:(?P<replica>\*|[0-9]{1,9})|task:(?P<task>\*|[0-9]{1,9})"
    r"|device:(?P<type>\*|[A-Za-z][A-Za-z0-9_]*)(?::(?P<id>\*|[0-9]{1,9}))?"
    r"|(?P<old_type>cpu|CPU|gpu|GPU):(?P<old_id>\*|[0-9]{1,9}))(?=/|\Z)"
)

Device = dict[str, str]
"""Those of `job`, `replica`, `task`, `type` and `id` that are set."""


def parse_device(name: str) -> Device | None:
    """None unless `name` is well-formed."""
    device: Device = {}
    position = 1 if name == "/" else 0
    while position < len(name):
        match = re.compile(_PART).match(name, position)
        if match is None:
            return None
        for key, value in match.groupdict().items():
            if value not in (None, "*"):
                device[key.removeprefix("old_")] = value.upper() if key == "old_type" else value
        position = match.end()
    return device


def spell_device(device: Device) -> str:
    name = "".join([f"/{key}:{device[key]}" for key in ("job", "replica", "task") if key in device])
    return name + (f"/device:{device['type']}:{device.get('id', '*')}" if "type" in device else "")
