"""terminal.py COMMAND...

Runs the command on a terminal. Prints what it wrote, with ESC and CR spelt out, and then the screen that this leaves.
"""
import os
import pty
import re
import subprocess
import sys

ours, theirs = pty.openpty()
process = subprocess.Popen(sys.argv[1:], stdout=theirs, stderr=theirs)
os.close(theirs)
written = b""
try:
    while chunk := os.read(ours, 4096):
        written += chunk
except OSError:  # That is how a terminal ends.
    pass
process.wait()

text = written.decode().replace("\r\n", "\n")
print(text.replace("\033", "ESC").replace("\r", "CR"))
for line in re.sub("\033.*?m", "", text).split("\n"):
    shown = ""
    for drawing in line.split("\r"):
        shown = drawing + shown[len(drawing):]
    print("screen:" + shown.rstrip())
