"""Types come from the headers of the revision that is matched."""

import pytest

from prequel._library.query import query
from prequel._library.repository import Repository

QUERY = "@@ struct net_device *e; @@ - e->mc_list"


def driver(name, value):
    return f'#include "priv.h"\nint {name}(struct priv *p)\n{{\n\treturn {value};\n}}\n'


def wrapper(tag):
    return f"struct wrapper {{\n\tstruct {tag} *dev;\n}};\n"


@pytest.mark.parametrize("use_index", [True, False])
def test_a_chain_is_typed_by_the_headers_of_its_own_revision(history, use_index):
    chain = "p->wrapper->dev->mc_list"
    files = {f"net/{name}.c": driver(name, chain) for name in ("early", "late")}
    files["net/unknown.c"] = driver("unknown", "p->other->mc_list")
    files["net/priv.h"] = "#include <linux/wrapper.h>\nstruct priv { struct wrapper *wrapper; };\n"
    history.commit("Start", files | {"include/linux/wrapper.h": wrapper("net_device")})
    history.commit("Known", {"net/early.c": driver("early", "0")})
    history.commit("Retype", {"include/linux/wrapper.h": wrapper("in_device")})
    history.commit("Another struct", {"net/late.c": driver("late", "0")})
    history.commit("Unknown", {"net/unknown.c": driver("unknown", "0")})

    commits = query(Repository(history.path), QUERY, use_index=use_index)["commits"]

    found = [(c["subject"], c["matches"][0]["sites"][0]["types_known"]) for c in commits]
    assert found == [("Known", True), ("Unknown", False)]


def test_a_trees_own_macros_can_be_added(history, tmp_path):
    source = "static {} MY_SECTION MY_COLD probe(void)\n{{\n}}\n"
    history.commit("Start", {"a.c": source.format("int")})
    history.commit("Retype", {"a.c": source.format("long")})
    macros = tmp_path / "macros.h"
    macros.write_text("#define MY_SECTION\n#define MY_COLD\n")
    text = "@@ @@\n- int\n+ long\n probe(...) { ... }"
    (commit,) = query(Repository(history.path), text, macros=[macros])["commits"]
    assert commit["subject"] == "Retype"
