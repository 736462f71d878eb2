"""A run whose functions are compiled, and called in the child process."""

from __future__ import annotations

import time
from collections import OrderedDict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from pyopt.analysis.equivalence import structure
from pyopt.dialects import llvm
from pyopt.dialects.llvm.semantics.control import pointer_to_symbol
from pyopt.dialects.llvm.semantics.convention import facade, is_facade
from pyopt.dialects.llvm.semantics.storage import codec_of, known_layout
from pyopt.ir.operations import Operation
from pyopt.ir.symbols import symbol_name
from pyopt.ir.types import MemRefType, TensorType, Type, element_type, plain_type
from pyopt.running import memory
from pyopt.running.arrays import convert, element_of
from pyopt.running.choices import Choices
from pyopt.running.descriptors import pointer_to
from pyopt.running.errors import Failed, LimitReached, RunError, Stop, Undefined, Unsupported
from pyopt.running.functions import is_numeric
from pyopt.running.handles import Variable
from pyopt.running.interpreter import Machine
from pyopt.running.meanings import Global
from pyopt.running.memrefs import MemRef
from pyopt.running.state import Limits, Output, global_value, set_global
from pyopt.running.steps import FAULTS, as_stop
from pyopt.running.values import holder
from pyopt.workbench.checking.tuples import members_of, packed
from pyopt.workbench.native.images import ENTER, MAILBOX, Image, Reason, bytes_of
from pyopt.workbench.native.lowering import MESSAGE, dialects_of, lower, needed_by, refusing
from pyopt.workbench.native.mirrors import Block, Heap, Space, Window
from pyopt.workbench.native.process import LOCK, Ended, shared_process

_LEAST_SECONDS_TO_COMPILE = 300
_BYTES_PER_ELEMENT = 8
_KEPT_IMAGES = 16
_images: OrderedDict[Hashable, Image] = OrderedDict()
"""Those of the last trials, which run each version many times."""


class _Link(NamedTuple):
    """Where an image is in the child."""

    entry: int
    mailbox: int
    constants: list[Block]


class NativeMachine(Machine):
    def __init__(self, limits: Limits, choices: Choices, output: Output | None) -> None:
        super().__init__(limits, choices, output)
        self.steps_left = 2**62
        self._seconds_left = limits.seconds
        self._space: Space | None = None
        self._links: dict[Image, _Link] = {}
        self._entries: dict[Operation, tuple[Image, Sequence[Operation]]] = {}
        """By the lowered function, its image and the symbols of its source."""

    def call(self, function: Operation, arguments: Sequence[Any]) -> list[Any]:
        if function in self._entries:
            return self._enter(*self._entries[function], arguments)
        if not function.definition.is_function or is_facade(function):
            return super().call(function, arguments)
        needed = needed_by(self.stand_ins.get(function, function), self.symbols, self.stand_ins)
        with LOCK:
            try:
                image = self._image(needed, arguments)
                self._entries[image.lowered.entry] = image, needed
                return self._call_lowered(image, needed, arguments)
            except BaseException:
                self._abandon()
                raise

    def _abandon(self) -> None:
        """The program may be anywhere."""
        if self._space and self._space.process.owner is self:
            self._space.process.close()

    @contextmanager
    def _blaming(self, function: Operation, seconds: float, *, is_running: bool) -> Iterator[None]:
        try:
            yield
        except Ended as ended:
            stop = ended.as_stop(seconds, is_running=is_running)
            error = RunError(f"@{symbol_name(function)} {stop}", function, type(stop))
            if isinstance(stop, Undefined):
                error.diagnostic.hint = "--engine=interpreter finds the op whose behaviour is undefined"
            raise error from None

    # Compiling

    def _image(self, needed: Sequence[Operation], arguments: Sequence[Any]) -> Image:
        dialects, types = dialects_of(needed), None
        if "tf" in dialects:
            from pyopt.workbench.native.variables import actual_types

            types = actual_types(needed[0], arguments)
        key = (*map(structure, needed), types) if self.is_trial else None
        if key in _images:
            _images.move_to_end(key)
            return _images[key]
        with refusing(needed[0]):
            image = Image(lower(needed, dialects, types))
            text = image.text()
        seconds = max(self.limits.seconds, _LEAST_SECONDS_TO_COMPILE)
        with self._blaming(needed[0], seconds, is_running=False):
            shared_process().end()
            image.code = bytes(shared_process().request("compile", seconds, payload=text.encode()))
        if key is not None:
            _images[key] = image
            if len(_images) > _KEPT_IMAGES:
                _images.popitem(last=False)
        return image

    # From the source's values to those on buffers, and back

    def _call_lowered(self, image: Image, needed: Sequence[Operation], arguments: Sequence[Any]) -> list[Any]:
        lowered, function = image.lowered, needed[0]
        if (signature := lowered.signature) is None:
            return self._enter(image, needed, arguments)
        stated = function["function_type"]
        given = list(members_of(arguments, list(map(plain_type, function.body.argument_types))))
        if lowered.variables:
            from pyopt.workbench.native.variables import named_variable

            given += [named_variable(name, needed) for name in lowered.variables]
        variables = [value for value in given if isinstance(value, Variable)]
        wanted = list(map(plain_type, stated.results))
        if (len(given), len([*members_of(wanted, wanted), *variables])) != (
            len(signature.inputs),
            len(signature.results),
        ):
            raise Unsupported("its lowering takes or gives other values than it does")
        values = [
            _as_given(value, type_, n in lowered.unused)
            for n, (value, type_) in enumerate(zip(given, signature.inputs, strict=True))
        ]
        results = self.call(facade(lowered.entry, signature) or lowered.entry, values)
        leaves = [_as_stated(*pair) for pair in zip(results, members_of(wanted, wanted), strict=False)]
        for variable, last in zip(variables, results[len(leaves) :], strict=True):
            variable.value = last.array if variable.value is None else last.array.view(variable.value.dtype)
        parts = iter(zip(leaves, members_of(wanted, wanted), strict=True))
        return [packed(parts, like)[0] for like in wanted]

    # Running

    def _begun(self) -> Space:
        """Another run, or compiling, may have ended this one's. The interpreter has all that is to last."""
        if self._space is None or self._space.process.owner is not self:
            shared_process().end()
            fill = 0xFF if self.choices.real != self.choices.real else self.choices.integer % 256
            shared_process().begin(self, fill, min(self.limits.elements * _BYTES_PER_ELEMENT, 2**62))
            self._space, self._links = Space(shared_process()), {}
        return self._space

    def _link(self, space: Space, image: Image, needed: Sequence[Operation]) -> _Link:
        sources, imports = {symbol_name(op): op for op in needed}, {MAILBOX: space.allocate(image.mailbox_size)}
        constants = []
        for name, (value, alignment) in image.weights.items():
            imports[name] = space.allocate((data := bytes_of(value)).size, alignment)
            space.write(imports[name], data)
            constants.append(Block(imports[name], data.size))
        for name, original in image.shared.items():
            imports[name] = space.address_of(_storage(sources[original]))
        exports = space.process.request("link", imports, [ENTER, *image.constants], payload=image.code)
        constants += [Block(exports[name], size) for name, size in image.constants.items()]
        return _Link(exports[ENTER], imports[MAILBOX], constants)

    def _enter(self, image: Image, needed: Sequence[Operation], arguments: Sequence[Any]) -> list[Any]:
        with self._blaming(needed[0], self.limits.seconds, is_running=True):
            space = self._begun()
            if image not in self._links:
                self._links[image] = self._link(space, image, needed)
            entry, mailbox, constants = self._links[image]
            if image.leaves_open:
                self.choose()
            _post(space, mailbox, image.inputs, tuple(arguments))
            space.forget()
            started, answer = time.monotonic(), partial(self._answer, space, image, mailbox)
            frees, blocks = space.process.call(entry, max(self._seconds_left, 1e-3), answer)
            self._seconds_left -= time.monotonic() - started
            earlier = space.heap
            space.settle(blocks, constants)
            if image.lowered.has_own_buffers:
                self._count_heap(image, earlier, space.heap, frees)
            return [] if image.result is llvm.VOID else [_fetch(space, mailbox, image.result)]

    def _count_heap(self, image: Image, before: Heap, after: Heap, frees: int) -> None:
        self.heap.frees += frees
        for block in before.keys() - after.keys():
            self.heap.live.pop(before[block], None)
        self.heap.live |= {held: image.sites[block.site].op for block, held in after.items() if block not in before}

    def _answer(self, space: Space, image: Image, mailbox: int, number: int, reason: int) -> None:
        site = image.sites[number]
        try:
            if reason != Reason.CALL:
                raise self._fault(Reason(reason), site.op)
            if isinstance(site.compute, Stop):
                raise site.compute
            assert site.compute
            results = site.compute(*_fetch(space, mailbox, site.inputs))
            space.write_back()
            for result in results:
                _post(space, mailbox, site.result, result)
        except FAULTS as fault:
            stop, name = as_stop(fault), "cf.assert" if reason == Reason.ASSERTION else site.op.name
            error = RunError(f"'{name}' op {stop.lead}{stop}", site.op, type(stop))
            error.diagnostic.op = None  # It is an op of the copy, at the place of the user's.
            raise error from None

    def _fault(self, reason: Reason, op: Operation) -> Stop:
        if reason is Reason.ASSERTION:
            return Failed(getattr(op.attr(MESSAGE), "value", ""))
        if reason is Reason.WRONG_FREE:
            return Undefined("it frees what is not on the heap, or has been freed before")
        most = self.limits.elements * _BYTES_PER_ELEMENT
        return LimitReached(f"needs more memory than there is, or than {most} bytes; --run-max-elements raises that")


def _storage(source: Operation) -> memory.Pointer:
    if source.definition is llvm.GLOBAL:
        return pointer_to_symbol(source)
    assert isinstance(source.definition.meaning, Global)
    if isinstance(held := source.definition.meaning.read(source), MemRef):
        return pointer_to(held)
    type_ = MemRefType(held.shape, element_of(held.dtype))
    buffer = global_value((MemRef, source), lambda: MemRef.of(np.array(held), type_))
    set_global(source, buffer.array)  # The tensor is from here on a view of what the compiled code writes.
    return pointer_to(buffer)


def _post(space: Space, mailbox: int, type_: Type, value: Any) -> None:
    local = memory.allocate(known_layout(type_).size, 1)
    codec_of(type_).store(local, 0, value)
    space.send(local, mailbox)


def _fetch(space: Space, mailbox: int, type_: Type) -> Any:
    window = Window(space, mailbox)
    window.check(0, known_layout(type_).size, "reads")
    return codec_of(type_).load(window, 0)


def _as_given(value: Any, type_: Type, is_unused: bool) -> Any:
    """A tensor becomes a buffer that is not fetched again, and an integer loses its sign."""
    if isinstance(value, Variable) and isinstance(type_, MemRefType):
        is_blank = value.value is None and is_unused
        value = np.zeros([size or 0 for size in type_.shape or ()]) if is_blank else value.read()
    if isinstance(type_, MemRefType) and not isinstance(value, MemRef):
        return MemRef.of(convert(value, type_.element), type_).as_constant()
    return holder(type_)(value) if is_numeric(type_) else value


def _as_stated(value: Any, type_: Type) -> Any:
    if isinstance(type_, TensorType):
        return convert(value.array, element_type(type_))
    return holder(type_)(value)
