#!/usr/bin/env bash
# Brings the Linguist file up to date with the source. With --check, it fails if a text lacks its translation.
set -euo pipefail
cd "$(dirname "$0")/../.."
file=resources/translations/dumpscope_zh_CN.ts
if [ "${1:-}" = --check ]; then
    copy=$(mktemp --suffix .ts)
    trap 'rm -f "$copy"' EXIT
    cp "$file" "$copy"
    file=$copy
fi
# Texts are looked up without their context, so what lupdate says about classes does not matter.
/usr/lib/qt6/bin/lupdate -silent -locations none -no-obsolete -disable-heuristic similartext -extensions cpp,h \
    -tr-function-alias tr+=translated,tr+=translatable app core ui -ts "$file" 2>/dev/null
if [ "${1:-}" = --check ] && grep -B2 'type="unfinished"' "$file"; then
    echo "These texts lack a translation: run $0, and open the file in Qt Linguist." >&2
    exit 1
fi
