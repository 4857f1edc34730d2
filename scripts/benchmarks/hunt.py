"""How many functions `hunt` checks in a second on two workers, with llc, reduction and confirmation.

A campaign lasts two minutes. A shorter one is slower, since most reductions come at the start.
"""
import json

from benchmarks import Bench, measure, show

TRIPLES = ["x86_64-unknown-linux-gnu", "armv7a-unknown-linux-gnueabihf", "aarch64-unknown-linux-gnu",
           "hexagon-unknown-linux-musl"]
SECONDS = 120


def run(bench: Bench) -> None:
    path = bench.scratch / "hunt.json"
    for triple in TRIPLES:
        cost = measure(bench.program, "hunt", "--llc", bench.llc, "--triple", triple, "--seconds",
                       str(SECONDS / bench.sample), "-j2", "--report", path, statuses=(0, 1, 3))
        report = json.loads(path.read_text())
        count = sum(number for verdict, number in report["campaign"]["functions"].items() if verdict != "lost")
        show(triple, f"{count / cost.wall:.0f} a second, {count / cost.cpu:.0f} a CPU second, "
                     f"{report['campaign']['instructions']} instructions seen, {report['summary']['wrong']} causes")
