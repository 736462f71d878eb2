"""Arguments from `.npy` and `.npz` files, and results as `.npy` files."""

from __future__ import annotations

import io
import re
import tokenize
import zipfile
import zlib
from typing import IO, Any

import numpy as np

from pyopt.ir.types import FloatType, Type, element_type
from pyopt.running.arrays import Array, convert, dtype_of, is_standard
from pyopt.running.errors import RunError
from pyopt.running.functions import is_numeric

_CAUSES = {
    "allow_pickle": "it holds pickled objects, which pyopt never loads",
    "magic string": "it is no .npy or .npz file; save the array with numpy.save",
}
"""By a part of NumPy's message."""
_E5M2 = re.compile(rb"'descr': '[<|]f1'")
"""What `numpy.save` writes for `float8_e5m2`, and cannot read back."""


def read_npy(path: str) -> Array:
    """The one array in a file, or with `FILE.npz:NAME` that one. Nothing is unpickled."""
    stem, is_member, name = path.rpartition(".npz:")
    try:
        with open(f"{stem}.npz" if is_member else path, "rb") as file:
            stream = file if file.seekable() else io.BytesIO(file.read())
            is_archive = stream.read(2) == b"PK"
            stream.seek(0)
            return _read_member(stream, name if is_member else None) if is_archive else _read_array(stream)
    except (zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        cause = f"it is an archive that cannot be unpacked: {error}"
    except OSError as error:
        cause = error.strerror or str(error)
    except RunError as error:
        cause = error.message
    except (ValueError, TypeError, OverflowError, EOFError, MemoryError, SyntaxError, tokenize.TokenError) as error:
        cause = next((text for sign, text in _CAUSES.items() if sign in str(error)), f"it is no .npy file: {error}")
    raise RunError(f"cannot read input file '{path}': {cause}")


def _read_member(stream: IO[bytes], name: str | None) -> Array:
    with zipfile.ZipFile(stream) as archive:
        names = [member.removesuffix(".npy") for member in archive.namelist() if member.endswith(".npy")]
        if not names:
            raise RunError("it is an archive without NumPy's arrays; save a tensor with numpy.save(FILE, x.numpy())")
        if (chosen := names[0] if name is None and len(names) == 1 else name) not in names:
            raise RunError(f"it holds {', '.join(names):.200}; name one of them, as in @FILE.npz:{names[0]}")
        with archive.open(f"{chosen}.npy") as member:
            return _read_array(member)


def _read_array(stream: IO[bytes]) -> Array:
    is_e5m2 = _E5M2.search(stream.read(64).partition(b"\n")[0])
    stream.seek(0)
    if is_e5m2:
        stream = io.BytesIO(_E5M2.sub(b"'descr': '|V1'", stream.read(), count=1))
    array: Array = np.lib.format.read_array(stream, allow_pickle=False)
    if stream.read(1):
        raise RunError("bytes follow its array, so it holds several or was copied as text")
    return array.view(dtype_of(FloatType("f8E5M2"))) if is_e5m2 else array


def to_npy(value: Any, type_: Type) -> memoryview:
    """The bytes of a file. The numbers of a type that NumPy lacks are plain bytes in it."""
    array = convert(value, element_type(type_)) if is_numeric(type_) else value
    if not isinstance(array, np.ndarray) or array.dtype.hasobject:
        raise RunError(f"a .npy file cannot hold a result of type '{type_}'; print it with --output=-")
    stored, data = array if is_standard(array.dtype) else array.view(f"V{array.itemsize}"), io.BytesIO()
    np.save(data, np.asarray(stored, order="C"))
    return data.getbuffer()
