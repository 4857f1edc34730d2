"""markup.py FOLDER writes there a wrong rule whose name, and whose file's name, mean something in each format."""
import os
import sys

name = "</script><img src=x onerror=document.title=1><!-- ]]> &amp; ``` @all [a](b) {0} {{data}} \033[2J é"
with open(os.path.join(sys.argv[1], "a <b> & 100%.isel"), "w", encoding="utf-8") as file:
    file.write(f'target x86\nrule odd for n in "{name}"\nmatch\n%r = or i32 %x, 1\nemit\nmovl %x, %r\n')
