"""What the sections of scripts/bench share: running a program, and printing what it cost."""
import json
import os
import subprocess
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
PATTERNS = ROOT / "patterns"
HARD = ROOT / "corpus" / "hard"

Argument = str | Path
Result = dict[str, Any]


class Failure(Exception):
    """The benchmark cannot go on, or its figures would mean nothing."""


@dataclass
class Run:
    """What a process cost, with all its children. Runs can be added."""

    wall: float = 0
    cpu: float = 0
    megabytes: float = 0  # The peak of the largest process.
    results: list[Result] = field(default_factory=list)

    def __add__(self, other: "Run") -> "Run":
        return Run(self.wall + other.wall, self.cpu + other.cpu, max(self.megabytes, other.megabytes),
                   self.results + other.results)

    def decided(self) -> dict[tuple[str, str], str]:
        """The verdicts other than `unknown` and `unsupported`, by file and name."""
        return {(result["file"], result["name"]): result["verdict"] for result in self.results
                if result["verdict"] not in ("unknown", "unsupported")}


def measure(*command: Argument, statuses: tuple[int, ...] = (0,)) -> Run:
    """Runs a command that must end with one of the statuses, and drops its output."""
    with tempfile.TemporaryFile("w+", errors="replace") as errors:
        start = time.monotonic()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
            process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            errors.seek(0)
            raise Failure(f"{command[0]} {command[1]} ended with status {process.returncode}\n{errors.read(2000)}")
    return Run(time.monotonic() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def show(label: str, text: str) -> None:
    print(f"  {label:34} {text}", flush=True)


def show_run(label: str, run: Run) -> None:
    counts = Counter(result["verdict"] for result in run.results)
    verdicts = "".join(f", {count} {verdict}" for verdict, count in counts.most_common())
    show(label, f"{run.cpu:.2f} s CPU, {run.wall:.2f} s wall, peak {run.megabytes:.0f} MB{verdicts}")


@dataclass
class Bench:
    """The user's choices."""

    program: Path
    llc: str
    folders: list[Path]
    sample: int
    slowest: int
    scratch: Path  # A folder that is removed at the end.

    def files(self, folder: Path) -> list[Path]:
        """The sample of a folder's .ll files."""
        return sorted(folder.rglob("*.ll"))[::self.sample]

    def shard(self) -> list[str]:
        """The options that sample the claims of a run."""
        return ["--shard", f"1/{self.sample}"] if self.sample > 1 else []

    def run(self, *arguments: Argument, workers: int = 1) -> Run:
        """Runs isel-verify, and reads its report. Errors in the input are counted, and do not stop the benchmark."""
        path = self.scratch / "report.json"
        path.unlink(missing_ok=True)
        run = measure(self.program, *arguments, f"-j{workers}", "--report", path, statuses=(0, 1, 2, 3))
        report = json.loads(path.read_text()) if path.exists() else {"results": [], "errors": []}
        if not report["results"]:
            raise Failure(f"isel-verify {arguments[0]} gave no results: {report['errors'][:1]}")
        if report["errors"]:
            show("errors in the input", f"{len(report['errors'])}, such as: {report['errors'][0]['message']}")
        run.results = report["results"]
        return run

    def validate(self, *arguments: Argument, workers: int = 1) -> Run:
        return self.run("validate", "--llc", self.llc, *arguments, workers=workers)

    def show_slowest(self, run: Run) -> None:
        for result in sorted(run.results, key=lambda result: -float(result["seconds"]))[:self.slowest]:
            print(f"    {result['seconds']:7.3f} s  {result['verdict']:8} {result['target']:8}"
                  f"{Path(result['file']).name}: {result['name'][:60]}")
