#!/usr/bin/env bash
# Times a benchmark natively, on both DLLs and on Wine's own d3d9, in turns, and prints the best time of each.
# Run through `./dev bench wine` or `./dev bench draw [PART OF A NAME]`, which set up Wine and a display.
set -euo pipefail

# run ROUNDS PROGRAM [ARGUMENT]: prints "side<TAB>milliseconds<TAB>name" lines.
run() {
  for _ in $(seq "$1"); do
    "build/release/bin/$2" "${@:3}" | sed 's/^/native\t/'
    if [[ $2 == draw_bench ]]; then SOFT9_THREADS=1 "build/release/bin/$2" "${@:3}" | sed 's/^/single\t/'; fi
    wine "build/x64/bin/$2.exe" "${@:3}" | sed 's/^/x64\t/'
    wine "build/x86/bin/$2.exe" "${@:3}" | sed 's/^/x86\t/'
    # Without Mesa's cache on disk, so that new shaders are new in every round.
    WINEDLLOVERRIDES='d3d9=b' WINE_D3D_CONFIG=csmt=0 MESA_SHADER_CACHE_DISABLE=true \
      wine "build/x64/bin/$2.exe" "${@:3}" | sed 's/^/wine\t/'
  done | tr -d '\r'
}

BEST='
  !($3 in seen) { seen[$3]; names[++count] = $3 }
  !(($1, $3) in best) || $2 < best[$1, $3] { best[$1, $3] = $2 }'

blits() {
  run 5 api_bench | awk -F '\t' "$BEST"'
    END {
      print "| Workload | Native, ms | x64, ms | x86, ms | Wine, ms | x64 against Wine | x86 against Wine |"
      print "|---|--:|--:|--:|--:|--:|--:|"
      for (i = 1; i <= count; ++i) {
        n = names[i]; wine = best["wine", n]
        printf "| %s | %.2f | %.2f | %.2f | ", n, best["native", n], best["x64", n], best["x86", n]
        if (wine > 0) printf "%.1f | %.1fx | %.1fx |\n", wine, wine / best["x64", n], wine / best["x86", n]
        else print "unsupported | | |"
        x64 += log(best["x64", n] / best["native", n]); r = best["x86", n] / best["x64", n]; x86 += log(r); if (r > worst) worst = r
      }
      printf "\nOver the blits, the x64 DLL takes %.2f times the native time, and the x86 DLL %.2f times the x64 one, %.2f at worst.\n", exp(x64 / count), exp(x86 / count), worst
    }'
}

draws() {
  run 3 draw_bench "$@" | awk -F '\t' "$BEST"'
    function net(side, name) { return best[side, name] - best[side, name " [empty]"] }
    # Keeps each list of ratios sorted.
    function note(list, value, name,    at) {
      for (at = ++size[list]; at > 1 && ratio[list, at - 1] > value; --at) {
        ratio[list, at] = ratio[list, at - 1]; row[list, at] = row[list, at - 1]
      }
      ratio[list, at] = value; row[list, at] = name
    }
    function summarise(list, title, high_is_bad,    n, worst) {
      if (!(n = size[list])) return
      worst = high_is_bad ? n : 1
      printf "- %s: median %.2fx, worst %.2fx (%s).\n", title, (ratio[list, int((n + 1) / 2)] + ratio[list, int(n / 2) + 1]) / 2, ratio[list, worst], row[list, worst]
    }
    END {
      print "| Scene | Native, ms | One thread, ms | x64, ms | x86, ms | Wine, ms | x64 against Wine | x86 against Wine | Gain from threads | x86 over x64 |"
      print "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|"
      for (i = 1; i <= count; ++i) {
        if ((n = names[i]) ~ /]$/) continue
        native = net("native", n); single = net("single", n); x64 = net("x64", n); x86 = net("x86", n); wine = net("wine", n)
        f = native < 0.1 ? "%.3f | " : "%.2f | "
        printf "| %s | " f f f f f, n, native, single, x64, x86, wine
        printf "%.1fx | %.1fx | %.2fx | %.2fx |\n", wine / x64, wine / x86, single / native, x86 / x64
        group = (n " [empty]") in seen ? "cleared" : "plain"
        note(group, wine / x64, n)
        if (group == "cleared") { note("threads", single / native, n); note("x86", x86 / x64, n) }
      }
      print "\nThe shader and 3D scenes start with a clear, and have the time of an empty frame taken off.\n"
      summarise("plain", "Other scenes, x64 against Wine")
      summarise("cleared", "Shader and 3D scenes, x64 against Wine")
      summarise("threads", "Shader and 3D scenes, gain from threads")
      summarise("x86", "Shader and 3D scenes, x86 over x64", 1)
      for (i = 1; i <= count; ++i) {
        n = names[i]; first = n " [first]"
        if (!(first in seen)) continue
        if (!headed++) print "\n| First frame with new shaders | Native, ms | x64, ms | x86, ms | Wine, ms | A later frame on x64, ms |\n|---|--:|--:|--:|--:|--:|"
        printf "| %s | %.1f | %.1f | %.1f | %.1f | %.1f |\n", n, best["native", first], best["x64", first], best["x86", first], best["wine", first], best["x64", n]
      }
    }'
}

if [[ ${1:-} == draw ]]; then draws "${@:2}"; else blits; fi
