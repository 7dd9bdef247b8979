#!/usr/bin/env python3
"""Times soft9 beside Wine's own d3d9, in turns, and prints tables of each side's best time.

Run through `./dev bench wine` or `./dev bench draw [PART OF A NAME]...`, which set up Wine and a display.
SOFT9_BENCH_MESA may name the `lib` folder of a second Mesa; a row's peer is then the faster of the two.
SOFT9_BENCH_ROUNDS is the number of turns.
"""

import os
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from statistics import geometric_mean, median

# Without Mesa's cache on disk, so that new shaders are new in every round.
WINE = {"WINEDLLOVERRIDES": "d3d9=b", "WINE_D3D_CONFIG": "csmt=0", "MESA_SHADER_CACHE_DISABLE": "true"}
ONE_THREAD = {"SOFT9_THREADS": "1", "LP_NUM_THREADS": "0"}
CPU_FLAGS = {"avx512": "avx512vl", "avx2": "avx2", "sse4": "sse4_2"}


@dataclass
class Side:
    name: str
    build: str
    environment: dict[str, str] = field(default_factory=dict)
    best: dict[str, float] = field(default_factory=dict)

    def run(self, program: str, arguments: list[str]) -> None:
        path = f"build/{self.build}/bin/{program}"
        command = [path] if self.build == "release" else ["wine", path + ".exe"]
        output = subprocess.run(command + arguments, env=os.environ | self.environment, check=True, text=True,
                                stdout=subprocess.PIPE).stdout
        for line in output.splitlines():
            milliseconds, name = line.split("\t")
            self.best[name] = min(float(milliseconds), self.best.get(name, float("inf")))

    def net(self, name: str) -> float:
        return self.best[name] - self.best.get(name + " [empty]", 0)


def race(sides: list[Side], program: str, arguments: list[str], rounds: int) -> None:
    for _ in range(int(os.environ.get("SOFT9_BENCH_ROUNDS", rounds))):
        for side in sides:
            side.run(program, arguments)


def print_table(heads: list[str], rows: Iterable[list[str]]) -> None:
    print("\n| " + " | ".join(heads) + " |\n|---|" + "--:|" * (len(heads) - 1))
    for row in rows:
        print("| " + " | ".join(row) + " |")


def time_text(milliseconds: float) -> str:
    return f"{milliseconds:.{3 if milliseconds < 0.1 else 2 if milliseconds < 10 else 1 if milliseconds < 100 else 0}f}"


def blits() -> None:
    native, x64, x86, wine = sides = [Side("Native", "release"), Side("x64", "x64"), Side("x86", "x86"),
                                      Side("Wine", "x64", WINE)]
    race(sides, "api_bench", [], 5)

    def row(name: str) -> list[str]:
        own = [name] + [time_text(side.best[name]) for side in (native, x64, x86)]
        if not wine.best.get(name):
            return own + ["unsupported", "", ""]
        return own + [time_text(wine.best[name])] + [f"{wine.best[name] / dll.best[name]:.1f}x" for dll in (x64, x86)]

    print_table(["Workload"] + [f"{side.name}, ms" for side in sides] + ["x64 against Wine", "x86 against Wine"],
                map(row, native.best))
    narrow = [x86.best[name] / x64.best[name] for name in native.best]
    wide = geometric_mean(x64.best[name] / native.best[name] for name in native.best)
    print(f"\nOver the blits, the x64 DLL takes {wide:.2f} times the native time, and the x86 DLL "
          f"{geometric_mean(narrow):.2f} times the x64 one, {max(narrow):.2f} at worst.")


def against_peers(title: str, names: list[str], own: list[Side], peers: list[Side]) -> None:
    def ratio(side: Side, name: str) -> float:
        return min(peer.net(name) for peer in peers) / side.net(name)

    rows = [[name] + [time_text(peer.net(name)) for peer in peers] +
            [f"{time_text(side.net(name))} ({ratio(side, name):.1f}x)" for side in own] for name in names]
    for word, summary in ("Median", median), ("Worst", min):
        rows.append([f"**{word}**"] + [""] * len(peers) +
                    [f"**{summary(ratio(side, name) for name in names):.1f}x**" for side in own])
    print_table([f"{title}: ms on one thread"] + [side.name for side in peers + own], rows)


def own_sides() -> list[Side]:
    flags = Path("/proc/cpuinfo").read_text().split()
    return [Side(f"{build} {simd}", build, ONE_THREAD | {"SOFT9_SIMD": simd})
            for simd, flag in CPU_FLAGS.items() if flag in flags for build in ("x64", "x86")]


def draws(words: list[str]) -> None:
    peers = [Side("llvmpipe", "x64", WINE | ONE_THREAD)]
    if mesa := os.environ.get("SOFT9_BENCH_MESA"):
        peers.append(Side("Second llvmpipe", "x64",
                          WINE | ONE_THREAD | {"LD_LIBRARY_PATH": mesa, "__GLX_VENDOR_LIBRARY_NAME": "mesa"}))
    own = own_sides()
    race(peers + own, "draw_bench", words, 3)

    names = [name for name in own[0].best if not name.endswith("]")]
    kinds = {"Games": ("Game",), "Shaders and 3D": ("Shader", "3D")}
    for title, starts in kinds.items():
        if chosen := [name for name in names if name.startswith(starts)]:
            against_peers(title, chosen, own, peers)
    if chosen := [name for name in names if not name.startswith(sum(kinds.values(), ()))]:
        against_peers("2D", chosen, own, peers)
    if firsts := [name for name in own[0].best if name.endswith(" [first]")]:
        print_table(["First frame with new shaders, ms"] + [side.name for side in peers + own[:2]],
                    ([name.removesuffix(" [first]")] + [time_text(side.best[name]) for side in peers + own[:2]]
                     for name in firsts))


def stalls() -> None:
    sides = [Side(f"{name}, {threads} thread{'s' * (threads > 1)}", build, {"SOFT9_THREADS": str(threads)})
             for name, build in (("Native", "release"), ("x86", "x86")) for threads in (1, 2)]
    race(sides, "draw_bench", ["--stalls"], 3)

    def cell(side: Side, name: str) -> str:
        twin = side.best.get(name + " [twin]")
        return time_text(side.best[name]) + (f" ({side.best[name] / twin:.1f}x)" if twin else "")

    print_table(["ms, and times its twin's"] + [side.name for side in sides],
                ([name] + [cell(side, name) for side in sides] for name in sides[0].best if not name.endswith("]")))


def states() -> None:
    sides = own_sides()
    race(sides, "draw_bench", ["--states"], 3)

    def ratio(side: Side, name: str) -> float:
        return side.best[name] / side.best[name + " [twin]"]

    plainest, *names = (name for name in sides[0].best if not name.endswith("]"))
    sweep = [name for name in names if name.startswith("Sweep")]
    rows = [[f"{plainest}, ms"] + [time_text(side.best[plainest]) for side in sides]]
    rows += [[name] + [f"{ratio(side, name):.1f}x" for side in sides] for name in names if name not in sweep]
    rows += [[f"{len(sweep)} random mixtures: {word}"] + [f"{summary(ratio(side, name) for name in sweep):.1f}x" for side in sides]
             for word, summary in (("median", median), ("worst", max))]
    print_table(["Time over the plainest state's, one thread"] + [side.name for side in sides], rows)


if __name__ == "__main__":
    {"wine": blits, "draw": lambda: draws(sys.argv[2:]), "stalls": stalls, "states": states}[sys.argv[1]]()
