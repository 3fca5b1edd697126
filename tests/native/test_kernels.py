"""The loader, and the mode with bounds checks."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest

from vocabtool.native import kernels
from vocabtool.native.arrays import F64, I32, U8
from vocabtool.native.kernels import kernel
from vocabtool.native.primitives import helper, load_word, prefetch, store_word

READ, WRITE, LOAD, STORE, PREFETCH = range(5)


class Scaled(NamedTuple):
    factor: int
    values: I32


class Pair(NamedTuple):
    left: Scaled
    right: Scaled


@kernel
def add_scaled(pair: Pair, sums: F64) -> int:
    left, right = pair
    for at in range(len(sums)):
        sums[at] = left.factor * left.values[at] + right.factor * right.values[at]
    return len(right.values)


@helper
def read(data: U8, at: int) -> int:
    return data[at]


@kernel
def touch(data: U8, how: int, at: int) -> int:
    if how == READ:
        return read(data, at)
    if how == LOAD:
        return load_word(data, at)
    if how == WRITE:
        data[at] = 1
    elif how == STORE:
        store_word(data, at, 1)
    else:
        prefetch(data, at)
    return 0


def test_groups_and_keywords_reach_a_kernel():
    left = Scaled(2, np.array([1, -(2**31)], np.int32))
    right = Scaled(-1, np.array([[5, 6], [7, 8]], np.int32))
    sums = np.zeros(2)
    assert add_scaled(sums=sums, pair=Pair(left, right)) == 4
    assert sums.tolist() == [-3, -(2**32) - 6]


@pytest.mark.parametrize("values", [np.zeros(2, np.int64), np.zeros(4, np.int32)[::2]])
def test_an_array_of_another_type_or_with_gaps_is_refused(values):
    with pytest.raises(TypeError, match="values must be contiguous int32"):
        add_scaled(Pair(Scaled(1, values), Scaled(1, values)), np.zeros(2))


def test_bounds_checks_catch_every_kind_of_access(request):
    if not kernels.CHECK_BOUNDS:  # the mode is chosen when a process starts
        this_test = f"{__file__}::{request.node.name}"
        environment = os.environ | {"VOCABTOOL_CHECK_BOUNDS": "1"}
        command = [sys.executable, "-m", "pytest", this_test]
        subprocess.run(command, env=environment, cwd=request.config.rootpath, check=True)
        return

    data = np.zeros(40, np.uint8)[10:20]  # so that a missed access does no harm
    for how, last in [(READ, 9), (WRITE, 9), (LOAD, 2), (STORE, 2)]:
        touch(data, how, 0)
        touch(data, how, last)
        for outside in (-1, last + 1):
            with pytest.raises(IndexError, match="outside an array of uint8"):
                touch(data, how, outside)
    with pytest.raises(IndexError, match=r"^read: "):
        touch(data, READ, 10)
    assert touch(data, PREFETCH, -1000) == 0
