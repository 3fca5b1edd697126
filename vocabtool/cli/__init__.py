"""The command line, on typer: options and printing only. Each command is one call into the library.

app         the list of commands, and the one error handler
options     the options that commands share
entries     show and set
editing     the other commands on a vocabulary
analysing   the commands on a corpus
demo        the main commands, run on the sample data
terminal    summaries and progress bars
streams     standard streams that are closed or redirected
completion  what the Tab key offers
"""

import gc
import os
import sys

INTERRUPTED = 130


def main() -> None:
    # Start-up and shut-down are most of a small job's time. So there is no garbage collection
    # (a command makes next to no cycles), no idle BLAS threads, and no tidying up at the end.
    gc.disable()
    if "cluster" not in sys.argv:
        os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    interruptions = _Interruptions()
    try:
        interruptions.listen()
        from vocabtool.cli import streams

        streams.stand_in_for_closed()
        streams.recognise_a_closed_pipe()
        from vocabtool.cli.app import run

        os._exit(run(sys.argv[1:]))
    except BaseException as error:
        if not interruptions.seen and not isinstance(error, KeyboardInterrupt):
            raise
        os._exit(INTERRUPTED)


class _Interruptions:
    """Remembers a Ctrl-C, since a library that is being imported may turn it into any error."""

    def __init__(self) -> None:
        self.seen = False

    def listen(self) -> None:
        import signal  # here, where a Ctrl-C during the import is caught

        if signal.getsignal(signal.SIGINT) != signal.SIG_IGN:  # as it is for a background job
            signal.signal(signal.SIGINT, self._interrupt)
        # Treat SIGTERM as Ctrl-C, so that temporary files are removed.
        signal.signal(signal.SIGTERM, self._interrupt)

    def _interrupt(self, *_: object) -> None:
        self.seen = True
        # Python prints an interruption that hits a destructor, and so do some compiled modules.
        sys.unraisablehook = lambda *_: None
        sys.excepthook = lambda *_: None
        raise KeyboardInterrupt
