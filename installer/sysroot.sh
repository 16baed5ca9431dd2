#!/usr/bin/env bash
# Unpacks Debian's arm64 libraries into a folder, to build against and to run from. Usage: installer/sysroot.sh DIR
# apt works on a state of its own there, so the machine's packages are not touched and root is not needed.
set -euo pipefail
installer=$(cd "$(dirname "$0")" && pwd)
sysroot=$(realpath -m "${1:?give a folder}")

wanted=$(echo libstdc++-12-dev && "$installer/packages.sh" --list build test | grep -e '-dev$' | grep -vx dpkg-dev)
[ "$(cat "$sysroot/wanted" 2>/dev/null)" != "$wanted" ] || exit 0
if [ -e "$sysroot" ] && [ ! -e "$sysroot/wanted" ]; then
    echo "$sysroot exists, and is not a sysroot made by this script." >&2
    exit 1
fi

rm -rf "$sysroot"
state=$sysroot/apt
database=$sysroot/var/lib/dpkg
mkdir -p "$state"/{lists,archives}/partial "$database/info"
touch "$sysroot/wanted" "$database/status"
source=$("$installer/debian-source.sh")
echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $source bookworm main" >"$state/sources.list"
apt=(apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o APT::Sandbox::User="$(id -un)"
    -o Dir::State="$state" -o Dir::State::status="$database/status" -o Dir::Cache="$state"
    -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- -o Debug::NoLocking=true)
echo "Fetching the arm64 libraries into $sysroot" >&2
"${apt[@]}" update --error-on=any
xargs "${apt[@]}" install --download-only --yes --no-install-recommends <<<"$wanted"

# With these records, dpkg-query can tell the package and version of each library for the licence notices.
for archive in "$state"/archives/*.deb; do
    name=$(dpkg-deb --field "$archive" Package)
    dpkg-deb --vextract "$archive" "$sysroot" | sed -e 's|^\./$|/.|' -e 's|^\./|/|' -e 's|/$||' \
        >"$database/info/$name.list"
    dpkg-deb --field "$archive" Package Version Architecture Source Maintainer Description
    printf 'Status: install ok installed\n\n'
done >"$database/status"
rm -rf "$state"

# An absolute link would lead to this machine's own files.
find "$sysroot" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln -sfnr "$sysroot$(readlink "$link")" "$link"
done
echo "$wanted" >"$sysroot/wanted"
