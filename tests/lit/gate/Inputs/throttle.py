"""throttle.py COMMAND... runs the command as a slow machine would: it is stopped for most of the time."""
import os
import signal
import subprocess
import sys
import time

process = subprocess.Popen(sys.argv[1:], start_new_session=True)
while process.poll() is None:
    os.killpg(process.pid, signal.SIGSTOP)
    time.sleep(0.02)
    os.killpg(process.pid, signal.SIGCONT)
    time.sleep(0.01)
sys.exit(process.returncode)
