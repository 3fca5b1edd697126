import os
import random
import signal
from pathlib import Path

import dask.dataframe as dd
import pandas as pd
import pytest
from distributed import Client, LocalCluster, SchedulerPlugin
from support import read, write

import vocabtool as vt

rng = random.Random(2)
TEXTS = [
    " ".join(f"w{int(rng.paretovariate(0.6))}" for _ in range(rng.randrange(80)))
    for _ in range(120)
]


@pytest.fixture(scope="module")
def client():
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        Client(cluster, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture(autouse=True)
def corpus():
    for number in range(12):
        write(f"in/{number:02}.txt", "\n".join(TEXTS[10 * number : 10 * number + 10]))
    write("words.txt", "w1 w2\nw1\nw3\n")


def folder(name):
    return {path.name: read(path) for path in Path(name).iterdir()}


@pytest.mark.parametrize(
    "options",
    [
        "--keep 30% --split line --vocab words.txt --unknown score",
        "--threshold 30% --split line --vocab words.txt --unknown score",
        "--top 3 --average all --norm l2",
    ],
)
def test_shorten_equals_one_process(cli, client, options):
    alone = cli("shorten in -o alone --json", options).json
    spread = cli("shorten in -o spread --json", options, "--scheduler", client.scheduler.address)
    assert spread.json == alone
    assert folder("spread") == folder("alone")


def test_fit_equals_one_process(cli, client):
    cli("fit in -o alone")
    cli("fit in -o spread --scheduler", client.scheduler.address)
    assert Path("spread").read_bytes() == Path("alone").read_bytes()


def test_labels_and_numbers_equal_one_process(cli, client):
    for number in range(12):
        write(f"sorted/{number % 3}/{number}.txt", read(f"in/{number:02}.txt"))
    command = "shorten sorted --split line --label folder --min-df 2 --keep 20% -o"
    cli(command, "alone.npy")
    cli(command, "spread.npy --scheduler", client.scheduler.address)
    assert Path("spread.npy").read_bytes() == Path("alone.npy").read_bytes()


def test_labels_follow_the_rows_that_dask_has_sorted():
    frame = pd.DataFrame({"text": TEXTS, "label": [len(text) % 3 for text in TEXTS]})
    frame = frame.sample(frac=1, random_state=0)
    texts = dd.from_pandas(frame["text"], npartitions=4)
    expected = vt.Tfidf(min_df=2).fit(frame["text"], frame["label"]).shorten(keep=0.2)
    found = vt.Tfidf(min_df=2).fit(texts, frame["label"]).shorten(texts, keep=0.2).compute()
    assert found.to_dict() == expected.to_dict()


class Killer(SchedulerPlugin):
    """Kills the worker that is given the third shortening task."""

    def __init__(self, processes):
        self.processes = processes
        self.seen = 0

    def start(self, scheduler):
        self.scheduler = scheduler

    def transition(self, key, start, finish, *args, **kwargs):
        if finish == "processing" and "shorten" in str(key):
            self.seen += 1
            if self.seen == 3:
                worker = self.scheduler.tasks[key].processing_on.address
                os.kill(self.processes[worker], getattr(signal, "SIGKILL", signal.SIGTERM))


def test_a_worker_is_killed_midway(client):
    before = client.run(os.getpid)
    client.register_plugin(Killer(before), name="killer")
    for name, scheduler in [("alone", None), ("spread", client)]:
        vt.shorten("in", name, keep=0.3, split="line", scheduler=scheduler)
    client.unregister_scheduler_plugin("killer")
    client.wait_for_workers(2)
    assert client.run(os.getpid) != before
    assert folder("spread") == folder("alone")


@pytest.mark.parametrize("on_cluster", [False, True])
def test_a_dask_series(client, on_cluster):
    import dask

    series = pd.Series([*TEXTS, None], name="txt")
    spread = dd.from_pandas(series, npartitions=5)
    with dask.config.set(scheduler=client if on_cluster else "threads"):
        model = vt.Tfidf().fit(spread)
        alone = vt.Tfidf().fit(series)
        assert model.terms.equals(alone.terms)
        expected = alone.shorten(keep="30%").to_dict()
        assert model.shorten(spread, keep="30%").compute().to_dict() == expected
        assert model.shorten(keep="30%").compute().to_dict() == expected


def test_a_bad_file_gives_its_message(refused, client):
    write("in/bad.txt", "Größe Wärme Öl\n".encode() + b"\xe4")
    message = refused("fit in -o stats --scheduler", client.scheduler.address)
    assert "bad.txt, line 2" in message
    assert message.endswith(refused("fit in -o stats"))  # the workers name the absolute path


def test_thresholds_refuses_a_dask_series():
    with pytest.raises(vt.VocabtoolError, match="fitted and shortened"):
        vt.thresholds(dd.from_pandas(pd.Series(TEXTS), npartitions=2))
