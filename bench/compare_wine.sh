#!/usr/bin/env bash
# Times api_bench natively, on both DLLs and on Wine's own d3d9, in turns, and prints the best time of each.
# Run through `./dev bench wine`, which sets up Wine and a display.
set -euo pipefail
for _ in 1 2 3 4 5; do
  build/release/bin/api_bench | sed 's/^/native\t/'
  wine build/x64/bin/api_bench.exe | sed 's/^/x64\t/'
  wine build/x86/bin/api_bench.exe | sed 's/^/x86\t/'
  WINEDLLOVERRIDES='d3d9=b' WINE_D3D_CONFIG=csmt=0 wine build/x64/bin/api_bench.exe | sed 's/^/wine\t/'
done | tr -d '\r' | awk -F '\t' '
  !($3 in seen) { seen[$3]; names[++count] = $3 }
  !(($1, $3) in best) || $2 < best[$1, $3] { best[$1, $3] = $2 }
  END {
    print "| Workload | Native, ms | x64, ms | x86, ms | Wine, ms | x64 against Wine | x86 against Wine |"
    print "|---|--:|--:|--:|--:|--:|--:|"
    for (i = 1; i <= count; ++i) {
      n = names[i]; wine = best["wine", n]
      printf "| %s | %.2f | %.2f | %.2f | ", n, best["native", n], best["x64", n], best["x86", n]
      if (wine > 0) printf "%.1f | %.1fx | %.1fx |\n", wine, wine / best["x64", n], wine / best["x86", n]
      else print "unsupported | | |"
      if (n !~ /^Draw/) { ++blits; x64 += log(best["x64", n] / best["native", n]); r = best["x86", n] / best["x64", n]; x86 += log(r); if (r > worst) worst = r }
    }
    printf "\nOver the blits, the x64 DLL takes %.2f times the native time, and the x86 DLL %.2f times the x64 one, %.2f at worst.\n", exp(x64 / blits), exp(x86 / blits), worst
  }'
