#!/usr/bin/env bash
# Uses what `./dev package` made as a stranger would, away from the checkout. Run through `./dev test-package`.
set -euo pipefail
checkout=$PWD
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -r tests/package/{consumer,c_only} "$work"
cd "$work"

stretches() {
  [[ $("$@") == 'soft9 FF0000' ]] || { echo "FAILED: $*"; exit 1; }
  echo "ok: $*"
}

consume() {
  cmake -S consumer -B "$1" -G Ninja "${@:2}" >/dev/null
  cmake --build "$1" >/dev/null
  stretches "$1/app"
  stretches "$1/static_app"
}

consume_from_c() {
  cmake -S c_only -B "$1" -G Ninja "${@:2}" >/dev/null
  cmake --build "$1" --target static_app >/dev/null
  stretches "$1/static_app"
}

links_resolve() {
  local page link
  for page in "$1"/*.md "$1"/docs/*.md; do
    for link in $(grep -oP '\]\((?!https?:|#)\K[^)#]+' "$page"); do
      [[ -e $(dirname "$page")/$link ]] || { echo "FAILED: $page links to $link"; exit 1; }
    done
  done
}

dpkg-deb --extract "$checkout"/dist/soft9_*.deb deb
mkdir tarball
tar -xf "$checkout"/dist/soft9-*.tar.gz -C tarball --strip-components 1
for prefix in "$work/deb/usr" "$work/tarball"; do
  [[ -s $prefix/share/doc/soft9/LICENSE && -s $prefix/share/doc/soft9/LGPL-2.1 ]]
  links_resolve "$prefix/share/doc/soft9"
  [[ $(printf A | "$prefix/bin/soft9" stretch - - --in-format l8 --in-size 1x1 --size 2x1 --format r8g8b8) == AAAAAA ]]
  consume "$prefix-build" -DCMAKE_PREFIX_PATH="$prefix"
  "$prefix-build/text"
  consume_from_c "$prefix-c-build" -DCMAKE_PREFIX_PATH="$prefix"
  export PKG_CONFIG_PATH=$prefix/lib/pkgconfig
  gcc -Wall -Werror consumer/app.c $(pkg-config --cflags --libs soft9) -o from_c
  stretches ./from_c
  gcc -static consumer/app.c $(pkg-config --static --cflags --libs soft9) -o all_static 2>/dev/null
  stretches ./all_static
  g++ consumer/text.cc $(pkg-config --cflags --libs soft9-gdi) -o text
  ./text
done

cmake -E tar xf "$checkout"/dist/soft9-*-windows.zip
links_resolve soft9-*-windows
for pair in x64:x86_64 x86:i686; do
  folder=$(echo soft9-*-windows/"${pair%:*}")
  "${pair#*:}-w64-mingw32-gcc-posix" consumer/app.c -L"$folder" -ld3d9 -o "$folder/app.exe"
  stretches wine "$folder/app.exe"
  imports=$(x86_64-w64-mingw32-objdump -p "$folder/d3d9.dll" | awk '/DLL Name/ { print tolower($3) }' | sort | xargs)
  [[ $imports == 'gdi32.dll kernel32.dll msvcrt.dll ntdll.dll user32.dll winmm.dll' ]] || { echo "FAILED: imports $imports"; exit 1; }
done

consume fetched -DSOFT9_GIT_URL="file://$checkout" -DSOFT9_GIT_TAG="$(git -C "$checkout" rev-parse HEAD)" \
  -DCMAKE_DISABLE_FIND_PACKAGE_GTest=ON -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON
[[ ! -e fetched/_deps/soft9-build/tests ]]
echo "Every package works."
