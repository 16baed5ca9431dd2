#!/usr/bin/env bash
# Copies the loader and all libraries of PREFIX/lib/dumpscope/program beside it, and writes their notices, together with
# those of the named packages. Usage: installer/carry.sh SYSROOT TRIPLET PREFIX [PACKAGE...]
set -euo pipefail
sysroot=${1%/} triplet=$2 prefix=$3
shift 3
packages=("$@")
folder=$prefix/lib/dumpscope
export LC_ALL=C

carry() {
    local name=$1 path owner
    [ ! -e "$folder/$name" ] || return 0
    owner=$(dpkg-query --admindir="$sysroot/var/lib/dpkg" --search "*/lib/$triplet/$name" |
        grep -v '^diversion' | sed -n 1p)
    path=${owner#*: }
    packages+=("${owner%%:*}")
    install -m 755 "$sysroot$path" "$folder/$name"
    carry_needs_of "$folder/$name"
}

carry_needs_of() {
    local needs name
    needs=$(readelf --dynamic "$1" | sed -n 's/.*(NEEDED).*\[\(.*\)\]$/\1/p')
    for name in $needs; do
        carry "$name"
    done
}

loader=$(readelf --program-headers "$folder/program" | sed -n 's|.*interpreter: .*/\(.*\)\]$|\1|p')
carry "$loader"
ln -sfn "$loader" "$folder/dumpscope-cli"
carry_needs_of "$folder/program"
# TBB opens its allocator at run time.
carry libtbbmalloc.so.2
# A library in LD_PRELOAD may ask for these, and the machine's own would not fit the C library that is carried.
for name in libdl.so.2 libpthread.so.0 librt.so.1 libutil.so.1; do
    carry "$name"
done

"$(dirname "$0")/notices.sh" "$sysroot/" "$prefix/share/doc/dumpscope/notices" "${packages[@]}"
