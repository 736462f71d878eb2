"""LLVM's spellings of true and false, for flags and pass options alike."""

_TRUE = ("true", "True", "TRUE", "1", "")
_FALSE = ("false", "False", "FALSE", "0")


def boolean(text: str, option: str) -> bool:
    if text not in _TRUE and text not in _FALSE:
        raise ValueError(f"for the --{option} option: '{text}' is invalid value for boolean argument! Try 0 or 1")
    return text in _TRUE
