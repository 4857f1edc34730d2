"""interrupt.py SIGNAL REPORT COMMAND...

Runs the command until its JSON report has results, sends the signal to its whole group as a terminal does, and prints
how it ended. It fails if the report is ever not valid JSON, or if a worker outlives the command.
"""
import json
import os
import signal
import subprocess
import sys
import time

number, report, command = signal.Signals[sys.argv[1]], sys.argv[2], sys.argv[3:]


def has_results():
    if not os.path.exists(report):
        return False
    with open(report) as file:
        return bool(json.load(file)["results"])


process = subprocess.Popen(command, start_new_session=True, stdout=subprocess.PIPE, text=True,
                           preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
try:
    while not has_results():
        assert process.poll() is None, "it ended by itself"
        time.sleep(0.02)
    if number == signal.SIGKILL:
        process.kill()
    else:
        os.killpg(process.pid, number)
    # The pipe closes only when the last worker is gone.
    print(process.communicate(timeout=60)[0], end="")
finally:
    process.kill()
print("ended by", signal.Signals(-process.returncode).name)
