"""One worker against two, on the rule library and on the folders."""
from benchmarks import PATTERNS, Bench, Run, show, show_run


def compare(label: str, one: Run, two: Run) -> None:
    show_run(f"{label}, one worker", one)
    show_run(f"{label}, two workers", two)
    show("two against one", f"{one.wall / two.wall:.2f} times as fast")


def run(bench: Bench) -> None:
    compare("rules", *(bench.run("verify", PATTERNS, *bench.shard(), workers=count) for count in (1, 2)))
    files = [file for folder in bench.folders for file in bench.files(folder)]
    compare("functions", *(bench.validate(*files, "--timeout", "1", workers=count) for count in (1, 2)))
