"""Csmith's programs built by the selector: how many are proved whole, and whether they print clang's checksum.

It takes the target of each folder's modules. It needs csmith and libcsmith-dev, and for another target than the host's
Debian's cross packages of libc6-dev and libgcc-dev. There are none for Hexagon, so mutate's runtime stands in.
"""
import re
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks import ROOT, Argument, Bench, Failure, Run, measure, show, show_run

PROGRAMS = 200
SECONDS = 1  # Some of the programs never end.
TARGETS: dict[str, tuple[str, list[str]]] = {
    "x86_64": ("--target=x86_64-linux-gnu", []),
    "armv": ("--target=arm-linux-gnueabihf -march=armv7-a -mfpu=neon -marm", ["qemu-arm"]),
    "thumb": ("--target=arm-linux-gnueabihf -march=armv7-a -mfpu=neon -mthumb", ["qemu-arm"]),
    "aarch64": ("--target=aarch64-linux-gnu", ["qemu-aarch64"]),
    "hexagon": ("--target=hexagon-unknown-linux-musl -mv66 -G0 -fno-pic -nostdlibinc", ["qemu-hexagon", "-cpu", "v67"]),
}
NO_HELPERS = ["-mllvm", "-spill-func-threshold=99"]  # The runtime has none of those that save Hexagon's registers.
# All that Csmith's programs want of the C library's headers.
DECLARATIONS = """#define assert(condition)
int printf(const char *, ...), strcmp(const char *, const char *);
double fabs(double), ldexp(double, int);
float fabsf(float), ldexpf(float, int);
"""


def stand_in_for_library(bench: Bench, compiler: str) -> list[Argument]:
    """Writes the headers, and gives the linker's arguments."""
    for header in ("assert.h", "math.h", "stdio.h", "string.h"):
        (bench.scratch / header).write_text(DECLARATIONS)
    runtime = bench.scratch / "runtime.o"
    measure(*compiler.split(), *NO_HELPERS, "-ffreestanding", "-c", ROOT / "scripts/mutation/runtime.c", "-o", runtime)
    return [*NO_HELPERS, "-nostdlib", "-Wl,-e,start", runtime]


def output_of(bench: Bench, command: list[Argument], runner: list[str], source: Path, seconds: float) -> bytes | None:
    program = bench.scratch / "program"
    measure(*command, "-fuse-ld=lld", "-static", source, "-o", program)
    try:
        return subprocess.run([*runner, str(program)], capture_output=True, check=False, timeout=seconds).stdout
    except subprocess.TimeoutExpired:
        return None


def compare(bench: Bench, flags: str, runner: list[str]) -> None:
    compiler = f"{bench.llc.replace('llc', 'clang')} {flags} -O2 -w -I/usr/include/csmith"
    link: list[Argument] = [*compiler.split()]
    if "-nostdlibinc" in flags:
        compiler += f" -I{bench.scratch}"
        link = [*compiler.split(), *stand_in_for_library(bench, compiler)]
    source, code = bench.scratch / "program.c", bench.scratch / "program.s"
    seeds = range(1, PROGRAMS + 1, bench.sample)
    counts: Counter[str] = Counter()
    total = Run()
    for seed in seeds:
        subprocess.run(["csmith", "--seed", str(seed), "--output", source], cwd=bench.scratch, check=True)
        selected = bench.run("select", "--cc", compiler, source, "-o", code)
        total += selected
        failed = [result for result in selected.results if result["verdict"] != "proved"]
        if failed:
            show(f"seed {seed}", f"{failed[0]['name']} is {failed[0]['verdict']}: {failed[0]['reason'][:120]}")
            continue
        expected = output_of(bench, link, runner, source, SECONDS)
        if expected is not None and not expected.startswith(b"checksum = "):
            raise Failure(f"the program of seed {seed} prints no checksum when clang builds it with {flags}")
        if expected is not None and output_of(bench, link, runner, code, 10 * SECONDS) != expected:
            raise Failure(f"the program of seed {seed} prints another checksum with {flags}")
        counts["endless" if expected is None else "alike"] += 1
    show_run(flags, total)
    show("proved whole", f"{counts.total()} of {len(seeds)}")
    show("of those", f"{counts['alike']} print clang's checksum, and {counts['endless']} do not end within "
                     f"{SECONDS} s when clang builds them")


def run(bench: Bench) -> None:
    for folder in bench.folders:
        triple = re.search(r'target triple = "(.*)"', bench.files(folder)[0].read_text())
        names = [name for name in TARGETS if triple and triple[1].startswith(name)]
        if names:
            compare(bench, *TARGETS[names[0]])
        else:
            show(str(folder), "its target is not one of those that are run")
