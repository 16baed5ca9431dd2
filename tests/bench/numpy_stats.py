"""The baseline script: the statistics of `dumpscope-cli stats` for each .npy file below a folder, on all cores."""

import json
import os
import sys
from multiprocessing import Pool
from pathlib import Path

import numpy as np


def statistics(path: Path) -> dict[str, float]:
    values = np.load(path).ravel()
    if values.dtype == np.float16:
        # NumPy computes in float16 one element at a time; widening first is several times faster.
        values = values.astype(np.float32)
    result: dict[str, float] = {"count": values.size, "nan": 0, "pos_inf": 0, "neg_inf": 0}
    finite = np.isfinite(values)
    if not finite.all():
        result["nan"] = np.count_nonzero(np.isnan(values))
        result["pos_inf"] = np.count_nonzero(values == np.inf)
        result["neg_inf"] = np.count_nonzero(values == -np.inf)
        values = values[finite]
    result["zeros"] = np.count_nonzero(values == 0)
    if values.size > 1:
        result["min"] = float(values.min())
        result["max"] = float(values.max())
        result["mean"] = float(values.mean())
        result["std"] = float(values.std(ddof=1))
    return result


if __name__ == "__main__":
    with Pool(len(os.sched_getaffinity(0))) as pool:
        json.dump(pool.map(statistics, sorted(Path(sys.argv[1]).rglob("*.npy"))), sys.stdout)
