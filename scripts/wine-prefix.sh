#!/usr/bin/env bash
# Makes soft9 the d3d9.dll of a Wine prefix, or gives the prefix its own back.
set -euo pipefail

usage() {
  cat <<'END'
usage: wine-prefix.sh install|remove

Acts on $WINEPREFIX, or on ~/.wine. Set WINE if the command is not `wine`.
END
}

fail() {
  echo "wine-prefix.sh: $*" >&2
  exit 1
}

here=$(dirname "$(readlink -f "$0")")
prefix=${WINEPREFIX:-$HOME/.wine}
windows=$prefix/drive_c/windows
overrides='HKEY_CURRENT_USER\Software\Wine\DllOverrides'
saved_override=$windows/d3d9.override.before-soft9

registry() { WINEPREFIX=$prefix WINEDEBUG=-all "${WINE:-wine}" reg "$@"; }

is_soft9() { grep -qs soft9_version "$1"; }

# for_each_folder COMMAND: calls it with the place of the prefix's DLL, and ours for that place.
for_each_folder() {
  if [[ -d $windows/syswow64 ]]; then
    "$1" "$windows/system32/d3d9.dll" "$here/x64/d3d9.dll"
    "$1" "$windows/syswow64/d3d9.dll" "$here/x86/d3d9.dll"
  else
    "$1" "$windows/system32/d3d9.dll" "$here/x86/d3d9.dll"
  fi
}

check_ours() { [[ -f $2 ]] || fail "$2 is missing: keep this script beside the x64 and x86 folders"; }

check_registry() { registry query 'HKEY_CURRENT_USER\Software' >/dev/null || fail "${WINE:-wine} cannot read the registry of $prefix"; }

put_in() {
  if [[ -e $1 ]] && ! is_soft9 "$1"; then mv -f "$1" "$1.before-soft9"; fi
  cp --remove-destination "$2" "$1"
}

take_out() {
  if [[ -e $1 ]] && ! is_soft9 "$1"; then
    replaced=$1
    return
  fi
  rm -f "$1"
  if [[ -e $1.before-soft9 ]]; then mv "$1.before-soft9" "$1"; fi
}

install() {
  for_each_folder check_ours
  check_registry
  if [[ ! -e $saved_override ]]; then
    { registry query "$overrides" /v d3d9 2>/dev/null || true; } | tr -d '\r' | sed -n 's/.*REG_SZ *//p' >"$saved_override"
  fi
  for_each_folder put_in
  registry add "$overrides" /v d3d9 /d native /f >/dev/null
  echo "soft9 is now the d3d9.dll of $prefix."
}

remove() {
  [[ -e $saved_override ]] || fail "soft9 is not installed in $prefix"
  check_registry
  local replaced=
  for_each_folder take_out
  if [[ $replaced ]]; then
    rm "$saved_override"
    echo "Something else has replaced $replaced since, so that and its override stay."
    return
  fi
  if [[ -s $saved_override ]]; then
    registry add "$overrides" /v d3d9 /d "$(<"$saved_override")" /f >/dev/null
  else
    registry delete "$overrides" /v d3d9 /f >/dev/null || true
  fi
  rm "$saved_override"
  echo "$prefix has its own d3d9.dll back."
}

case ${1:-} in
  install | remove)
    [[ -d $windows/system32 ]] || fail "$prefix is not a Wine prefix; wineboot makes one"
    command -v "${WINE:-wine}" >/dev/null || fail "there is no command ${WINE:-wine}; set WINE"
    "$1"
    ;;
  -h | --help) usage ;;
  *) usage >&2; exit 2 ;;
esac
