#!/usr/bin/env bash
# Makes the pictures in docs/images from the demo run. Needs ImageMagick. Usage: docs/screenshots.sh [BIN_FOLDER]
set -euo pipefail
docs=$(cd "$(dirname "$0")" && pwd)
bin=$(realpath "${1:-$docs/../build/release/bin}")
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The user's own theme, panel sizes and watchpoints stay out of the pictures.
export XDG_CONFIG_HOME=$work/config XDG_CACHE_HOME=$work/cache XDG_RUNTIME_DIR=$work
unset DISPLAY WAYLAND_DISPLAY QT_QPA_PLATFORM QT_SCALE_FACTOR

# Usage: picture NAME HEIGHT ARGUMENT...
picture() {
    local name=$1 height=$2
    shift 2
    "$bin/dumpscope" --language en --theme light "$@" --screenshot "$name.png"
    convert "$name.png" -crop "1500x$height+0+0" +repage +dither -colors 255 -strip "PNG8:$docs/images/$name.png"
}

log_line() {
    echo "[ERROR] RUNTIME(4711,python3):2026-01-05-10:20:30.000.000 [task.cc:1]4712 Report:$1"
}

mkdir -p "$docs/images" "$XDG_CONFIG_HOME/dumpscope"
cd "$work"
"$bin/dumpscope-cli" demo demo
{
    log_line "device(0), serial number is 1, there is an aicore error, core id is 0, error code = 0x800000, pc start: 0x1000, current: 0x1140, para base: 0x2000."
    log_line "Aicore kernel execute failed, device_id=0, stream_id=2, task_id=17, fault kernel_name=te_gatherv2__kernel0, hash=1."
    log_line "[AIC_INFO] node_name:Default/embedding/Gather-op3, node_type:GatherV2, stream_id:2, task_id:17"
    log_line "[AIC_INFO] input:0;shape:[32000,4096];format:ND;dtype:DT_FLOAT16;addr:0x10000000"
    log_line "[AIC_INFO] input:1;shape:[8,2048];format:ND;dtype:DT_INT32;addr:0x20000000"
    log_line "[AIC_INFO] output:0;shape:[8,2048,4096];format:ND;dtype:DT_FLOAT16;addr:0x30000000"
} >plog-4711.log

# The window is shown bundles, which need not have the path of the temporary folder in them.
pack() {
    "$bin/dumpscope-cli" bundle --no-paths --output "$@" >/dev/null
}
pack demo.dscope demo --op '*'
pack rank0.dscope demo --op '*' --rank 0
pack rank1.dscope demo --op '*' --rank 1
pack small.dscope demo
pack log.dscope plog-4711.log

picture window 808 demo.dscope --select MatMul-op4
picture window-zh 808 demo.dscope --select MatMul-op4 --language zh
picture graph 808 demo.dscope --select MatMul-op4 --view graph
picture explorer 808 demo.dscope --select MatMul-op4 --view tensor --theme dark
picture compare 808 rank1.dscope rank0.dscope --view compare
picture fault 330 log.dscope
picture bundle 808 small.dscope --view tensors --select MatMul-op4
printf '[[watchpoint]]\nname = "NaN or Inf"\ncondition = "general_overflow"\nio = "output"\n' >"$XDG_CONFIG_HOME/dumpscope/watchpoints.toml"
picture hits 874 demo.dscope --view tensors --select MatMul-op4
