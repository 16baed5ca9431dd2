#!/usr/bin/env bash
# Writes the licence notices of Debian packages into a folder, with a list of their sources.
# Usage: installer/notices.sh SYSROOT DIR PACKAGE...
set -euo pipefail
sysroot=${1%/} folder=$2
shift 2

mkdir -p "$folder"
{
    echo "Dumpscope contains work from these Debian packages, unchanged. Each one's notice is in the file of its name."
    echo "On Debian 12, 'apt-get source SOURCE=VERSION' fetches its source code."
    echo
    printf '%-24s %s\n' PACKAGE SOURCE=VERSION
    # shellcheck disable=SC2016 # dpkg-query expands these.
    dpkg-query --admindir="$sysroot/var/lib/dpkg" --show \
        --showformat='${Package;-24} ${source:Package}=${source:Version}\n' "$@" | sort -u
} >"$folder/README"
for package in "$@"; do
    install -m 644 "$sysroot/usr/share/doc/$package/copyright" "$folder/$package"
done

# The notices refer to these texts, which only Debian's machines have.
for licence in /usr/share/common-licenses/*; do
    if grep -rqE "$licence([^-]|$)" "$folder"; then
        install -D -m 644 "$licence" "$folder/common-licenses/${licence##*/}"
    fi
done
