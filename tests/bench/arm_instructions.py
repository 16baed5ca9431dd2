"""Counts the instructions that the NEON kernels take for each element, under qemu-user. Run installer/arm.sh first."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

BUILD = Path(__file__).resolve().parents[2] / "build"
PROGRAM = BUILD / "arm64/bin/dumpscope-cli"
ELEMENTS = 1 << 17
# NumPy has no bfloat16, and writes ml_dtypes' as two raw bytes.
TYPES = {"float16": "f2", "bfloat16": "V2", "float32": "f4", "float64": "f8", "int8": "i1", "int32": "i4", "int64": "i8"}


def write_tensor(folder: Path, code: str, seed: int) -> None:
    values = np.random.default_rng(seed).normal(0, 20, ELEMENTS).astype("f4")
    folder.mkdir()
    np.save(folder / "x.npy", (values.view("u4") >> 16).astype("u2").view(code) if code == "V2" else values.astype(code))


def kernel_addresses() -> str:
    symbols = subprocess.check_output(["aarch64-linux-gnu-nm", "--print-size", PROGRAM], text=True)
    kernels = [line.split() for line in symbols.splitlines() if "N_NEON" in line and len(line.split()) == 4]
    # Where qemu-user loads a program of 64 bits.
    base = 0x55_0000_0000
    return ",".join(f"{base + int(start, 16):#x}+0x{size}" for start, size, kind, _ in kernels if kind in "tTwW")


def instructions(arguments: list[str], addresses: str, folder: Path) -> float:
    log = folder / "log"
    emulator = ["qemu-aarch64", "-cpu", "neoverse-n1", "-L", str(BUILD / "arm64-sysroot")]
    tracing = ["-singlestep", "-d", "exec,nochain", "-dfilter", addresses, "-D", str(log)]
    command = [*emulator, *tracing, str(PROGRAM), *arguments, "--no-cache", "--threads=1"]
    subprocess.run(command, cwd=folder, capture_output=True, check=False)
    with log.open() as lines:
        return sum(1 for _ in lines) / ELEMENTS


def main() -> None:
    addresses = kernel_addresses()
    print(f"{'type':10}{'stats':>8}{'compare':>9}")
    for name, code in TYPES.items():
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            write_tensor(folder / "a", code, 1)
            write_tensor(folder / "b", code, 2)
            stats = instructions(["stats", "a"], addresses, folder)
            # Such a tolerance keeps the search for the damaged region out of the count.
            compare = instructions(["compare", "a", "b", "--tolerance=10"], addresses, folder)
            print(f"{name:10}{stats:8.1f}{compare:9.1f}")


main()
