"""The values of JSON Lines as typed columns.

Arrow's own inference would turn texts into dates, round long integers, and see only one block.
"""

from collections import defaultdict
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from vocabtool.native import arrays

MOST_FIELDS = 1000  # an object with more names is a look-up table, and would be mostly nulls
MOST_DEPTH = 30  # Parquet's readers refuse a schema that is much deeper
NUMPY_TYPES = {pa.bool_(): bool, pa.int64(): np.int64, pa.float64(): np.float64}


class Shape:
    """What one field has held in all records."""

    def __init__(self) -> None:
        self._types: set[type] = set()
        self._integer_bits = 0
        self._parts: dict[str, Shape] = defaultdict(Shape)  # an object's fields; "" for list items

    def add(self, value: Any, depth: int = 0) -> None:
        if value is None:
            return
        if depth > MOST_DEPTH or len(self._parts) > MOST_FIELDS:
            self._types.add(object)  # which fits no type
            return
        self._types.add(type(value))
        if isinstance(value, int):
            self._integer_bits = max(self._integer_bits, value.bit_length())
        elif isinstance(value, list):
            for item in value:
                self._parts[""].add(item, depth + 1)
        elif isinstance(value, dict):
            for name, item in value.items():
                self._parts[name].add(item, depth + 1)

    def arrow_type(self) -> pa.DataType | None:
        """The type that holds all those values exactly, if there is one."""
        if self._types <= {str}:
            return arrays.TEXT
        if self._types == {bool}:
            return pa.bool_()
        if self._types == {int}:
            return pa.int64() if self._integer_bits <= 63 else None
        if self._types <= {int, float}:
            return pa.float64() if self._integer_bits <= 53 else None
        parts = {name: shape.arrow_type() for name, shape in self._parts.items()}
        if any(part is None for part in parts.values()):
            return None
        if self._types == {list}:
            return pa.list_(parts.get("", arrays.TEXT))
        if self._types == {dict} and parts:  # Parquet has no struct without fields
            return pa.struct(parts)
        return None


def typed_column(values: list[Any], arrow_type: pa.DataType) -> pa.Array:
    """What `pa.array` gives, which would load pandas."""
    is_missing = arrays.to_arrow(np.array([value is None for value in values], bool))
    if pa.types.is_list(arrow_type):
        lists = [value or [] for value in values]
        offsets = arrays.to_arrow(np.cumsum([0, *map(len, lists)], dtype=np.int32))
        items = typed_column([item for one in lists for item in one], arrow_type.value_type)
        return pa.ListArray.from_arrays(offsets, items, mask=is_missing)
    if pa.types.is_struct(arrow_type):
        objects = [value or {} for value in values]
        fields = [
            typed_column([one.get(field.name) for one in objects], field.type)
            for field in arrow_type
        ]
        return pa.StructArray.from_arrays(fields, fields=list(arrow_type), mask=is_missing)
    if arrow_type == arrays.TEXT:
        column = arrays.strings(value or "" for value in values)
    else:
        numbers = [0 if value is None else value for value in values]
        column = arrays.to_arrow(np.array(numbers, NUMPY_TYPES[arrow_type]))
    return pc.if_else(is_missing, pa.nulls(len(values), arrow_type), column)
