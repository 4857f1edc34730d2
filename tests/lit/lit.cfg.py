"""Tests of the command line. A test is a .test, .isel or .sem file with RUN lines, outside any Inputs folder.

`%root` is the checkout, `%build` the build folder, and `%exits N COMMAND` runs a command that must end with status N,
with its standard error joined to its output. `%with_llvm` tells `tablegen` where llvm-tblgen and Target.td are.
"""
import os

import lit.formats

config = globals()["config"]
parameters = globals()["lit_config"].params
here = os.path.dirname(os.path.abspath(__file__))

config.name = "isel-verify"
config.test_format = lit.formats.ShTest()
config.suffixes = [".test", ".isel", ".sem"]
config.excludes = ["Inputs"]
config.test_source_root = here
config.test_exec_root = os.path.join(parameters["build"], "tests", "lit")
config.environment["PATH"] = os.pathsep.join([parameters["build"], parameters["llvm"], os.environ["PATH"]])
config.environment["ASAN_OPTIONS"] = "exitcode=99"
if parameters.get("sanitize") == "ON":
    config.available_features.add("sanitizers")
headers = os.path.join(os.path.dirname(parameters["llvm"]), "include")
fewer_intrinsics = os.path.join(parameters["build"], "tests", "include")
config.substitutions.append(("%with_llvm", f"--tblgen llvm-tblgen -I {fewer_intrinsics} -I {headers}"))
config.substitutions.append(("%llvm_headers", headers))
config.substitutions.append(("%root", os.path.dirname(os.path.dirname(here))))
config.substitutions.append(("%build", parameters["build"]))
config.substitutions.append(("%exits", "sh -c '\"$@\" 2>&1; test $? -eq $0'"))
