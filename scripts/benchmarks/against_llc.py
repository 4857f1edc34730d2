"""Validating each folder, calls of llc included, against llc alone."""
import os

from benchmarks import Bench, Run, measure, show, show_run


def run(bench: Bench) -> None:
    for folder in bench.folders:
        files = bench.files(folder)
        alone = sum((measure(bench.llc, file, "-o", os.devnull, statuses=(0, 1)) for file in files), Run())
        show(str(folder), f"{len(files)} files")
        show_run("llc alone", alone)
        quick = bench.validate(*files, "--timeout", "1")
        show_run("validate --timeout 1", quick)
        show("against llc", f"{quick.cpu / alone.cpu:.2f} times the CPU time")

        # More time can change only what was unknown.
        unknown = {(result["file"], result["name"]) for result in quick.results if result["verdict"] == "unknown"}
        patient = Run()
        for file in sorted({file for file, _ in unknown}):
            patient += bench.validate(file, *(f"--filter={name}" for own, name in unknown if own == file))
        if unknown:
            show_run("the unknown, at the default timeout", patient)
        total = len(quick.decided() | patient.decided())
        show("decided in 1 s", f"{len(quick.decided())} of {total}, {len(quick.decided()) / max(total, 1):.2%}")
        bench.show_slowest(quick)
