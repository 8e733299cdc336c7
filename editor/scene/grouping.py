"""Sorting the rows of arrays into groups: those that are equal."""

import numpy as np

from editor.scene.geometry import Floats, Ints


def summed(rows: Floats, groups: Ints, count: int) -> Floats:
    """The sum of the rows in each of `count` groups."""
    return np.column_stack([np.bincount(groups, column, count) for column in rows.T])


def distinct(keys: Ints) -> tuple[Ints, Ints]:
    """Where each different key first appears, in order, and which of those every key is."""
    _, firsts, kinds = np.unique(keys, return_index=True, return_inverse=True)
    order = np.argsort(firsts)
    ranks = np.empty_like(order)
    ranks[order] = np.arange(len(order))
    return firsts[order], ranks[kinds]


def row_keys(*tables: Floats) -> Ints:
    """A 64-bit hash of each row of the tables, side by side."""
    keys = np.zeros(len(tables[0]), np.uint64)
    for table in tables:
        for column in table.T:
            keys += (column.astype(np.float32) + np.float32(0)).view(np.uint32)  # -0 becomes 0.
            keys *= np.uint64(0x9E3779B97F4A7C15)
            keys ^= keys >> np.uint64(29)
    return keys
