#!/usr/bin/env bash
# Packs a build, and tests each package with the checkout and the build folder out of reach. The machine is not
# changed. Usage: tests/package/unpacked.sh BUILD_FOLDER
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/package/common.sh
source "$checkout/tests/package/common.sh"
build=$(realpath "$1")
enter_scratch
"$checkout/installer/pack.sh" "$build" .
cp -r "$checkout/tests/package" tests

isolated=()
if can_isolate; then
    # shellcheck disable=SC2016 # The inner shell expands these.
    isolated=(unshare --map-root-user --mount sh -ec 'mount -t tmpfs none "$1"; mount -t tmpfs none "$2"; shift 2; "$@"'
        sh "$build" "$checkout")
else
    echo "The build folder stays within reach: this user cannot make a namespace." >&2
fi
"${isolated[@]}" tests/tarball.sh ./*.tar.gz
if [ -e "$build/bin/dumpscope" ]; then
    "${isolated[@]}" tests/deb.sh ./*.deb
fi
