"""One suite for both search back ends."""

import pytest

from server.sample import RESOLVER
from support.history import History
from support.server import serving

ON_CLUSTER = pytest.param("elasticsearch", marks=pytest.mark.xdist_group("elasticsearch"))


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    history = History(tmp_path_factory.mktemp("other") / "boot")
    history.commit("Plug a leak", {"drivers/net/eth.c": "int eth;\n"}, "v1.1", "Ada Byron")
    return history


@pytest.fixture(scope="module")
def moving(tmp_path_factory):
    history = History(tmp_path_factory.mktemp("moving") / "moving")
    history.commit("First", {"a.c": "int a;\n"}, tag="v1.0")
    return history


@pytest.fixture(scope="module")
def namesakes(tmp_path_factory):
    history = History(tmp_path_factory.mktemp("namesakes") / "namesakes")
    first = history.commit("First", {"a.c": "int a;\n"}, author="Test Author")
    history.commit(f"Revert {first[:12]}", {}, author="Test Author Two")
    history.commit("Third", {}, author="test author")
    return history


@pytest.fixture(scope="module", params=["sqlite", ON_CLUSTER])
def server(request, kernel, other, moving, namesakes, tmp_path_factory):
    arguments = ["--data", tmp_path_factory.mktemp("data")]
    for path in (kernel, other.path, moving.path, namesakes.path):
        arguments += ["--repo", path]
    if request.param == "elasticsearch":
        arguments += ["--elasticsearch", request.getfixturevalue("cluster").master.url]
    with serving(*arguments) as server:
        assert server.get("/service")["search"] == request.param
        yield server


def search(server, text, repository="kernel", **options):
    return server.get("/search/commits", q=text, repository=repository, **options)


def counts(values):
    return {value["value"]: value["count"] for value in values}


def marked(fragments):
    return "".join(
        f"[{part['text']}]" if part["highlighted"] else part["text"] for part in fragments
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", "markup drop sound docs net api start"),
        ("leak", "sound net api"),
        ("LEAKED", "sound net api"),
        ('"leak"', "net"),
        ("leak fix", "net sound"),
        ("leak -fix", "api"),
        ("widget_get", "drop"),
        ("widget_*", "drop api"),
        ("use-after-free", "net"),
        ("use after free", "docs net"),
        ('"probe this"', ""),
        ("net: fix a leak", "net"),
        ("grace", "net"),
        ("NOT OR AND NEAR(x)", ""),
        ("<b>bold</b>", "markup"),
        ("removed:widget_get", "drop sound net"),
        ("removed:WIDGET_GET", ""),
        ("added:widget_acquire", "sound net api"),
        ("added:widget_a*", "sound net api"),
        ("added:odd_value,gamma_probe", "markup start"),
        ("removed:widget_get added:widget_acquire", "sound net"),
        ("removed:widget_get -added:widget_acquire", "drop"),
        ("added:alpha_probe added:beta_probe", ""),
        ("added:alpha_probe path:sound", ""),
        ("removed:widget_get path:drivers/", "net"),
        ("removed:widget_get -path:*.h", "sound net"),
        ("added:widget_acquire near:gamma_probe", "sound"),
        ("removed:widget_get -near:gamma_probe", "drop net"),
        ("path:net", "net start"),
        ("path:net/", ""),
        ("path:drivers/ne", ""),
        ("path:gamma.c", "sound start"),
        ("path:sound,include leak", "sound api"),
        ("path:drivers/*/beta.?", "net start"),
        ("path:Documentation", "docs"),
        ('path:"my notes.txt"', "docs"),
        ("path:odd[1].c", "markup"),
        ("path:a\\", ""),
        ("author:konig", "sound api"),
        ('author:"ada byron" leak', "net"),
        ('author:="Zoë König"', "sound api"),
        ("author:=Zoë", ""),
        ("-author:ada,zoë,example", "markup"),
        ("release:v1.1", "docs net api"),
        ("release:1.0,1.2", "drop sound start"),
        ("release:v1.0..v1.2 leak", "sound net api"),
        ("release:v1.1..", "markup drop sound"),
        ("release:..v1.0", "start"),
        ("release:unreleased", "markup"),
        ("-release:v1.* ", "markup"),
    ],
)
def test_a_search_finds_exactly_these_in_order(server, ids, text, expected):
    found = search(server, text)
    nicknames = {id: nickname for nickname, id in ids.items()}
    assert [nicknames[hit["id"]] for hit in found["commits"]] == expected.split()
    assert found["total"] == len(expected.split())


def test_a_hash_finds_its_commit_and_then_those_that_cite_it(server, ids):
    for hash in (ids["api"], ids["api"][:7].upper()):
        assert [hit["id"] for hit in search(server, hash)["commits"]] == [ids["api"], ids["docs"]]


def test_a_commit_comes_before_a_newer_one_that_has_its_id_in_the_subject(server, namesakes):
    first, revert = namesakes.git("rev-list", "--reverse", "HEAD").split()[:2]
    found = search(server, first[:12], "namesakes")["commits"]
    assert [hit["id"] for hit in found] == [first, revert]


def test_an_authors_facet_leaves_out_longer_names_and_other_spellings(server):
    authors = search(server, "", "namesakes")["facets"]["author"]
    assert [search(server, each["term"], "namesakes")["total"] for each in authors] == [1, 1, 1]


def test_results_can_be_ordered_by_date_and_paged(server, ids):
    newest = search(server, "leak fix", order="newest")["commits"]
    assert [hit["id"] for hit in newest] == [ids["sound"], ids["net"]]
    page = search(server, "", order="oldest", offset=1, limit=2)
    assert [hit["id"] for hit in page["commits"]] == [ids["api"], ids["net"]]
    assert (page["total"], page["offset"]) == (7, 1)
    assert search(server, "", offset=50)["commits"] == []


def test_a_hit_shows_why_it_matched(server):
    [hit] = search(server, "leaks use-after-free removed:widget_get path:wifi")["commits"]
    assert marked(hit["headline"]) == "net: fix a [leak] in probe"
    assert marked(hit["excerpt"]) == "This was a [use-after-free] too."
    assert (hit["files"], hit["file_count"]) == (["drivers/net/wifi/alpha.c"], 1)
    assert (hit["repository"], hit["author"], hit["release"]) == ("kernel", "Ada Byron", "v1.1")


def test_facets_count_commits_among_all_matches(server):
    facets = search(server, "leak", limit=1)["facets"]
    assert list(counts(facets["release"]).items()) == [("v1.1", 2), ("v1.2", 1)]
    assert counts(facets["author"]) == {"Zoë König": 2, "Ada Byron": 1}
    assert counts(facets["path"]) == {"drivers/": 1, "include/": 1, "sound/": 1}


def test_the_path_facet_goes_one_folder_deeper_than_the_filter(server):
    assert counts(search(server, "path:drivers/net/")["facets"]["path"]) == {"drivers/net/wifi/": 2}


def test_the_term_of_each_facet_value_leaves_as_many_results_as_it_counted(server):
    values = [value for facet in search(server, "")["facets"].values() for value in facet]
    assert len(values) == 12
    for value in values:
        assert search(server, value["term"])["total"] == value["count"], value


def test_several_repositories_are_searched_as_one(server):
    found = search(server, "leak", ["kernel", "boot"])
    assert [hit["repository"] for hit in found["commits"]] == ["kernel", "kernel", "boot", "kernel"]
    assert counts(found["facets"]["release"]) == {"v1.1": 3, "v1.2": 1}
    assert search(server, "leak", ["boot", "kernel"], offset=2, limit=1)["commits"] == [
        found["commits"][2]
    ]
    assert server.get("/search/commits", q="leak release:v1.0..v1.1")["total"] == 2


def test_search_follows_new_commits_tags_and_rewritten_history(server, moving):
    def releases():
        return {hit["id"]: hit["release"] for hit in search(server, "", "moving")["commits"]}

    first = moving.git("rev-parse", "HEAD")
    assert releases() == {first: "v1.0"}
    second = moving.commit("Second", {"a.c": "int b;\n"})
    assert releases() == {first: "v1.0", second: None}
    moving.git("tag", "v1.1")
    assert releases() == {first: "v1.0", second: "v1.1"}
    moving.git("tag", "--delete", "v1.1")
    moving.git("reset", "--hard", first)
    assert releases() == {first: "v1.0"}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"q": "release:v7"}, "they go from v1.0 to v1.2"),
        ({"q": "added:a->b"}, "takes a C identifier"),
        ({"q": "x" * 2000}, "over 1000 characters"),
        ({"offset": 9_999}, "only the first 10,000"),
    ],
)
def test_a_bad_search_says_what_to_do(server, options, advice):
    assert advice in server.get("/search/commits", 400, repository="kernel", **options)["message"]


def test_findings_are_searched_across_scans_as_they_come_and_go(server):
    def scan(label, *names):
        files = [("files", (f"{name}/src/net.c", RESOLVER)) for name in names]
        return server.run_job("/scans", files=files, data={"label": label})["result"]["scan"]

    def found(text):
        hits = server.get("/search/findings", q=text)["findings"]
        return [(hit["label"], hit["package"]) for hit in hits]

    assert found("") == []
    old = scan("last year", "mail")
    assert found("gethostbyname") == [("last year", "mail")]
    new = scan("now", "irc", "mail")
    assert found("rule:obsolete-* path:src") == [
        ("now", "irc"),
        ("now", "mail"),
        ("last year", "mail"),
    ]
    assert found('gethost* -package:irc scan:"last year"') == [("last year", "mail")]
    assert found("gethostbyname elsewhere") == []
    results = server.get("/search/findings", q="gethostbyname", limit=1)
    assert results["total"] == 3
    assert counts(results["facets"]["package"]) == {"mail": 2, "irc": 1}
    assert "[gethostbyname]" in marked(results["findings"][0]["headline"])
    server.call("DELETE", f"/scans/{old}", 204)
    assert found("package:mail") == [("now", "mail")]
    server.call("PATCH", f"/scans/{new}", json={"label": "today"})
    assert found("package:mail") == [("today", "mail")]
    server.call("DELETE", f"/scans/{new}", 204)


def test_a_finding_is_found_by_all_that_its_card_shows(server):
    source = RESOLVER.replace("\tgeth", "\tmarked_name = geth")
    scan = server.run_job("/scans", files={"files": ("net.c", source)})["result"]["scan"]
    [finding] = server.get(f"/scans/{scan}")["packages"][0]["findings"]
    severity = f"severity:{finding['severity'].upper()}"
    for text in ("marked_name", f"CWE-{finding['cwe']}", severity, "rule:Obsolete-Resolver"):
        assert server.get("/search/findings", q=text)["total"] == 1, text
    assert "not a severity" in server.get("/search/findings", 400, q="severity:hihg")["message"]
    server.call("DELETE", f"/scans/{scan}", 204)


def test_a_finding_is_found_by_its_place_its_project_and_its_latest_status(server):
    def total(text):
        return server.get("/search/findings", q=text)["total"]

    scan = server.scan({f"{name}/src/ssl.c": RESOLVER for name in ("axel-2.12", "axel-tools")})
    assert [total(f"package:{name}") for name in ("axel", "axel-2.12", "axel-2.1")] == [1, 1, 0]
    for place in ("src/ssl.c:5", "ssl.c:5:2", "path:src/ssl.c:5"):
        assert (total(place), total(place.replace(":5", ":4"))) == (2, 0), place

    [hit] = server.get("/search/findings", q="package:axel status:open")["findings"]
    review = {"package": "axel-2.12", "fingerprint": hit["finding"]["fingerprint"]}
    for status in ("reported", "accepted"):
        server.call("POST", f"/scans/{scan}/reviews", json=review | {"status": status})
        assert (total(f"status:{status}"), total("status:open"), total("")) == (1, 1, 2)
    unknown = review | {"status": "open", "package": "axel"}
    server.call("POST", f"/scans/{scan}/reviews", 404, json=unknown)
    server.call("DELETE", f"/scans/{scan}", 204)
