"""The selector on each folder: how much it proves, and its code against llc's."""
import json
import re
import resource
import subprocess
from pathlib import Path
from statistics import geometric_mean

from benchmarks import Bench, Result, show, show_run

MCA_CPUS = {"x86": ("x86_64", "skylake-avx512"), "arm": ("armv7a", "cortex-a57")}  # Hexagon's packets have no model.
COMMENTS = {"x86": "#", "arm": "@", "aarch64": "//", "hexagon": "//"}


def bodies(assembly: str, target: str) -> dict[str, list[str]]:
    """The instructions of each function in a compiler's text."""
    functions: dict[str, list[str]] = {}
    current = None
    for line in assembly.splitlines():
        text = line.split(COMMENTS[target])[0].strip()
        if match := re.match(r'\.type\s+"?(.*?)"?,\s*([@%]function)?$', text):
            current = functions.setdefault(match[1], [])
        elif text.startswith(".size"):
            current = None
        elif current is not None and not text.startswith(".") and not text.endswith(":"):
            parts = re.split(r"[;{]|}.*", text) if target == "hexagon" else [text]
            current += [part.strip() for part in parts if part.strip()]
    return functions


def cycles(bench: Bench, target: str, functions: list[list[str]]) -> list[float | None]:
    """The cycles for one pass through each function, or None where llvm-mca cannot say."""
    triple, cpu = MCA_CPUS[target]
    mark = COMMENTS[target] + " LLVM-MCA-"
    text = "".join(f"{mark}BEGIN f{i}\n" + "\n".join(body) + f"\n{mark}END\n" for i, body in enumerate(functions))
    command = [bench.llc.replace("llc", "llvm-mca"), f"-mtriple={triple}", f"-mcpu={cpu}", "--iterations=1", "--json",
               "--instruction-info=false", "--resource-pressure=false", "--skip-unsupported-instructions=any"]
    output = subprocess.run(command, input=text, capture_output=True, text=True, check=False).stdout
    regions = json.loads(output)["CodeRegions"] if output.startswith("{") else []
    found = {region["Name"]: region["SummaryView"] for region in regions}
    views = [found.get(f"f{i}") for i in range(len(functions))]
    return [view["TotalCycles"] if view and view["Instructions"] == len(body) else None
            for view, body in zip(views, functions)]


def llc_output(bench: Bench, file: str) -> str:
    """The selector follows a module's flag for position-independent code, and llc has to be told."""
    flags = ["-relocation-model=pic"] if '!"PIC Level"' in Path(file).read_text(errors="replace") else []
    return subprocess.run([bench.llc, *flags, file, "-o", "-"], capture_output=True, text=True, check=False).stdout


def compare(bench: Bench, target: str, results: list[Result]) -> None:
    pairs = []
    before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
    for file in sorted({result["file"] for result in results}):
        theirs = bodies(llc_output(bench, file), target)
        pairs += [(bodies(result["code"], target)[result["name"]], theirs[result["name"]]) for result in results
                  if result["file"] == file and theirs.get(result["name"])]
    if not pairs:
        return
    show(f"{target}: instructions", f"{geometric_mean(len(a) / len(b) for a, b in pairs):.3f} times llc's")
    llc_seconds = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before
    seconds = sum(result["seconds"] for result in results)
    show(f"{target}: time to select and prove", f"{seconds / llc_seconds:.1f} times llc's for their files")
    if target in MCA_CPUS:
        both = zip(cycles(bench, target, [a for a, _ in pairs]), cycles(bench, target, [b for _, b in pairs]))
        ratios = [a / b for a, b in both if a and b]
        if ratios:
            show(f"{target}: cycles", f"{geometric_mean(ratios):.3f} times llc's, over {len(ratios)} functions")


def run(bench: Bench) -> None:
    for folder in bench.folders:
        selected = bench.run("select", *bench.files(folder))
        show_run(str(folder), selected)
        for target in sorted({result["target"] for result in selected.results} & COMMENTS.keys()):
            own = [result for result in selected.results if result["target"] == target]
            proved = [result for result in own if result["verdict"] == "proved"]
            show(f"{target}: selected and proved", f"{len(proved)} of {len(own)}, {len(proved) / len(own):.1%}")
            compare(bench, target, proved)
        bench.show_slowest(selected)
