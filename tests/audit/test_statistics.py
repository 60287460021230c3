import pytest

from prequel import PrequelError
from prequel._audit import indicators
from prequel._library import audit
from support.audit import scan_json, write_package
from support.commands import run

USES = {
    "a": "AF_INET PF_INET6 SOCK_STREAM SOCK_DGRAM sendto bind connect SO_REUSEADDR TCP_NODELAY",
    "b": "AF_INET SOCK_DGRAM sendto sendto sendmsg gethostbyname SO_REUSEADDR TCP_NODELAY IP_TOS",
    "c": "AF_INET6 connect AI_V4MAPPED SSL_new SSL_CTX_set_options setsockopt SO_REUSEADDR",
    "d": "SSL_library_init quic_send",
}


@pytest.fixture(scope="module")
def folders(tmp_path_factory):
    root = tmp_path_factory.mktemp("packages")
    for name, words in USES.items():
        calls = "".join(f"{word}();\n" for word in words.split())
        write_package(root / name, {"main.c": f"void f(void) {{\n{calls}}}\n"})
    write_package(root / "d", {"tool.py": "import twisted.internet\n"})
    return [root / name for name in USES]


@pytest.fixture(scope="module")
def scan(folders):
    return audit.scan(folders)


def test_sums_means_and_reference_ratios(scan):
    (row,) = (row for row in scan["summary"]["indicators"] if row["name"] == "sendto")
    assert (row["sum"], row["mean"], row["packages"], row["ratio"]) == (3, 0.75, 2, 0.5)


def test_the_ten_findings_follow_the_definitions_of_the_study(scan):
    shares = [f"{row['count']}/{row['among']}" for row in scan["summary"]["study"]]
    assert shares == ["1/4", "1/4", "1/4", "1/2", "1/4", "1/2", "1/2", "2/4", "1/1", "1/2"]


def test_recurring_sets_of_options_languages_and_frameworks(scan):
    summary = scan["summary"]
    together = {"options": ["SO_REUSEADDR", "TCP_NODELAY"], "packages": 2, "ratio": 0.5}
    assert summary["option_sets"] == [together]
    assert (summary["languages"], summary["frameworks"]) == ({"C": 4, "Python": 1}, {"Twisted": 1})


@pytest.mark.parametrize(
    ("expression", "among", "names", "ratio"),
    [
        ("SOCK_DGRAM & sendto & !sendmsg", None, "a", 0.25),
        ("!sendmsg", "SOCK_DGRAM", "a", 0.5),
        ("sendmsg | bind & AF_INET6", None, "b", 0.25),
        ("(sendmsg || bind) && !(AF_INET6)", None, "ab", 0.5),
        ("*F_INET6 | @openssl", None, "acd", 0.75),
        ("bind", "IPPROTO_SCTP", "", None),
    ],
)
def test_combinations(scan, expression, among, names, ratio):
    found = audit.combine(scan, expression, among=among)
    assert (found["packages"], found["ratio"]) == (list(names), ratio)


@pytest.mark.parametrize(
    ("expression", "advice"),
    [
        ("SOCK_DGRM", "did you mean SOCK_DGRAM"),
        ("bind &", "an indicator is missing"),
        ("(bind", r"a \) is missing"),
        ("bind connect", "before connect"),
        ("(" * 5000, "nested more than 100"),
    ],
)
def test_a_bad_combination_says_what_is_wrong(scan, expression, advice):
    with pytest.raises(PrequelError, match=advice):
        audit.combine(scan, expression)


def test_users_add_indicators_in_a_file_saved_on_windows(folders, tmp_path):
    extra = tmp_path / "extra.toml"
    extra.write_text('[groups]\r\nquic = ["quic_send"]\r\n', encoding="utf-16")
    scan = scan_json(*folders, "--indicators", extra, "--count", "@quic", "--among", "@openssl")
    (row,) = scan["summary"]["combinations"]
    assert (row["packages"], row["among"]) == (["d"], 2)


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("quic_send", "not valid TOML"),
        ('quic = ["a"]', r"needs a \[groups\] table"),
        ('[groups]\nquic = ["a b"]', "not a C identifier"),
        ("format = 2", "has format 2"),
    ],
)
def test_a_bad_indicator_file_says_what_is_wrong(tmp_path, text, advice):
    (tmp_path / "extra.toml").write_text(text)
    with pytest.raises(PrequelError, match=advice):
        indicators.load([tmp_path / "extra.toml"])


def test_the_terminal_shows_the_statistics(folders):
    shown = run("sockscan", *folders, "--statistics", "--count", "sendto").stdout
    lines = [" ".join(line.split()) for line in shown.splitlines()]
    assert "Uses OpenSSL 2 of 4 50.0% 10.9%" in lines
    assert "sendto 3 0.8 50.0%" in lines
    assert "sendto: 2 of 4 (50.0%)" in lines
