"""Runs a script in pdb, on an input file: `python -c THIS SCRIPT INPUT`.

pdb and the script would both read standard input, so pdb gets a copy of it first.
"""

import bdb
import os
import pdb  # noqa: T100
import sys
import traceback


def main() -> None:
    script, input_file = sys.argv[1:]
    debugger = pdb.Pdb(stdin=os.fdopen(os.dup(0)), stdout=sys.stdout)
    debugger.use_rawinput = False
    os.dup2(os.open(input_file, os.O_RDONLY), 0)
    sys.argv, sys.path[0] = [script], os.path.dirname(script)
    with open(script, "rb") as file:
        code = compile(file.read(), script, "exec")
    try:
        debugger.run(code, {"__name__": "__main__", "__file__": script})
    except bdb.BdbQuit:
        pass
    except Exception as error:  # noqa: BLE001
        traceback.print_exc()
        debugger.reset()
        debugger.interaction(None, error.__traceback__)
        sys.exit(1)


main()
