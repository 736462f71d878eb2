"""A pass's options as text: `max-clones=5 keep=a,b`."""

from __future__ import annotations

import dataclasses
from collections.abc import Iterator
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from pyopt.ir.diagnostics import PassError, did_you_mean
from pyopt.pipeline.option_syntax import boolean, split_outside_brackets, unwrap
from pyopt.pipeline.passes import Pass


class Option(NamedTuple):
    name: str
    field: str
    type: Any
    default: Any
    help: str


def options_of(kind: type[Pass]) -> Iterator[Option]:
    fields = dataclasses.fields(kind.with_fields())
    hints = get_type_hints(kind) if fields else {}
    for field in fields:
        default = None if field.default is dataclasses.MISSING else field.default
        yield Option(
            field.name.replace("_", "-"), field.name, hints[field.name], default, field.metadata.get("help", "")
        )


def make_pass(kind: type[Pass], text: str) -> Pass:
    known = {option.name: option for option in options_of(kind)} if text.strip() else {}
    values: dict[str, Any] = {}
    for word in filter(None, split_outside_brackets(text, " \t\n")):
        name, equals, value = word.partition("=")
        try:
            if name not in known:
                raise ValueError(f"no such option {name}{did_you_mean(name, list(known))}")
            option = known[name]
            converted = _convert(value if equals or option.type is not bool else "true", option.type, name)
        except ValueError as problem:
            error = PassError(f"<Pass-Options-Parser>: {problem}")
            raise error.note(f"failed to add `{kind.name}` with options `{text}`") from None
        values[option.field] = values.get(option.field, ()) + converted if isinstance(converted, tuple) else converted
    for field in dataclasses.fields(kind.with_fields()):
        if field.name not in values and field.default is field.default_factory is dataclasses.MISSING:
            raise PassError(f"`{kind.name}` needs the option {field.name.replace('_', '-')}")
    return kind(**values)


def _convert(text: str, type_: Any, name: str) -> Any:
    arguments = [argument for argument in get_args(type_) if argument is not type(None)]
    if get_origin(type_) in (tuple, list):
        items = split_outside_brackets(unwrap(text) if text.startswith("{") else text, ",")
        return tuple([_convert(item.strip(), arguments[0], name) for item in items if item])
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


def spell_pass(pass_: Pass) -> str:
    """As in a pipeline: the name, and every option that has a value."""
    values = {option.name: getattr(pass_, option.field) for option in options_of(type(pass_))}
    words = [f"{name}={spell_value(value)}" for name, value in sorted(values.items()) if value not in ((), None)]
    return pass_.name + (f"{{{' '.join(words)}}}" if words else "")
