"""Csmith's programs built by the selector: how many are proved whole, and whether they print clang's checksum.

It takes the target of each folder's modules. It needs csmith and libcsmith-dev, and for another target than the host's
Debian's cross packages of libc6-dev and libgcc-dev. There are none for Hexagon.
"""
import re
import subprocess
from collections import Counter
from pathlib import Path

from benchmarks import Bench, Failure, Run, measure, show, show_run

PROGRAMS = 200
SECONDS = 1  # Some of the programs never end.
TARGETS: dict[str, tuple[str, list[str]]] = {
    "x86_64": ("--target=x86_64-linux-gnu", []),
    "armv": ("--target=arm-linux-gnueabihf -march=armv7-a -mfpu=neon -marm", ["qemu-arm"]),
    "thumb": ("--target=arm-linux-gnueabihf -march=armv7-a -mfpu=neon -mthumb", ["qemu-arm"]),
    "aarch64": ("--target=aarch64-linux-gnu", ["qemu-aarch64"]),
}


def output_of(bench: Bench, compiler: str, runner: list[str], source: Path, seconds: float) -> bytes | None:
    program = bench.scratch / "program"
    measure(*compiler.split(), "-fuse-ld=lld", "-static", source, "-o", program)
    try:
        return subprocess.run([*runner, str(program)], capture_output=True, check=False, timeout=seconds).stdout
    except subprocess.TimeoutExpired:
        return None


def compare(bench: Bench, flags: str, runner: list[str]) -> None:
    compiler = f"{bench.llc.replace('llc', 'clang')} {flags} -O2 -w -I/usr/include/csmith"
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
        expected = output_of(bench, compiler, runner, source, SECONDS)
        if expected is not None and output_of(bench, compiler, runner, code, 10 * SECONDS) != expected:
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
            show(str(folder), "there is no C library for its target")
