import csv
import json
import math
import signal
import subprocess
import time
from html.parser import HTMLParser

import pytest
from conftest import ROOT, Tools

PROGRAM = """
#include <stdio.h>
#include "limit.h"
int main(int argc, char **argv) {
  FILE *file = fopen(argv[1], "r");
  if (!file) return 3;
  unsigned sum = fgetc(file);
  for (volatile int i = 0; i < LIMIT; i++) sum = sum * 31 + i;
  printf("%u\\n", sum);
}
"""
# Protection takes time, so this one's output differs from its baseline's.
CLOCK_WATCHER = """
#include <seal/trap.h>
#include <stdio.h>
int main(void) {
  printf("%llu\\n", seal_cycles());
}
"""
SOURCE = ["--program", "sum.c", "--target", "riscv32", "--arguments", "seed", "--input", "seed"]
LINKED = ["--program", "sum", "--arguments", "seed", "--input", "seed", "--designs", "line"]


@pytest.fixture(scope="module")
def tools(tmp_path_factory):
    tools = Tools(tmp_path_factory.mktemp("bench"))
    tools.write("sum.c", PROGRAM.encode())
    tools.write("limit.h", b"#define LIMIT 500\n")
    tools.write("seed", b"x")
    tools("sealcc", "--target=riscv32", "-O3", "sum.c", "-o", "sum")
    return tools


def bench(tools, folder, *arguments, status=0):
    result = tools("seal", "bench", "-o", folder, *arguments, status=status)
    return result, json.loads(tools.read(f"{folder}/results.json"))


def kept(tools, folder):
    return {path.name: path.stat().st_ino for path in (tools.folder / folder).glob("runs/*")}


def test_sweep_shares_baselines_and_notices_a_changed_header(tools):
    sweeps = "--sweep", "icache.size=1K,4K", "--sweep", "aes.latency=12,40"
    result, results = bench(tools, "sweep", *SOURCE, "--designs", "line", *sweeps)
    runs = {tuple(run["point"].values()): run for run in results["runs"]}
    assert len(runs) == 4
    assert len(kept(tools, "sweep")) == 4 + 2  # no baseline reads aes.latency
    assert runs["1K", "40"]["overhead"] > runs["1K", "12"]["overhead"] > 0
    assert runs["1K", "12"]["baseline_cycles"] > runs["4K", "12"]["baseline_cycles"]
    for run in runs.values():
        assert run["status"] == 0
        assert run["overhead"] == run["cycles"] / run["baseline_cycles"] - 1
        assert f"{run['overhead']:+.2%}" in result.stdout
    assert b"By aes.latency, at icache.size=1K" in tools.read("sweep/report.html")

    tools.write("limit.h", b"#define LIMIT 5000\n")
    (longer,) = bench(tools, "sweep", *SOURCE, "--designs", "line")[1]["runs"]
    assert longer["instructions"] > 2 * runs["4K", "12"]["instructions"]


def test_an_interrupted_sweep_resumes(tools):
    arguments = *LINKED, "--jobs", "1", "--sweep", "aes.latency=10,11,12,13"
    command = tools.command("seal", "bench", "-o", "resumed", *arguments)
    with subprocess.Popen(command, cwd=tools.folder, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not any(tools.folder.glob("resumed/runs/*.json")):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode == 130
    before = kept(tools, "resumed")
    assert 0 < len(before) < 5
    assert all(name.endswith(".json") for name in before)
    assert not (tools.folder / "resumed/results.json").exists()

    result, results = bench(tools, "resumed", *arguments)
    assert f"5 runs, {len(before)} of them done before" in result.stderr
    assert before.items() <= kept(tools, "resumed").items()
    assert [row["passed"] for row in results["summary"]] == [1] * 4


def test_wrong_output_is_reported_and_has_no_figures(tools):
    tools.write("clock.c", CLOCK_WATCHER.encode())
    arguments = "--program", "clock.c", "--target", "mipsel", "--designs", "stream"
    result, results = bench(tools, "wrong", *arguments, status=1)
    assert "clock.c, stream, mipsel: its output is wrong" in result.stderr
    assert "0 of 1" in result.stdout
    assert not any("overhead" in row for row in results["runs"] + results["summary"])
    assert b"its output is wrong" in tools.read("wrong/report.html")


def test_the_mean_is_geometric_and_leaves_failures_out():
    from seal.bench.results import FIGURES, summarise

    same = {"group": "main", "design": "line", "target": "mipsel", "point": {}, "kind": "other"}
    passed = same | dict.fromkeys(FIGURES, 0) | {"failure": None}
    rows = [passed | {"overhead": 3.0}, passed, same | {"failure": "its output is wrong"}]
    (summary,) = summarise(rows)
    assert math.isclose(summary["overhead"], 1.0)
    assert (summary["passed"], summary["programs"]) == (2, 3)


def test_a_workload_matches_its_host_build(tools, monkeypatch):
    monkeypatch.setenv("SEAL_CACHE", str(tools.folder / "cache"))
    arguments = "--only", "quicksort", "--target", "mipsel", "--designs", "line"
    assert bench(tools, "suite", *arguments)[1]["summary"][0]["passed"] == 1
    (expected,) = tools.folder.glob("cache/bench/*.out")
    expected.write_text("sorted 00000000\n")
    result, _ = bench(tools, "suite", *arguments, status=1)
    assert "unprotected: its output is wrong" in result.stderr


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.tags, self.texts = set(), set()
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.add(data)


def test_names_stay_text(tools):
    name = '=1,"$\\x$<script>'
    tools.write(name, tools.read("sum"))
    bench(tools, "names", "--program", name, "--designs", "line", "--arguments", "<img>")
    page = Page(tools.read("names/report.html").decode())
    assert {name, "<img>"} <= page.texts
    assert "svg" in page.tags
    assert not page.tags & {"script", "img", "link"}
    (row,) = csv.DictReader(tools.read("names/results.csv").decode().splitlines())
    assert row["program"] == "'" + name


def test_dask_gives_the_same_counts(tools, tmp_path, monkeypatch):
    from distributed import LocalCluster

    # A worker starts with our path, and must find the package that stands among the tools.
    monkeypatch.syspath_prepend(ROOT / "build/lib/seal")
    with LocalCluster(
        n_workers=1,
        threads_per_worker=2,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path,
    ) as cluster:
        _, remote = bench(tools, "remote", *LINKED, "--dask", cluster.scheduler_address)
        assert cluster.scheduler.n_tasks == 2
    assert remote["runs"] == bench(tools, "local", *LINKED)[1]["runs"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--sweep", "icache.sise=1K,2K"], "--sweep: there is no machine key icache.sise"),
        (["--sweep", "icache.size"], "write KEY=A,B"),
        (["--sweep", "icache.size=1K,1024"], "two of the values are the same"),
        (["--only", "luna"], "there is no workload 'luna'"),
        (["--program", "sum", "--designs", "stream"], "need its sources"),
        (["--program", "sum.c", "--cflag=-DLIMIT=", "--cflag=-Werror"], "cannot compile"),
    ],
)
def test_bad_input_gets_one_line(tools, arguments, message):
    assert message in tools.fails("bench", "-o", "bad", *arguments)
