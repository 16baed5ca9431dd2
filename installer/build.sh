#!/usr/bin/env bash
# Configures and builds a preset. Usage: installer/build.sh PRESET [CMAKE_OPTION...]
set -euo pipefail
cd "$(dirname "$0")/.."
cmake --preset "$@" --log-level=WARNING >/dev/null
cmake --build --preset "$1" --parallel "$(nproc)"
