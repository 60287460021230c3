//! Malformed and unsupported queries, and those built to explode.

use prequel_pql::{Query, match_change};
use prequel_syntax::types::NoDefinitions;

use crate::support::{function, parse, rule};

#[track_caller]
fn assert_refused(query: &str, place: (u32, u32), words: &str) {
    let error = Query::parse(query).expect_err(query);
    assert!(error.message.contains(words), "{error}");
    assert_eq!((error.line, error.column), place, "{error}");
}

#[test]
fn a_malformed_rule_is_placed_and_explained() {
    assert_refused("", (1, 1), "empty");
    assert_refused("- f(x)", (1, 1), "expected a rule");
    assert_refused("@r@\nexpression e;\n- f(e)", (1, 1), "no `@@`");
    assert_refused("@@\nexpression e\n@@\nf(e)", (3, 1), "expected `;`");
    assert_refused("@@\nexpression e, e;\n@@\nf(e)", (2, 15), "declared twice");
    assert_refused("@depends on nope@\n@@\nf()", (1, 13), "no rule `nope`");
    assert_refused("@a@ @@ f()\n@a@ @@ g()", (2, 2), "already a rule");
    assert_refused(
        "@a@ @@ f()\n@@ identifier a.x; @@ x",
        (2, 15),
        "no metavariable `x`",
    );
    assert_refused(
        "@@ identifier f =~ \"(\"; @@ f",
        (1, 20),
        "regular expression",
    );
    assert_refused("@@\n@@\n", (2, 1), "no pattern");
}

#[test]
fn a_malformed_pattern_is_placed_and_explained() {
    assert_refused("@@\n@@\n- f(a, /* é */ g(b)", (3, 4), "never closed");
    assert_refused("@@\n@@\n/* é */ f(a))", (3, 13), "closes nothing");
    assert_refused("@@\n@@\nf(a,, b)", (3, 5), "between these commas");
    assert_refused("@@\n@@\n- a = ;", (3, 5), "nothing on its right");
    assert_refused("@@\n@@\n- ->x", (3, 3), "nothing on its left");
    assert_refused("@@\n@@\nf(1 2)", (3, 5), "operator or a comma");
    assert_refused("@@\n@@\n  - f(a)", (3, 3), "first character");
    assert_refused("@@\n@@\nf()\n|\ng()", (4, 1), "alternatives");
    assert_refused("@@ expression list es; @@ x = es", (1, 31), "stand alone");
}

#[test]
fn what_is_unsupported_is_refused_by_name() {
    assert_refused("@script:python@\n@@\nprint(1)", (1, 2), "`@script:` rules");
    assert_refused("@initialize:ocaml@\n@@\n", (1, 2), "never runs code");
    assert_refused(
        "#include \"other.cocci\"\n@@ @@ f()",
        (1, 1),
        "includes of other files",
    );
    assert_refused(
        "@@ identifier f : script:python() { True }; @@ f",
        (1, 17),
        "script constraints",
    );
    assert_refused("virtual patch\n@@ @@ f()", (1, 1), "virtual rules");
    assert_refused(
        "@@ position p; @@ f@p()",
        (1, 4),
        "`position` metavariables",
    );
    assert_refused("@r disable all@ @@ f()", (1, 4), "isomorphisms");
    assert_refused("@@\n@@\n* f()", (3, 1), "the mark `*`");
    assert_refused(
        "@@\n@@\nint f(...) { ... }\nint x;",
        (4, 1),
        "several top-level items",
    );
}

#[test]
fn a_query_built_to_explode_is_refused() {
    let message = |query: String| Query::parse(&query).unwrap_err().message;
    assert!(
        message(format!("@@ @@ {}x{}", "f(".repeat(40), ")".repeat(40)))
            .contains("at most 32 deep")
    );
    assert!(
        message(format!("@depends on {}before@ @@ x", "!".repeat(9999)))
            .contains("at most 32 deep")
    );
    assert!(message(format!("@@ @@ f({})", "a, ".repeat(600))).contains("at most 1000 tokens"));
    assert!(
        message(format!("@@ @@\n{}", "(\n- a();\n|\n- b();\n)\n".repeat(9)))
            .contains("at most 256 ways")
    );
    assert!(message("@@ @@ x\n".repeat(201)).contains("at most 200 rules"));
    let branching = format!("@@ @@\n{}", "(\n- a();\n|\n- b();\n)\n".repeat(8));
    assert!(message(branching.repeat(100)).contains("at most 20000 tokens"));
    assert!(
        message(format!("@@ identifier f {}; @@ f", "=~ \"a\" ".repeat(101)))
            .contains("at most 100 regular")
    );
    assert!(
        message(format!(
            "@@ identifier f = {{{}a}}; @@ f",
            "a, ".repeat(1000)
        ))
        .contains("at most 1000 values")
    );
    assert!(
        message(format!(
            "@@ @@ {}x{}",
            "<... when != ".repeat(30),
            " ...>".repeat(30)
        ))
        .contains("`when` inside `when`")
    );
    assert!(message(" ".repeat(300_000)).contains("at most 256 KiB"));
}

#[test]
fn a_search_built_to_explode_stops_at_its_limit() {
    let query = parse(&rule(&format!("f({}\n- 0)", "..., 1, ".repeat(20))));
    let before = function(&format!("g({}0, 2); h(1, 0);", "1, ".repeat(60)));
    let error = match_change(&query, before.as_bytes(), b"", &NoDefinitions).unwrap_err();
    assert!(
        error.to_string().contains("limit of 30 million steps"),
        "{error}"
    );
}
