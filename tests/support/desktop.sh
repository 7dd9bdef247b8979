#!/usr/bin/env bash
# Runs a command on a desktop of its own: an X server with a window manager and a few display modes.
# 720x480 and 1280x720 are not among them, so a full-screen device of that size is scaled.
set -euo pipefail
if [[ ${1:-} != --inside ]]; then
  exec xvfb-run --auto-servernum --server-args '-screen 0 1920x1080x24 -noreset' "$0" --inside "$@"
fi

# add_mode WIDTH HEIGHT HERTZ
add_mode() {
  local megahertz
  megahertz=$(awk "BEGIN { print $1 * $2 * $3 / 1e6 }")
  xrandr --newmode "$1x$2@$3" "$megahertz" "$1" "$1" "$1" "$1" "$2" "$2" "$2" "$2"
  xrandr --addmode screen "$1x$2@$3"
}
add_mode 640 480 24
add_mode 640 480 60
add_mode 800 600 60
add_mode 800 600 75
add_mode 1024 768 60

# Openbox announces itself before it is ready, and may never show a window that is made in between.
openbox --sm-disable --startup 'xprop -root -f SOFT9_DESKTOP 8s -set SOFT9_DESKTOP ready' &>/dev/null &
until xprop -root SOFT9_DESKTOP | grep -q ready; do
  kill -0 $!
  sleep 0.05
done
"${@:2}"
