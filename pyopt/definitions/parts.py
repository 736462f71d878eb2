"""The named parts of a kind of op: which of an op's operands, results, regions and properties each name means."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Any, TypeVar

from pyopt.definitions.constraints import Constraint, VariadicOfVariadic
from pyopt.definitions.properties import ANY_ATTRIBUTE, I32_ARRAY, Property, array_values, i32_array
from pyopt.ir.attributes import Attribute, DenseArrayAttr, DictionaryAttr
from pyopt.ir.diagnostics import did_you_mean
from pyopt.ir.elements import DenseElementsAttr
from pyopt.ir.operations import Operation
from pyopt.ir.types import I32, Type
from pyopt.ir.values import Value

T = TypeVar("T")
SEGMENT_SIZES, RESULT_SEGMENT_SIZES = "operandSegmentSizes", "resultSegmentSizes"
_OLD_SPELLINGS = {"operand_segment_sizes": SEGMENT_SIZES, "result_segment_sizes": RESULT_SEGMENT_SIZES}


class OpParts:
    def __init__(
        self,
        name: str,
        operands: Mapping[str, Constraint] | None,
        results: Mapping[str, Constraint] | None,
        properties: Mapping[str, Property] | None,
        regions: Sequence[str],
        successors: Sequence[str],
        same_size: bool,
    ) -> None:
        self.name = name
        self.operands = dict(operands or {})
        self.results = dict(results or {})
        self.properties = dict(properties or {})
        self.regions = tuple(regions)
        self.successors = tuple(successors)
        self._operand_grouping, self._result_grouping = _Grouping(self.operands), _Grouping(self.results)
        self.segmented = _has_segments(self.operands, SEGMENT_SIZES in self.properties, same_size)
        self.has_result_segments = _has_segments(self.results, RESULT_SEGMENT_SIZES in self.properties, same_size)
        self.size_properties = list(self._operand_grouping.nested.values())
        """The properties that only say how operands and results are grouped."""
        if self.segmented:
            self.size_properties.append(SEGMENT_SIZES)
        if self.has_result_segments:
            self.size_properties.append(RESULT_SEGMENT_SIZES)
        for sizes in self.size_properties:
            self.properties.setdefault(sizes, I32_ARRAY)
        self.defaults = {n: p.default for n, p in self.properties.items() if p.default is not None}

    def sort_attributes(
        self, properties: DictionaryAttr, attributes: DictionaryAttr
    ) -> tuple[DictionaryAttr, DictionaryAttr]:
        """Move inherent attributes to the properties, and fill in defaults."""
        if not self.properties:
            return properties, attributes
        if self.size_properties:
            properties, attributes = self._respelled(properties), self._respelled(attributes)
        inherent = {name: value for name, value in attributes.items() if name in self.properties}
        if not inherent and self.defaults.keys() <= properties.keys():
            return properties, attributes
        return DictionaryAttr.of({**self.defaults, **properties, **inherent}), attributes.without(*inherent)

    def _respelled(self, given: DictionaryAttr) -> DictionaryAttr:
        for old, new in _OLD_SPELLINGS.items():
            if old in given and new in self.properties:
                sizes = given[old]
                if isinstance(sizes, DenseElementsAttr) and sizes.type.element is I32:  # As written until 2022.
                    count = min(sizes.type.element_count or 0, len(self.operands) + len(self.results) + 1)
                    sizes = i32_array(*list(sizes.numbers()) * (count if sizes.is_splat else 1))
                given = given.without(old).updated({new: sizes})
        return given

    def operand_spans(self, count: int, properties: Mapping[str, Attribute]) -> dict[str, slice]:
        return self._operand_grouping.spans(count, properties.get(SEGMENT_SIZES) if self.segmented else None)

    def result_spans(self, count: int, properties: Mapping[str, Attribute] | None) -> dict[str, slice]:
        sizes = properties.get(RESULT_SEGMENT_SIZES) if self.has_result_segments and properties else None
        return self._result_grouping.spans(count, sizes)

    def group_operands(self, items: Sequence[T], properties: Mapping[str, Attribute]) -> dict[str, Sequence[T]]:
        """Split operands, or anything parallel to them, by the names of the definition."""
        return {name: items[span] for name, span in self.operand_spans(len(items), properties).items()}

    def group_results(
        self, items: Sequence[T], properties: Mapping[str, Attribute] | None = None
    ) -> dict[str, Sequence[T]]:
        return {name: items[span] for name, span in self.result_spans(len(items), properties).items()}

    def property_types(self, properties: Mapping[str, Attribute]) -> dict[Constraint, Type]:
        """The type variables that typed properties settle."""
        return {
            spec.type: type_
            for name, spec in self.properties.items()
            if spec.type and (type_ := getattr(properties.get(name), "type", None))
        }

    # Access by name

    def names(self) -> list[str]:
        plural = [name.rstrip("*") for name in self.regions + self.successors]
        return [*self.operands, *self.results, *self.properties, *plural]

    def operand_part(self, name: str, items: Sequence[Any], properties: Mapping[str, Attribute]) -> Any:
        """Those of `items`, which are parallel to the operands, that `name` means: one, None, or a sequence."""
        grouping = self._operand_grouping
        part = grouping.part(name, items, properties.get(SEGMENT_SIZES) if self.segmented else None)
        if grouping.nested and (sizes := grouping.nested.get(name)) is not None:
            edges = accumulate(array_values(properties[sizes]), initial=0)
            return tuple([part[start:end] for start, end in pairwise(edges)])
        return part

    def result_part(self, name: str, items: Sequence[Any], properties: Mapping[str, Attribute]) -> Any:
        sizes = properties.get(RESULT_SEGMENT_SIZES) if self.has_result_segments else None
        return self._result_grouping.part(name, items, sizes)

    def part(self, op: Operation, name: str) -> Any:
        """What `op[name]` gives."""
        if op.carried is not None:
            raise KeyError(f"'{self.name}' is carried as text, so its parts have no names")
        if name in self.operands:
            return self.operand_part(name, op.operands, op.properties)
        if (spec := self.properties.get(name)) is not None:
            stated = op.properties.get(name)
            return spec.value(None) if stated is None else spec.decode(stated)
        if name in self.results:
            return self.result_part(name, op.results, op.properties)
        if name in self.regions:
            return op.regions[self.regions.index(name)]
        for names, items in ((self.regions, op.regions), (self.successors, op.successors)):
            if name in names or f"{name}*" in names:
                return listed_part(names, name, items)
        raise KeyError(self._no_such(name))

    def set_part(self, op: Operation, name: str, value: Any) -> None:
        """What `op[name] = value` does, for an operand or a property."""
        if op.carried is None and name in self.operands:
            groups = {other: self.part(op, other) for other in self.operands} | {name: value}
            operands, sizes = self.flatten(list(groups.values()))
            op.set_operands(operands)
            op.properties = op.properties.updated(sizes)
        elif op.carried is None and name in self.properties:
            spec = self.properties[name]
            attribute = spec.attribute(value)
            op.set_attr(name, spec.default if attribute is None else attribute)
        else:
            raise KeyError(self._no_such(name))

    def _no_such(self, name: str) -> str:
        return f"'{self.name}' has no part '{name}'{did_you_mean(name, self.names())}"

    def flatten(self, groups: Sequence[Any]) -> tuple[list[Any], dict[str, Attribute]]:
        """From what `operand_part` gives for each name: all the items, and the properties that group them."""
        items: list[Any] = []
        counts: list[int] = []
        sizes: dict[str, Attribute] = {}
        for constraint, given in zip(self.operands.values(), groups, strict=True):
            group = as_list(given)
            if isinstance(constraint, VariadicOfVariadic):
                sizes[constraint.sizes] = i32_array(*map(len, group))
                group = [item for inner in group for item in inner]
            items += group
            counts.append(len(group))
        if self.segmented:
            sizes[SEGMENT_SIZES] = i32_array(*counts)
        return items, sizes

    def arrange(
        self, given: Sequence[Any], properties: Mapping[str, Any] | None, named: Mapping[str, Any]
    ) -> tuple[tuple[Value, ...], DictionaryAttr]:
        """The operands and properties for the arguments of `Operation.create`."""
        values = dict(properties or {})
        by_name: dict[str, Any] = {}
        for word, value in named.items():
            name = word.removesuffix("_")
            if name not in self.operands and name not in self.properties:
                raise TypeError(self._no_such(name))
            (by_name if name in self.operands else values)[name] = value
        lacks_sizes = any(sizes not in values for sizes in self.size_properties)
        is_flat = all(isinstance(value, Value) for value in given)
        if by_name or not is_flat or (lacks_sizes and len(given) <= len(self.operands)):
            if len(given) > len(self.operands):
                raise TypeError(f"'{self.name}' takes the operands {', '.join(self.operands) or 'of its record'}")
            groups = dict(zip(self.operands, given, strict=False)) | by_name
            given, sizes = self.flatten([groups.get(name) for name in self.operands])
            values = sizes | values if is_flat and not by_name else values | sizes
        attributes = {n: self.properties.get(n, ANY_ATTRIBUTE).attribute(value) for n, value in values.items()}
        return tuple(given), DictionaryAttr.of({n: a for n, a in attributes.items() if a is not None})


def as_list(part: Any) -> list[Any]:
    """One item, None or a sequence, as a list."""
    return [] if part is None else list(part) if isinstance(part, list | tuple | range) else [part]


def listed_part(names: Sequence[str], name: str, items: Sequence[Any]) -> Any:
    """The region or successor of that name, or the rest of them if it is declared with `*`."""
    return items[names.index(name)] if name in names else items[len(names) - 1 :]


def _count_variadic(constraints: dict[str, Constraint]) -> int:
    return sum([constraint.variadic for constraint in constraints.values()])


def _has_segments(constraints: dict[str, Constraint], is_listed: bool, same_size: bool) -> bool:
    """A record may list the property of the sizes even where they could be told without it."""
    return bool(constraints) if is_listed else not same_size and _count_variadic(constraints) > 1


class _Grouping:
    """Where the operands or results of each name are among all of an op's."""

    def __init__(self, constraints: dict[str, Constraint]) -> None:
        self.constraints = constraints
        self.nested = {name: c.sizes for name, c in constraints.items() if isinstance(c, VariadicOfVariadic)}
        """For each that is a list of lists, the property with their lengths."""
        self._lists = {name for name, c in constraints.items() if c.variadic and not c.optional}
        is_fixed = not _count_variadic(constraints)
        self._places = {name: index for index, name in enumerate(constraints)} if is_fixed else None
        self._spans: dict[object, dict[str, slice]] = {}

    def part(self, name: str, items: Sequence[Any], stated: Attribute | None) -> Any:
        """The one item of that name, None, or its sequence."""
        if self._places is not None and stated is None and len(items) == len(self._places):
            return items[self._places[name]]
        group = items[self.spans(len(items), stated)[name]]
        return group if name in self._lists else group[0] if group else None

    def spans(self, count: int, stated: Attribute | None) -> dict[str, slice]:
        """For so many, with the segment sizes that are `stated`."""
        key = count if stated is None else (count, stated)
        spans = self._spans.get(key)
        if spans is None:
            edges = pairwise(accumulate(self._sizes(count, stated), initial=0))
            spans = self._spans[key] = {name: slice(*edge) for name, edge in zip(self.constraints, edges, strict=True)}
        return spans

    def _sizes(self, count: int, stated: Attribute | None) -> Sequence[int]:
        constraints = self.constraints
        if isinstance(stated, DenseArrayAttr) and len(stated.values) == len(constraints):
            return stated.values
        variadic = _count_variadic(constraints)
        each = (count - len(constraints) + variadic) // max(variadic, 1)
        return [each if constraint.variadic else 1 for constraint in constraints.values()]
