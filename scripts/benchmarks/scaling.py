"""The time and memory for ten times as many rules, and ten times as many functions."""
import shutil
from pathlib import Path

from benchmarks import PATTERNS, Bench, Run, show, show_run

COPIES = 10


def copy(bench: Bench, name: str, files: list[Path]) -> list[Path]:
    """Returns folders that each hold a copy of every file."""
    folders = [bench.scratch / name / str(index) for index in range(COPIES)]
    for folder in folders:
        folder.mkdir(parents=True, exist_ok=True)
        for index, file in enumerate(files):
            shutil.copyfile(file, folder / f"{index}-{file.name}")
    return folders


def compare(label: str, once: Run, many: Run) -> None:
    show_run(f"{label}, once", once)
    show_run(f"{label}, {COPIES} times", many)
    show("growth", f"{many.cpu / once.cpu:.2f} times the CPU time")


def run(bench: Bench) -> None:
    """It starts from a tenth of the input, so that it costs about as much as the other sections."""
    rules = copy(bench, "rules", sorted(PATTERNS.rglob("*.isel"))[::COPIES * bench.sample])
    compare("rules", bench.run("verify", rules[0]), bench.run("verify", *rules))
    functions = copy(bench, "functions", [file for folder in bench.folders for file in bench.files(folder)][::COPIES])
    compare("functions", bench.validate(functions[0], "--timeout", "1"), bench.validate(*functions, "--timeout", "1"))
