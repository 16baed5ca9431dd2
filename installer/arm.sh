#!/usr/bin/env bash
# Cross-builds the command line for aarch64, runs the core tests and the tarball under qemu-user, and leaves the
# tarball in build/packages. Usage: installer/arm.sh
set -euo pipefail
cd "$(dirname "$0")/.."
installer/packages.sh build package arm
installer/sysroot.sh build/arm64-sysroot
installer/build.sh arm64

# A Neoverse N1 has NEON and no SVE, like a Kunpeng 920.
export QEMU_CPU=${QEMU_CPU:-neoverse-n1}
RC_PARAMS=seed=1 qemu-aarch64 -L build/arm64-sysroot build/arm64/bin/core_tests --gtest_brief=1
tarball=$(installer/pack.sh build/arm64 build/packages)
tests/package/tarball.sh "$tarball" qemu-aarch64
echo "$tarball"
