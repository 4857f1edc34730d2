"""The time to start, and to prove one small rule."""
from statistics import median

from benchmarks import Argument, Bench, measure, show

RULE = """target x86
rule add
  match
    %r = add i32 %a, %b
  emit
    movl %a, %r
    addl %b, %r
"""


def milliseconds(*command: Argument) -> float:
    return median(measure(*command).wall for _ in range(11)) * 1000


def run(bench: Bench) -> None:
    rule = bench.scratch / "add.isel"
    rule.write_text(RULE)
    llc = milliseconds(bench.llc, "--version")
    show("llc --version", f"{llc:.0f} ms")
    for label, argument in ("isel-verify --version", "--version"), ("one rule", str(rule)):
        ours = milliseconds(bench.program, argument)
        show(label, f"{ours:.0f} ms, {ours / llc:.2f} times llc's")
