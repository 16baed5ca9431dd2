#!/usr/bin/env bash
# Cross-builds the command line for Windows with MinGW-w64, and runs the core tests and the main job under Wine.
set -euo pipefail
cd "$(dirname "$0")/../.."
installer/packages.sh build windows wine
tests/portability/windows_libraries.sh
installer/build.sh windows

export WINEPREFIX=$PWD/build/windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
RC_PARAMS=seed=1 wine build/windows/bin/core_tests.exe --gtest_brief=1

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
program=$PWD/build/windows/bin/dumpscope-cli.exe
cd "$work"
wine "$program" demo '数据\run'
wine "$program" bundle '数据\run' --output run.dscope
for input in '数据\run' run.dscope; do
    wine "$program" diagnose "$input" --format json >verdict.json || [ $? -eq 1 ]
    grep -q '"kind": *"overflow"' verdict.json
done
