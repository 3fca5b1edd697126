import random
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_blobs
from support import rows, shared, write

import vocabtool as vt

POINTS, LABELS = make_blobs(90, 3, centers=3, cluster_std=0.5, random_state=1)
FRAME = pd.DataFrame(POINTS.round(2), columns=list("xyz")).assign(
    room=[f"<b>{label}" for label in LABELS]
)


def test_the_wifi_reference(cli):
    report = cli("cluster", shared("wifi_localization.txt"), "--label 8 --json").json
    expected = [
        (366_252, 0.355, 0.7365),
        (246_772, 0.410, 0.9545),
        (204_311, 0.418, 0.9695),
        (189_043, 0.354, 0.969),
    ]
    for row, values in zip(report["results"][1:], expected, strict=False):
        assert (row["inertia"], row["silhouette"], row["majority_share"]) == pytest.approx(
            values, rel=2e-3
        )
    assert (report["samples"], report["recommended_k"]) == (2000, 4)
    assert report["explained_variance"] == pytest.approx([0.656, 0.199], abs=1e-3)
    assert report["accuracy"]["random_forest"] == pytest.approx(0.985, abs=0.005)


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_csv(index=False),
        FRAME.to_csv(index=False, header=False),
        FRAME.to_csv(index=False, sep=";", decimal=","),
        FRAME.to_csv(index=False, sep=" ", header=False),
        "Measurements\n\n" + FRAME.to_csv(index=False, sep="\t"),
    ],
    ids=["plain", "no header", "decimal commas", "spaces", "title"],
)
def test_tables_in_other_forms(cli, content):
    report = cli("cluster --label 4 --k 3 --json -o out.csv", write("in.txt", content)).json
    from_python = vt.cluster(POINTS.round(2), k=3)
    assert report["results"][0]["inertia"] == pytest.approx(from_python.results[0]["inertia"])
    assert len({(row["cluster"], row["label"]) for row in rows("out.csv")}) == 3
    assert len(rows("out.csv")) == 90


def test_labels_without_structure_score_low():
    report = vt.cluster(POINTS, label=np.arange(90) % 2, k="2-5", standardize=True, components=2)
    assert report.recommended_k == 3
    assert report.accuracy["kmeans"] < 0.65


def test_many_samples():
    points, labels = make_blobs(12_000, 4, centers=3, random_state=2)
    report = vt.cluster(points, k=[2, 3, 4])
    assert "MiniBatchKMeans" in str(report)
    assert len(set(zip(report.to_pandas()["cluster"], labels, strict=True))) <= 5


def test_the_page_for_numbers(open_page):
    assert vt.cluster(FRAME, label="ROOM", k="2-4", html="page.html").accuracy["kmeans"] == 1
    page = open_page("page.html")
    for section, plots in {"choice": 3, "planes": 4, "profiles": 3, "distributions": 3}.items():
        assert page.locator(f"#{section} svg").count() == plots
    page.check("input[value=label]")
    assert page.locator("#legend bdi").all_inner_texts() == ["<b>0", "<b>1", "<b>2"]


def test_texts_by_folder(cli, open_page):
    rng = random.Random(1)
    topics = {"pumps": ["pump", "seal", "water"], "motors": ["motor", "coil", "volt"]}
    for topic, words in topics.items():
        for number in range(15):
            write(f"in/{topic}/{number}.txt", " ".join(rng.choices([*words, "the"], k=30)))
    report = cli("cluster in --label folder --k 2-3 --max-df 90% --json --html page.html").json
    top_terms = sorted(sorted(row["top_terms"]) for row in report["clusters"])
    assert top_terms == sorted(map(sorted, topics.values()))
    assert "motor" in open_page("page.html").inner_text("#contents")


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("a,b\n1,2\n3,\n5,6\n7,8\n", "--k 2", 'row 3: "b" is ""'),
        ("a;b\n1;2\n1,200;4\n5;6\n", "--k 2", "decimals or thousands"),
        ("a,b\n1,2\n1,2\n1,2\n", "--k 2", "too much alike"),
        ("a,b\n1,2\n3,4\n5,6\n", "--k 1", "--k"),
        ("a,b\n1,2\n3,4\n5,6\n", "--label 9", '"a", "b"'),
        ("a,b\nx,y\n", "--k 2", "--column"),
    ],
)
def test_bad_input(refused, content, options, cause):
    assert cause in refused("cluster", write("in.csv", content), options)


def test_without_scikit_learn():
    code = "import sys; sys.modules['sklearn'] = None; from vocabtool.cli import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", code, "cluster", "in.csv"], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert 'pip install ".[cluster]"' in done.stderr


def test_pandas_data_keeps_its_index():
    shuffled = FRAME.sample(frac=1, random_state=1)
    found = vt.cluster(shuffled[["x", "y", "z"]], label=FRAME["room"], k=3).to_pandas()
    assert found["label"].equals(shuffled["room"])
    assert len(set(zip(found["cluster"], found["label"], strict=True))) == 3


def test_options_for_texts_are_refused_for_numbers_unless_they_are_off():
    assert vt.cluster(POINTS, k=3, stem=False, min_df=None).recommended_k == 3
    with pytest.raises(vt.VocabtoolError, match='"stem" is for texts'):
        vt.cluster(POINTS, k=3, stem=True)


def test_a_sparse_matrix():
    report = vt.cluster(vt.Tfidf().fit_transform(["a b", "a a b", "c d", "c d d"]), k=2)
    assert report.to_pandas()["cluster"].tolist() in ([1, 1, 2, 2], [2, 2, 1, 1])


@pytest.mark.parametrize(
    ("content", "samples"),
    [("2020_01,2020_02\n1,2\n2,1\n8,9\n9,8\n", 4), ("0\n1\n2\n9\n8\n9\n", 6)],
)
def test_a_first_row_near_to_numbers(cli, content, samples):
    assert cli("cluster", write("data.csv", content), "--json").json["samples"] == samples


def test_a_missing_boolean_is_a_missing_measurement():
    flags = pd.array([True, None, False] * 30)
    with pytest.raises(vt.VocabtoolError, match="flag"):
        vt.cluster(FRAME.assign(flag=flags))
