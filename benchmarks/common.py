"""What the benchmarks share."""

import platform
import re
from pathlib import Path

from threadpoolctl import threadpool_info

from softmax_core.maths.parallel import cores


def hardware():
    info = Path("/proc/cpuinfo")
    named = re.search(r"model name\s*: (.*)", info.read_text()) if info.exists() else None
    kernels = {pool["architecture"] for pool in threadpool_info() if pool.get("architecture")}
    blas = f", OpenBLAS {'/'.join(sorted(kernels))} kernels" if kernels else ""
    return f"{cores()} cores of {named[1] if named else platform.processor()}{blas}"


def print_row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print(f"{'|---' * len(cells)}|")
