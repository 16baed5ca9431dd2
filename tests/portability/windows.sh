#!/usr/bin/env bash
# Builds the packages for Windows, and runs the tests, the installer and the installed programs under Wine. The window's
# pictures go to build/windows/pictures.
set -euo pipefail
cd "$(dirname "$0")/../.."
checkout=$PWD
installer/packages.sh wine
installer/windows/package.sh
cmake --build build/windows --parallel "$(nproc)" --target core_tests ui_tests

# shellcheck source=tests/package/common.sh
. tests/package/common.sh
enter_scratch
exec {server_output}< <(exec Xvfb -displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset 2>/dev/null)
helpers=("$!")
trap 'wineserver --kill || true; kill "${helpers[@]}"; cd / && rm -rf --one-file-system "$scratch"' EXIT
read -r -u "$server_output" display
export DISPLAY=:$display WINEPREFIX=$scratch/wine WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml='

expect 0 '' wine "$checkout"/build/packages/dumpscope-*-windows-x86_64.exe /S
installed="$WINEPREFIX/drive_c/Program Files/Dumpscope"
expect 0 'aarch64.tar.gz' ls "$installed/servers"

mkdir "$WINEPREFIX/drive_c/数据"
cd "$WINEPREFIX/drive_c/数据"
cli=(wine "$installed/dumpscope-cli.exe")
cli_job "${cli[@]}"
for path in '..\数据\DEMO' 'C:\数据\demo' 'C:/数据/demo'; do
    expect 1 Overflow "${cli[@]}" diagnose "$path"
done
expect 2 'inside the dump' "${cli[@]}" stats demo --output 'DEMO\..\Demo'
expect 2 'inside the dump' "${cli[@]}" stats RUN.dscope --output RUN.dscope
for view in overview layers graph tensor; do
    expect 0 '' wine "$installed/dumpscope.exe" 'C:\数据\demo' --view "$view" --screenshot "$view.png"
done
expect 0 '' wine "$installed/dumpscope.exe" run.dscope --language zh --screenshot bundle.png

# A Linux host, which is given the server that the installer carries.
x86_64-w64-mingw32-g++-posix -static -o "$WINEPREFIX/drive_c/ssh.exe" "$checkout/tests/portability/relay_ssh_windows.cpp" -lws2_32
RELAY_SECRET=$(od -An -N16 -tx8 /dev/urandom | tr -d ' ')
export RELAY_SECRET DUMPSCOPE_SSH='C:\ssh.exe'
exec {host_output}< <(exec /usr/bin/python3 "$checkout/tests/portability/relay_host.py")
helpers+=("$!")
read -r -u "$host_output" RELAY_PORT
export RELAY_PORT
expect 0 '' "${cli[@]}" install-server node1
expect 1 'Overflow in attention' "${cli[@]}" diagnose "node1:$PWD/demo"
expect 0 '' wine "$installed/dumpscope.exe" "node1:$PWD/demo" --view tensor --screenshot remote.png
unset DUMPSCOPE_SSH

mkdir -p "$checkout/build/windows/pictures"
cp ./*.png "$checkout/build/windows/pictures"

# The tests also need Qt Test, and a platform without a screen, which has no fonts of its own.
mkdir fonts
cp /usr/share/fonts/opentype/inter/Inter-{Regular,SemiBold}.otf /usr/share/fonts/truetype/dejavu/DejaVuSans{,Mono}.ttf fonts
libraries=$checkout/build/windows-libraries
export WINEPATH="C:\\Program Files\\Dumpscope;Z:$libraries/bin"
# Wine hands on Qt's variables only with its own prefix.
export WINEQT_PLUGIN_PATH=Z:$libraries/plugins WINEQT_QPA_FONTDIR='C:\数据\fonts'
for tests in core_tests ui_tests; do
    RC_PARAMS=seed=1 wine "$checkout/build/windows/bin/$tests.exe" --gtest_brief=1
done

expect 0 '' wine "$installed/Uninstall.exe" /S
# The uninstaller goes on in a copy of itself.
for _ in {1..60}; do
    [ ! -e "$installed/dumpscope.exe" ] || sleep 1
done
[ ! -e "$installed/dumpscope.exe" ] || fail "the program is still there after it was uninstalled"
echo "The installer, the command line and the window work under Wine."
