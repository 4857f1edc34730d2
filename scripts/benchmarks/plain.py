"""The rule library and corpus/hard, with our own stages and with Z3 alone."""
from benchmarks import HARD, PATTERNS, Bench, Failure, Run, show, show_run


def run_mode(bench: Bench, mode: str, *options: str) -> Run:
    rules = bench.run("verify", PATTERNS, *bench.shard(), *options)
    show_run(f"rules, {mode}", rules)
    functions = bench.validate(HARD, *bench.shard(), *options)
    show_run(f"corpus/hard, {mode}", functions)
    bench.show_slowest(rules + functions)
    return rules + functions


def run(bench: Bench) -> None:
    default = run_mode(bench, "default")
    plain = run_mode(bench, "--plain", "--plain")
    show("--plain against default", f"{plain.cpu / default.cpu:.1f} times the CPU time")
    ours, theirs = default.decided(), plain.decided()
    show("decided", f"{len(ours)} against {len(theirs)} with --plain, of {len(default.results)}")
    opposite = [claim for claim, verdict in ours.items() if theirs.get(claim, verdict) != verdict]
    show("opposite verdicts", str(len(opposite)))
    if opposite:
        raise Failure(f"the two modes disagree on {opposite}")
