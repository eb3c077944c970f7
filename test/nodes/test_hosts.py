"""More than one machine, as network namespaces with no route out."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from pbf_ros.bench import PBF
from pbf_ros.tasks.task import shipped_tasks


def test_the_robot_halts_when_a_slow_lossy_link_is_cut_and_teaching_resumes(hosts, tmp_path):
    pair = hosts(delay=20, loss=2)
    text = shipped_tasks()["nao_raise_hand"].read_text()
    (tmp_path / "task.yaml").write_text(text.replace("moves: 1000", "moves: 200"))
    script = Path(__file__).with_name("learner_host.py")
    command = [*pair.on(0), sys.executable, script, tmp_path, str(pair.wire), *pair.on(1)]
    subprocess.run(command, env=os.environ | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "SUBNET"}, check=True)


ON_THE_CLUSTER = """
import json, sys
import ray
from pbf_ros.bench.cluster import rollouts
from pbf_ros.parallel import run_jobs

def located(seed):
    return rollouts(seed, 2), ray.util.get_node_ip_address()

apart = run_jobs(located, [(seed,) for seed in range(16)], "", cluster=sys.argv[1])
print(json.dumps({"apart": apart, "here": [rollouts(seed, 2) for seed in range(16)]}))
"""


@pytest.fixture
def ray_cluster(hosts, cleanup, monkeypatch):
    """Two nodes of one core each. Gives the head's address and the prefix that runs a command there."""
    pytest.importorskip("ray", reason="needs the 'cluster' extra")
    pair, folder = (
        hosts(delay=0, loss=0),
        cleanup.enter_context(TemporaryDirectory(ignore_cleanup_errors=True)),
    )
    monkeypatch.setenv("RAY_AUTH_MODE", "token")
    monkeypatch.setenv("RAY_AUTH_TOKEN", secrets.token_hex())
    head = f"{pair.addresses[0]}:6379"
    roles = (
        ["--head", "--port=6379", "--include-dashboard=false", f"--temp-dir={folder}"],
        [f"--address={head}"],
    )

    def end_all(name):
        for pid in subprocess.check_output(["ip", "netns", "pids", name]).split():
            with suppress(ProcessLookupError):
                os.kill(int(pid), signal.SIGKILL)

    for index, role in enumerate(roles):
        cleanup.callback(end_all, pair.names[index])
        options = [
            f"--node-ip-address={pair.addresses[index]}",
            "--num-cpus=1",
            "--object-store-memory=80000000",
        ]
        ray = Path(sys.executable).with_name("ray")
        subprocess.run([*pair.on(index), ray, "start", *role, *options, "--disable-usage-stats"], check=True)
    return head, pair.on(0)


def test_a_ray_cluster_uses_both_nodes_and_gives_the_results_of_one_process(ray_cluster):
    head, there = ray_cluster
    found = json.loads(subprocess.check_output([*there, sys.executable, "-c", ON_THE_CLUSTER, head]))
    values, addresses = zip(*found["apart"], strict=True)
    assert list(values) == found["here"] and len(set(values)) > 1
    assert len(set(addresses)) == 2


@pytest.mark.skipif(not os.environ.get("PBF_BENCH_CLUSTER"), reason="slow: set PBF_BENCH_CLUSTER to a folder")
@pytest.mark.timeout(1800)
def test_the_cluster_study_on_two_nodes(ray_cluster):
    head, there = ray_cluster
    folder = Path(os.environ["PBF_BENCH_CLUSTER"])
    command = [*PBF, "bench", "cluster", "--cluster", head, "--output", folder]
    subprocess.run([*there, *command], check=True)
    assert all(json.loads((folder / "cluster.json").read_text())["targets"].values())
