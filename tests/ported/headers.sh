#!/usr/bin/env bash
# Compiles against the Win32 headers in the ways that one program cannot. Arguments: the library, then -I flags.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
library=("$1" "-Wl,-rpath,$(dirname "$1")")
flags=("${@:2}" -Wall -Wextra -Wshadow -Werror)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "FAILED: $BASH_COMMAND"' ERR
cd "$work"

for compiler in 'cc -xc -std=c99' 'c++ -xc++ -std=c++11'; do
  for width in '' '-DUNICODE -D_UNICODE'; do
    $compiler $width "${flags[@]}" "$here/habits.c" -xnone "${library[@]}" -o habits
    ./habits 2>said
    [[ $(<said) == 'Frame -1' ]]
  done

  # check FLAGS CODE HEADER...
  check() { { printf '#include <%s>\n' "${@:3}"; echo "$2"; } | $compiler $1 "${flags[@]}" -fsyntax-only -; }
  both='char sizes[sizeof(INT32) == 4 && sizeof(boolean) == 4 ? 1 : -1]; struct jpeg_error_mgr errors; D3DCAPS9 caps;'
  check '' "$both" stdio.h d3d9.h jpeglib.h
  check '' "$both" stdio.h jpeglib.h D3D9.h
  check '' 'CRITICAL_SECTION section;' d3d9.h
  check -DSOFT9_NO_WIN32_API 'typedef int CRITICAL_SECTION; int Sleep; D3DCAPS9 caps;' Windows.h d3d9.h
done
