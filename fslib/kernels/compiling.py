"""Compiling a kernel, whether or not its machine code can be kept."""

from collections.abc import Callable
from typing import Any, cast

from numba import njit


def kernel[Function: Callable[..., Any]](**options: Any) -> Callable[[Function], Function]:
    """As `numba.njit`, with a cache if there is a place for one, and without the interpreter lock."""

    def compiled(function: Function) -> Function:
        try:
            return cast(Function, njit(cache=True, nogil=True, **options)(function))
        except RuntimeError:  # neither the package's folder nor the home can be written to
            return cast(Function, njit(nogil=True, **options)(function))

    return compiled


# For loops that allocate nothing, where counting references to their arrays would cost as much as they do.
inner = kernel(error_model="numpy", _nrt=False, forceinline=True)
