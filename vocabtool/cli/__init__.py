"""The command line: options and printing only. Each command is one call into the library.

app       the commands' list, and the one error handler
options   the options that commands share
editing, analysing, demo    the commands
terminal  summaries and progress bars
"""

import gc
import os
import signal
import sys


def main() -> None:
    # Start-up and shut-down are most of a small job's time. A command makes next to no cyclic garbage.
    gc.disable()
    if "cluster" not in sys.argv:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that temporary files are removed
    from vocabtool.cli.app import run

    os._exit(run(sys.argv[1:]))
