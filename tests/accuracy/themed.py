"""Assembles a set of cases on one theme, in layouts that the development set lacks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from casekit import Builder, Case, Shapes, Wrapper
from formats import KEYS


def themed_cases(
    builder: Builder,
    vendor_hosts: tuple[Mapping[str, str], Mapping[str, str]],
    shapes: Sequence[Shapes],
    wrappers: Mapping[str, Mapping[str, Wrapper]],
    wrapped: tuple[Sequence[str], Sequence[str]],
    key_file: str = "",
) -> list[Case]:
    """`vendor_hosts` are the bare and the named ones; `wrapped` are the texts with a secret and the harmless ones."""
    builder.add_vendors("vendor-bare", vendor_hosts[0])
    builder.add_vendors("vendor-named", vendor_hosts[1])
    for table in shapes:
        builder.add_shapes(table, times=3, unseen=True)
    for kind in KEYS if key_file else ():
        builder.add("private-key", f"file/{kind}", key_file.replace("«pem»", f"«{kind}»"))
    for group, of_group in wrappers.items():
        builder.add_wrapped(group, of_group, wrapped[0], unseen=True)
        builder.add_wrapped("benign-wrapped", of_group, wrapped[1], unseen=True)
    return builder.cases
