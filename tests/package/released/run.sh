#!/usr/bin/env bash
# Programs made with version 1.0 must run on this one, and compile against it. The lists beside this file are of
# that version's exports and its types' sizes: never change them. Arguments: the libraries' folder, then -I flags.
set -euo pipefail
here=$(dirname "$(realpath "$0")")
libraries=$1
flags=("${@:2}" -Wall -Wextra -Werror)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'echo "FAILED: $BASH_COMMAND"' ERR
cd "$work"

# Linked against empty libraries with the old names and exports, every one of which the loader must then find.
for name in libsoft9 libsoft9-gdi; do
  sed 's/.*/void &(void) {}/' "$here/$name.txt" | cc -xc - -shared -fPIC -Wl,-soname,$name.so.1 -o $name.so
  sed 's/.*/void &(void), (*uses_&)(void) = &;/' "$here/$name.txt" >>uses.c
done
cc "$here/binary.c" uses.c -L. -lsoft9 -lsoft9-gdi -Wl,-z,now -o binary
LD_LIBRARY_PATH=$libraries ./binary

{
  echo '#include <soft9/soft9.h>'
  echo '#include <wingdi.h>'
  awk '{ print "_Static_assert(sizeof(" $1 ") == " $2 ", \"" $1 "\");" }' "$here/sizes.txt"
} | cc -xc - "${flags[@]}" -fsyntax-only

mkdir -p own/wrl
for header in Windows mmsystem strsafe tchar wrl/client; do echo "#define OWN_${header#*/}" >own/$header.h; done
for compiler in 'cc -xc' 'c++ -xc++'; do
  $compiler "${flags[@]}" -DNOGDI -isystem own "$here/own_names.c" -xnone "$libraries/libsoft9.a" -lstdc++ -lm -o own_names
  ./own_names
done
