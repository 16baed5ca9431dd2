#!/usr/bin/env bash
# Cross-builds the command line for Windows with MinGW-w64, and runs the core tests and the main job under Wine.
set -euo pipefail
cd "$(dirname "$0")/../.."
installer/packages.sh build windows wine
tests/portability/windows_libraries.sh
installer/build.sh windows

for library in libstdc++-6.dll libgcc_s_seh-1.dll libwinpthread-1.dll; do
    cp "$(x86_64-w64-mingw32-g++-posix -print-file-name=$library)" build/windows/bin
done
cp build/windows-libraries/bin/*.dll build/windows/bin

export WINEPREFIX=$PWD/build/windows/wine WINEDEBUG=-all LC_ALL=C.UTF-8
# There is no Graphviz in Wine.
RC_PARAMS=seed=1 wine build/windows/bin/core_tests.exe --gtest_brief=1 --gtest_filter='-Networks.Draws*'

program=$PWD/build/windows/bin/dumpscope-cli.exe
# shellcheck source=tests/package/common.sh
. tests/package/common.sh
enter_scratch
mkdir 数据
cd 数据
cli_job wine "$program"
expect 1 Overflow wine "$program" diagnose '..\数据\DEMO'
expect 2 'inside the dump' wine "$program" stats demo --output 'DEMO\..\Demo'
expect 2 'inside the dump' wine "$program" stats RUN.dscope --output RUN.dscope
echo "The command line works under Wine."
