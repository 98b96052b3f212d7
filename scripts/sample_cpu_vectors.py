#!/usr/bin/env python3
"""Turns a clone of SingleStepTests/m68000 into the sample of vectors that the CPU's tests read.

The sample is gzipped JSON, one case a line. It has the first cases of each instruction that start with tracing off.
"""

import argparse
import gzip
import itertools
import json
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

REGISTERS = [*(f"d{n}" for n in range(8)), *(f"a{n}" for n in range(7)), "usp", "ssp", "sr", "pc"]
# Idle, write, read, TAS, and a read or a write that raises an address error.
CYCLE_KINDS = ["n", "w", "r", "t", "re", "we"]
FILE_MAGIC = 0x1A3F5D71
# Each part of a case starts with its size and a magic number, which are not needed.
HEADER = "8x"
TRACE_BIT = 0x8000
# A divide's time depends on its operands in many ways, so it gets this many times the cases.
DIVIDE_FACTOR = 5


def read(file: BinaryIO, layout: str) -> tuple[Any, ...]:
    return struct.unpack(f"<{layout}", file.read(struct.calcsize(f"<{layout}")))


def read_state(file: BinaryIO) -> dict[str, Any]:
    *registers, first, second, words = read(file, f"{HEADER}{len(REGISTERS) + 3}I")
    ram = [read(file, "IH") for _ in range(words)]
    return {**dict(zip(REGISTERS, registers, strict=True)), "prefetch": [first, second], "ram": ram}


def read_cycle(file: BinaryIO) -> list[Any]:
    """The kind and the clocks, and unless it is idle the function code, the address, the data, UDS and LDS."""
    kind, clocks = read(file, "BI")
    return [CYCLE_KINDS[kind], clocks, *(read(file, "5I") if kind else ())]


def read_cases(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as file:
        magic, count = read(file, "II")
        if magic != FILE_MAGIC:
            raise SystemExit(f"{path} is not a file of vectors")
        for _ in range(count):
            name = file.read(*read(file, f"{HEADER}{HEADER}I")).decode()
            initial, final = read_state(file), read_state(file)
            clocks, cycles = read(file, f"{HEADER}II")
            bus = [read_cycle(file) for _ in range(cycles)]
            group = path.name.removesuffix(".json.bin")
            yield {"group": group, "name": name, "initial": initial, "final": final, "cycles": clocks, "bus": bus}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clone", type=Path, help="the folder that holds v1/")
    parser.add_argument("sample", type=Path, help="the file to write")
    parser.add_argument("--cases", type=int, default=80, help="how many of each instruction (default: 80, of 2,500)")
    arguments = parser.parse_args()
    paths = sorted(arguments.clone.glob("v1/*.json.bin"))
    if not paths:
        parser.error(f"{arguments.clone} has no v1/*.json.bin")
    with gzip.open(arguments.sample, "wt") as sample:
        for path in paths:
            untraced = (case for case in read_cases(path) if not case["initial"]["sr"] & TRACE_BIT)
            count = arguments.cases * (DIVIDE_FACTOR if path.name.startswith("DIV") else 1)
            for case in itertools.islice(untraced, count):
                print(json.dumps(case, separators=(",", ":")), file=sample)


if __name__ == "__main__":
    main()
