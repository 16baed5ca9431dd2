#!/usr/bin/env bash
# Makes the pictures in docs/images from the demo run. Needs ImageMagick. Usage: docs/screenshots.sh [BIN_FOLDER]
set -euo pipefail
docs=$(cd "$(dirname "$0")" && pwd)
bin=${1:-$docs/../build/release/bin}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The user's own theme, panel sizes and watchpoints stay out of the pictures.
export XDG_CONFIG_HOME=$work/config XDG_CACHE_HOME=$work/cache XDG_RUNTIME_DIR=$work
unset DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM QT_SCALE_FACTOR

picture() {
    local name=$1 view=$2 theme=$3
    "$bin/dumpscope" "$work/demo" --view "$view" --select MatMul-op4 --theme "$theme" --screenshot "$work/$name.png"
    # Below this are only the empty list of watchpoints and the path of the temporary folder.
    convert "$work/$name.png" -crop 1500x692+0+0 +repage +dither -colors 255 -strip "PNG8:$docs/images/$name.png"
}

mkdir -p "$docs/images"
"$bin/dumpscope-cli" demo "$work/demo"
picture window overview light
picture graph graph light
picture explorer tensor dark
