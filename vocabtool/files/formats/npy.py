"""NumPy's .npy, written in batches of rows."""

from collections.abc import Iterable
from typing import IO

import numpy as np

from vocabtool.native.arrays import I32


def write_array(file: IO[bytes], shape: tuple[int, int], batches: Iterable[I32]) -> None:
    header = {"descr": np.dtype(np.int32).str, "fortran_order": False, "shape": shape}
    np.lib.format.write_array_header_1_0(file, header)
    for rows in batches:
        file.write(rows.tobytes())
