#!/usr/bin/env bash
# Installs the DLLs into the current Wine prefix and removes them again. `./dev test-dll` runs it.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
zip="$work/un packed"
mkdir -p "$zip"/{x64,x86}
cp scripts/wine-prefix.sh "$zip"
for arch in x64 x86; do
  cp build/$arch/bin/d3d9.dll "$zip/$arch"
  cp build/$arch/bin/api_tests.exe "$work/$arch.exe"  # away from any d3d9.dll
done
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe='

finds_soft9() { wine "$work/$1.exe" --gtest_filter='WineProfile.*' 2>&1 | grep -q PASSED; }
state() {
  cksum "$WINEPREFIX"/drive_c/windows/{.,system32,syswow64}/d3d9.* 2>/dev/null || true
  wine reg query 'HKCU\Software\Wine\DllOverrides' /v d3d9 || true
}
check() { "$@" || { echo "FAILED: $*"; exit 1; }; }

for override in builtin ''; do
  if [[ $override ]]; then wine reg add 'HKCU\Software\Wine\DllOverrides' /v d3d9 /d $override /f >/dev/null; fi
  before=$(state)
  "$zip/wine-prefix.sh" install
  "$zip/wine-prefix.sh" install
  check finds_soft9 x64
  check finds_soft9 x86
  "$zip/wine-prefix.sh" remove
  check test "$(state)" = "$before"
  wine reg delete 'HKCU\Software\Wine\DllOverrides' /v d3d9 /f >/dev/null || true
done

before=$(state)
if WINE=false "$zip/wine-prefix.sh" install; then check false; fi
check test "$(state)" = "$before"

# Another d3d9 that was installed over soft9 keeps its override.
dll=$WINEPREFIX/drive_c/windows/system32/d3d9.dll
"$zip/wine-prefix.sh" install
echo other >"$dll"
"$zip/wine-prefix.sh" remove
check grep -q other "$dll"
mv "$dll.before-soft9" "$dll"
check wine reg delete 'HKCU\Software\Wine\DllOverrides' /v d3d9 /f
