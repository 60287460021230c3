"""What only Elasticsearch has: loads, rebuilds, outages and several nodes."""

import socket
from contextlib import contextmanager

import pytest

from prequel import PrequelError
from prequel._library.repository import Repository
from prequel._library.search import search
from prequel._library.search.elastic import commit_alias, loading
from support.commands import error_of, run_json
from support.server import eventually, serving

pytestmark = pytest.mark.xdist_group("elasticsearch")


class Interrupted(Exception):
    pass


@pytest.fixture
def loaded(cluster, history, monkeypatch):
    """Searches six commits, two to a batch. Gives the total, and where each batch began."""
    monkeypatch.setattr(loading, "BATCH_DOCUMENTS", 2)
    for number in range(6):
        history.commit(f"Step {number}", {"a.c": f"int a{number};\n"}, tag=f"v1.{number}")

    def load(stop_at=None, **options):
        batches = set()

        def watch(stage, done, total):
            if stage == "Loading Elasticsearch":
                if done == stop_at:
                    raise Interrupted
                batches.add(done)

        nodes = [cluster.master.url]
        found = search(
            Repository(history.path), "step", elasticsearch=nodes, progress=watch, **options
        )
        return found["total"], sorted(batches)

    return load


def indices(cluster, history):
    """Whether each index of the repository is the one that readers see."""
    alias = commit_alias(Repository(history.path))
    found = cluster.client.indices.get(index=f"{alias}-*")
    return {name: alias in index["aliases"] for name, index in found.items()}


def test_an_interrupted_load_resumes_and_an_update_sends_only_what_is_new(cluster, history, loaded):
    with pytest.raises(Interrupted):
        loaded(stop_at=4)
    assert list(indices(cluster, history).values()) == [False]
    assert loaded() == (6, [4])
    before = indices(cluster, history)
    assert loaded() == (6, [])
    history.commit("Step 6", {})
    assert loaded() == (7, [0])
    assert indices(cluster, history) == before


def test_readers_keep_the_old_index_until_a_rebuild_is_whole(cluster, history, loaded):
    loaded()
    [old] = indices(cluster, history)
    with pytest.raises(Interrupted):
        loaded(reload=True, stop_at=2)
    assert [name for name, live in indices(cluster, history).items() if live] == [old]
    assert loaded() == (6, [])
    assert loaded(reload=True) == (6, [2, 4])
    [(new, live)] = indices(cluster, history).items()
    assert live and new != old


def test_half_an_update_leaves_nothing_behind_when_its_commits_are_dropped(history, loaded):
    loaded()
    for number in range(6, 10):
        history.commit(f"Step {number}", {})
    with pytest.raises(Interrupted):
        loaded(stop_at=2)
    history.git("reset", "--hard", "v1.5")
    assert loaded() == (6, [0, 2, 4])


def test_an_index_from_a_newer_release_is_refused(cluster, history, loaded):
    loaded()
    [index] = indices(cluster, history)
    cluster.client.indices.put_mapping(index=index, meta={"format": loading.FORMAT + 1})
    with pytest.raises(PrequelError, match="format version 3, from a newer release"):
        loaded()


def test_an_index_from_an_older_release_is_replaced(cluster, history, loaded):
    loaded()
    [old] = indices(cluster, history)
    note = cluster.client.indices.get_mapping(index=old)[old]["mappings"]["_meta"]
    cluster.client.indices.put_mapping(index=old, meta={**note, "format": 1})
    assert loaded() == (6, [0, 2, 4])
    assert old not in indices(cluster, history)


def test_a_server_loads_again_what_the_cluster_has_lost(cluster, history):
    history.commit("Only", {"a.c": "int a;\n"})
    with serving("--repo", history.path, "--elasticsearch", cluster.master.url) as server:
        assert server.get("/search/commits", q="only")["total"] == 1
        cluster.client.indices.delete(index=list(indices(cluster, history)))
        assert server.get("/search/commits", q="only")["total"] == 1


def test_the_command_gives_the_same_through_either_back_end(cluster, kernel):
    command = ("prequel", "search", "leak removed:widget_get", "--repo", kernel)
    through_cluster = run_json(*command, "--elasticsearch", cluster.master.url)
    assert through_cluster["total"] == 2
    assert through_cluster == run_json(*command)


def test_without_its_cluster_search_says_so_and_the_rest_works(kernel, ids):
    with unanswered_port() as port:
        nobody = f"http://user:secret@127.0.0.1:{port}"
        assert "does not answer" in error_of(
            "prequel", "search", "leak", "--repo", kernel, "--elasticsearch", nobody
        )
        with serving("--repo", kernel, "--elasticsearch", nobody) as server:
            refusal = server.get("/search/commits", 503, q="leak")
            assert refusal["code"] == "search-unavailable"
            assert "Elasticsearch" in refusal["message"] and "secret" not in refusal["message"]
            [served] = server.get("/repositories")
            assert (served["index"]["state"], served["search"]["state"]) == ("ready", "failed")
            assert server.get("/repositories/kernel/symbol", name="widget_get")["events"]
            assert server.get("/repositories/kernel/commits/v1.0")["id"] == ids["start"]


def test_search_survives_the_loss_of_the_data_only_node(cluster, kernel):
    nodes = ["--elasticsearch", cluster.data.url, "--elasticsearch", cluster.master.url]
    with serving("--repo", kernel, *nodes) as server:
        before = server.get("/search/commits", q="leak")
        assert before["total"] == 3
        make_primary(cluster, commit_alias(Repository(kernel)), cluster.data.name)
        cluster.data.kill()
        eventually(lambda: cluster.client.cluster.health()["number_of_nodes"] == 1)
        for _ in range(4):
            assert server.get("/search/commits", q="leak") == before


def make_primary(cluster, alias, node):
    """Otherwise the node that goes might hold only a spare copy."""

    def copies():
        shards = cluster.client.cat.shards(index=alias, format="json")
        started = [shard for shard in shards if shard["state"] == "STARTED"]
        return len(started) == 2 and {shard["prirep"]: shard for shard in started}

    primary = eventually(copies)["p"]
    if primary["node"] != node:
        demote = {"index": primary["index"], "shard": 0, "node": primary["node"]}
        cluster.client.cluster.reroute(commands=[{"cancel": {**demote, "allow_primary": True}}])
    assert eventually(copies)["p"]["node"] == node


@contextmanager
def unanswered_port():
    """A port that is ours, and refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]
