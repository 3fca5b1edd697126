"""The command line, on typer: options and printing only. Each command is one call into the library.

app         the list of commands, and the one error handler
options     the options that commands share
editing     the commands on a vocabulary
analysing   the commands on a corpus
demo        the main commands, run on the sample data
terminal    summaries and progress bars
completion  what the Tab key offers
"""

import gc
import os
import signal
import sys


def main() -> None:
    # Start-up and shut-down are most of a small job's time. So there is no garbage collection
    # (a command makes next to no cycles), no idle BLAS threads, and no tidying up at the end.
    gc.disable()
    if "cluster" not in sys.argv:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Treat SIGTERM as Ctrl-C, so that temporary files are removed.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    from vocabtool.cli.app import run

    status = run(sys.argv[1:])
    os._exit(status)
