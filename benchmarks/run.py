"""Time vocabtool beside its peers, as whole processes. Prints a Markdown table.

usage: run.py [GROUP ...]
By default, all groups run: start tfidf large extend suggest suggest_large commands shapes

Install with `pip install ".[bench]"`. Inputs are built from Debian packages (run
`apt-get update` first) in benchmarks/cache, or in $BENCHMARK_CACHE.
"""

import sys
import tempfile
from contextlib import chdir

import headline
import wide
from measure import CACHE, row

GROUPS = {group.__name__: group for group in [*headline.GROUPS, *wide.GROUPS]}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(GROUPS):
        raise SystemExit(__doc__)
    CACHE.mkdir(parents=True, exist_ok=True)
    row("work", "vocabtool", "peers, and how many times as long they take")
    row("---", "---", "---")
    for name in sys.argv[1:] or GROUPS:
        with tempfile.TemporaryDirectory(dir=CACHE) as folder, chdir(folder):
            GROUPS[name]()
