"""superopt on the Hacker's Delight kernels: its code against llc's, candidates a second, and time to solution.

Each kernel gets ISEL_VERIFY_SUPEROPT_SECONDS of processor time, or else 2.
"""
import os
from statistics import median

from benchmarks import ROOT, Bench, show, show_run

KERNELS = ROOT / "corpus" / "hackers-delight"
TRIPLES = {"x86": "x86_64-linux-gnu", "arm": "armv7a-linux-gnueabihf", "hexagon": "hexagon"}


def run(bench: Bench) -> None:
    seconds = os.environ.get("ISEL_VERIFY_SUPEROPT_SECONDS", "2")
    for target, triple in TRIPLES.items():
        ours = bench.run("superopt", KERNELS, "--triple", triple, "--llc", bench.llc, "--timeout", seconds,
                         *bench.shard())
        show_run(f"{target}, {seconds} s a kernel", ours)
        proved = [result["superopt"] for result in ours.results if result["verdict"] == "proved"]
        if not proved:
            continue
        gains = [result["llc"]["cost"] - result["found"]["cost"] for result in proved]
        show("  instructions against llc's", f"{sum(gain > 0 for gain in gains)} fewer, {gains.count(0)} as many, "
             f"{sum(gain < 0 for gain in gains)} more")
        searches = [result["search"] for result in proved]
        rate = sum(search["candidates"] for search in searches) / sum(search["seconds"] for search in searches)
        show("  candidates a second", f"{rate / 1e6:.0f} million")
        show("  searches exhausted", f"{sum(search['exhaustive'] for search in searches)} of {len(searches)}")
        times = [result["search"]["seconds_to_best"] for result in proved if result["origin"] != "selector"]
        if times:
            show("  time to solution", f"median {median(times):.2f} s, longest {max(times):.2f} s, "
                 f"for the {len(times)} that beat the selector")
