#!/usr/bin/env bash
# Prints the address from which this machine's apt takes Debian 12.
set -euo pipefail

find_source() {
    # shellcheck disable=SC2016 # apt expands this.
    apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Codename: bookworm' 'Component: main' \
        'Identifier: Packages' | sed -n 1p | grep .
}

find_source && exit
echo "apt knows no source of Debian 12 (bookworm). If one is configured, run apt-get update." >&2
exit 1
