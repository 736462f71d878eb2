"""A pass's options as text: `max-clones=5 keep=a,b`."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from pyopt.ir.diagnostics import PassError, did_you_mean
from pyopt.pipeline.booleans import boolean
from pyopt.pipeline.passes import Pass
from pyopt.pipeline.syntax import read_items, read_options, unwrap


class Option(NamedTuple):
    name: str
    field: str
    type: Any
    default: Any
    help: str

    @property
    def choices(self) -> list[str]:
        """The values that it takes, if it takes only a few."""
        return [spell_value(value) for value in get_args(self.type)] if get_origin(self.type) is Literal else []


def _option_name(field: str) -> str:
    """`max_clones` is `max-clones`, and `except_` is `except`."""
    return field.removesuffix("_").replace("_", "-")


def options_of(kind: type[Pass]) -> Iterator[Option]:
    fields = dataclasses.fields(kind.with_fields())
    hints = get_type_hints(kind) if fields else {}
    for field in fields:
        default = None if field.default is dataclasses.MISSING else field.default
        yield Option(_option_name(field.name), field.name, hints[field.name], default, field.metadata.get("help", ""))


def make_pass(kind: type[Pass], text: str) -> Pass:
    try:
        values = _values(kind, text) if text.strip() else {}
    except ValueError as problem:
        error = PassError(f"<Pass-Options-Parser>: {problem}")
        raise error.note(f"failed to add `{kind.name}` with options `{text}`") from None
    for field in dataclasses.fields(kind.with_fields()):
        if field.name not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise PassError(f"`{kind.name}` needs the option {_option_name(field.name)}")
    return kind(**values)


def _values(kind: type[Pass], text: str) -> dict[str, Any]:
    """By field. A list gathers the items of each mention, and of any other option the last one counts."""
    known = {option.name: option for option in options_of(kind)}
    values: dict[str, Any] = {}
    for name, given in read_options(text):
        if name not in known:
            raise ValueError(f"no such option {name}{did_you_mean(name, list(known))}")
        option = known[name]
        value = _convert(given or "", option.type, name)
        values[option.field] = values.get(option.field, ()) + value if isinstance(value, tuple) else value
    return values


def _convert(text: str, type_: Any, name: str) -> Any:
    arguments = [argument for argument in get_args(type_) if argument is not type(None)]
    if get_origin(type_) in (tuple, list):
        return tuple([_convert(item, arguments[0], name) for item in read_items(text)])
    text = unwrap(text)
    if get_origin(type_) is Literal:
        if text not in arguments:
            raise ValueError(f"for the --{name} option: '{text}' is not one of {', '.join(arguments)}")
        return text
    if arguments:
        return _convert(text, arguments[0], name)
    if type_ is bool:
        return boolean(text, name)
    try:
        return type_(text)
    except ValueError:
        raise ValueError(f"for the --{name} option: '{text}' value invalid for {type_.__name__} argument!") from None


def spell_value(value: Any) -> str:
    if isinstance(value, tuple):
        return "{" + ",".join(map(spell_value, value)) + "}"
    text = str(value).lower() if isinstance(value, bool) else str(value)
    return f"{{{text}}}" if any(character in text for character in " \t\n,") else text


def spell_pass(pass_: Pass, *, with_defaults: bool = True) -> str:
    """As in a pipeline: the name, and every option that has a value."""
    stated = [(option, getattr(pass_, option.field)) for option in options_of(type(pass_))]
    values = {option.name: value for option, value in stated if with_defaults or value != option.default}
    words = [f"{name}={spell_value(value)}" for name, value in sorted(values.items()) if value not in ((), None)]
    return pass_.name + (f"{{{' '.join(words)}}}" if words else "")
