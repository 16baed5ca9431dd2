#!/usr/bin/env bash
# Proves the .deb's dependencies: builds it, installs it with apt in a minimal Debian 12 made by debootstrap, uses it
# there and removes it. The tarball runs there first. Needs root. Pictures go to build/fresh-root.
# Usage: tests/package/fresh_root.sh
set -euo pipefail
checkout=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tests/package/common.sh
source "$checkout/tests/package/common.sh"
cd "$checkout"
[ "$(id -u)" -eq 0 ] || fail "debootstrap needs root"
installer/packages.sh fresh-root
packages=$(installer/package.sh | grep '^build/packages/')
source=$(installer/debian-source.sh)
pictures=$checkout/build/fresh-root
mkdir -p "$pictures"
enter_scratch

tests=$checkout/tests/package
"$tests/tarball.sh" "$checkout/$(grep '\.tar\.gz$' <<<"$packages")"

echo "Making a minimal Debian 12" >&2
# In a namespace, no mount outlives the command that made it.
unshare --mount debootstrap --variant=minbase bookworm root "$source" >log 2>&1 || fail "$(tail log)"
mkdir root/test
cp "$tests"/{common,in_root}.sh root/test
xargs -I '{}' cp "$checkout/{}" root/test <<<"$packages"
cp /etc/hosts root/etc
apt-config dump | sed -n '/^Acquire::https\?::Proxy/Ip' >root/etc/apt/apt.conf.d/proxy

# The X server is outside, so that its packages cannot stand in for a missing dependency.
exec {server_output}< <(exec Xvfb -displayfd 1 -screen 0 1600x1000x24 -nolisten tcp -noreset 2>/dev/null)
server=$!
trap 'kill "$server"; cd / && rm -rf --one-file-system "$scratch"' EXIT
read -r -u "$server_output" display

unshare --mount --pid --fork --mount-proc=root/proc chroot root /test/in_root.sh ":$display"
cp -r root/test/pictures/. "$pictures"
echo "Passed. The window's pictures are in $pictures" >&2
