"""`seal bench` trains a profile on other inputs than those that it measures."""

import json

from conftest import Tools


def test_a_profile_is_trained_on_other_inputs_and_helps(tmp_path, monkeypatch):
    monkeypatch.setenv("SEAL_CACHE", str(tmp_path / "cache"))
    tools = Tools(tmp_path)
    arguments = "--only", "quicksort", "--target", "riscv32", "--designs", "hiscock,hiscock-profile"
    tools("seal", "bench", "-o", "results", *arguments)
    merged, profiled = json.loads(tools.read("results/results.json"))["runs"]
    assert (merged["design"], profiled["design"]) == ("hiscock", "hiscock-profile")
    assert profiled["overhead"] < 0.7 * merged["overhead"]
    assert profiled["baseline_cycles"] != merged["baseline_cycles"]  # it has the profile too

    assert len({path.read_bytes() for path in tmp_path.glob("cache/bench/quicksort-*.out")}) == 2
