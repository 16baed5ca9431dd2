#!/usr/bin/env bash
# Brings zh_CN.po up to date with the source. With --check it changes nothing, and fails if a text lacks its
# translation, or a translation has other places than its original.
set -euo pipefail
cd "$(dirname "$0")/../.."
file=resources/translations/zh_CN.po
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The date would change the file at every run, and xgettext takes some per cent signs for printf's.
find app core ui -name '*.cpp' -o -name '*.h' | LC_ALL=C sort |
    xgettext --files-from=- --c++ --from-code=UTF-8 --no-location --output=- --keyword= \
        --keyword=translated --keyword=translatable --keyword=Message --keyword=tr --keyword=tr:1,2c,2t \
        --keyword=translatedPlural:1,2 --keyword=plural:1,2 |
    sed -e '/^"POT-Creation-Date:/d' -e '/^#, .*c-format/d' -e 's/charset=CHARSET/charset=UTF-8/' >"$scratch/source.pot"
msgmerge --quiet --no-fuzzy-matching "$file" "$scratch/source.pot" |
    msgattrib --no-obsolete --no-wrap >"$scratch/merged.po"

if [ "${1:-}" = --check ]; then
    python3 resources/translations/check.py "$scratch/merged.po"
else
    cp "$scratch/merged.po" "$file"
fi
