"""Parquet."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa

from vocabtool.errors import VocabtoolError, os_errors


@contextmanager
def open_parquet(path: Path) -> Iterator[Any]:
    import pyarrow.parquet as pq

    with os_errors(path, "read it"), path.open("rb") as file:
        try:
            yield pq.ParquetFile(file)
        except pa.ArrowException as error:
            raise VocabtoolError(
                f"{path}: the Parquet file is damaged or incomplete. Write it again."
            ) from error
