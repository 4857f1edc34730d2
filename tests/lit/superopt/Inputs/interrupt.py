"""Runs a command, presses Ctrl-C once its standard error has a line with the given text, and waits for its end."""
import os
import signal
import subprocess
import sys

signal.signal(signal.SIGINT, signal.SIG_DFL)  # A background job inherits it as ignored.
with subprocess.Popen(sys.argv[2:], stderr=subprocess.PIPE, text=True, start_new_session=True) as process:
    for line in process.stderr:
        if sys.argv[1] in line:
            os.killpg(process.pid, signal.SIGINT)
            break
    process.stderr.read()
sys.exit(process.returncode != -signal.SIGINT)
