"""zlib built by the selector, where a folder has its zlib-*.ll: its round trip and its time, against llc's build."""
import re
import resource
import subprocess
from pathlib import Path

from benchmarks import ROOT, Argument, Bench, Failure, measure, show

UNITS = ("adler32", "compress", "crc32", "deflate", "inffast", "inflate", "inftrees", "trees", "uncompr", "zutil")
RUNNERS: dict[str, list[str]] = {
    "x86": [], "arm": ["qemu-arm"], "thumb": ["qemu-arm"], "aarch64": ["qemu-aarch64"], "hexagon": ["qemu-hexagon"]}
ASSEMBLER_FLAGS = {"hexagon": ["-mcpu=hexagonv66", "-mattr=+hvxv66,+hvx-length128b"]}
# The driver has none of the helpers that save Hexagon's registers.
LLC_FLAGS = ["-relocation-model=pic", "-function-sections", "-spill-func-threshold=99", "-filetype=obj"]
DRIVER_FLAGS = ["-O2", "-fno-builtin", "-fno-vectorize", "-fPIE", "-mllvm", "-spill-func-threshold=99"]


def round_trip(bench: Bench, target: str, objects: list[Path]) -> tuple[bytes, float]:
    """What the program writes, and its CPU time."""
    program = bench.scratch / "zlib"
    measure("ld.lld", "-static", "--gc-sections", *objects, "-o", program)
    command: list[Argument] = [*RUNNERS[target], program]
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    output = subprocess.run(command, capture_output=True, check=False).stdout
    return output, resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before


def compare(bench: Bench, folder: Path) -> None:
    triple = re.findall(r'target triple = "(.*)"', (folder / "zlib-deflate.ll").read_text())[0]
    target = next((name for name in RUNNERS if triple.startswith(name)), None)
    if not target:
        return
    flags = ASSEMBLER_FLAGS.get(target, [])
    assemble = [bench.llc.replace("llc", "llvm-mc"), f"-triple={triple}", *flags, "-filetype=obj"]
    shared = [bench.scratch / "start.o", bench.scratch / "driver.o"]
    start = ROOT / "tests" / "lit" / "select" / "Inputs" / f"start-{target.replace('thumb', 'arm')}.s"
    measure(*assemble, start, "-o", shared[0])
    measure(bench.llc.replace("llc", "clang"), f"--target={triple}", "-ffreestanding", "-nostdlibinc", *DRIVER_FLAGS,
            *flags[:1], "-c", Path(__file__).with_name("zlib_driver.c"), "-o", shared[1])
    ours, theirs, results = [], [], []
    for unit in UNITS:
        module, code = folder / f"zlib-{unit}.ll", bench.scratch / f"{unit}.s"
        results += bench.run("select", module, "-o", code).results
        ours.append(bench.scratch / f"{unit}.select.o")
        theirs.append(bench.scratch / f"{unit}.llc.o")
        measure(*assemble, code, "-o", ours[-1])
        measure(bench.llc, *LLC_FLAGS, *flags[:1], module, "-o", theirs[-1])
    missing = [result["name"] for result in results if result["verdict"] != "proved"]
    show(f"{target}: proved", f"{len(results) - len(missing)} of {len(results)} {' '.join(missing)}")
    if missing:
        return
    (expected, their_time), (output, our_time) = (round_trip(bench, target, shared + each) for each in (theirs, ours))
    if not expected.endswith(b"y") or output != expected:
        raise Failure(f"zlib's round trip fails on {target}, with {'select' if expected.endswith(b'y') else 'llc'}")
    show(f"{target}: round trip", f"the same {len(output) - 1} bytes as llc's build, in {our_time / their_time:.2f} "
                                  f"times its time{' under QEMU' if RUNNERS[target] else ''}")


def run(bench: Bench) -> None:
    folders = sorted({path.parent for folder in bench.folders for path in folder.rglob("zlib-deflate.ll")})
    for folder in folders:
        compare(bench, folder)
    if not folders:
        show("zlib", "no folder has zlib-deflate.ll")
