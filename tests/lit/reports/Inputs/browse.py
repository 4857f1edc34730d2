"""browse.py PAGE SCRIPT runs the script in the page, in headless Chromium, and prints what it passes to say()."""
import html
import os
import pathlib
import re
import subprocess
import sys
import tempfile

page, script = (pathlib.Path(path).read_text(encoding="utf-8") for path in sys.argv[1:])
before = """<script>
const said = [];
const say = (...words) => said.push(words.join(" "));
addEventListener("error", event => say("uncaught:", event.message));
addEventListener("securitypolicyviolation", event => say("uncaught:", event.blockedURI));
</script>"""
after = f"""<script>
(async () => {{ {script} }})().catch(error => say("uncaught:", error)).then(() =>
  document.body.append(Object.assign(document.createElement("output"), {{textContent: said.join("\\n")}})));
</script>"""

with tempfile.TemporaryDirectory() as folder:
    copy = pathlib.Path(folder, "page.html")
    copy.write_text(page.replace("<body>", "<body>" + before, 1).replace("</body>", after + "</body>"), "utf-8")
    command = ["chromium", "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync",
               "--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND",
               f"--user-data-dir={folder}/profile", "--window-size=1280,900", "--virtual-time-budget=5000",
               "--dump-dom"]
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    document = subprocess.run(command + [copy.as_uri()], check=True, capture_output=True, encoding="utf-8").stdout
print(html.unescape(re.search("<output>(.*)</output>", document, re.DOTALL).group(1)))
