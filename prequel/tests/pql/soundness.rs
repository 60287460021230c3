//! The index never loses a match, and stopping early never changes the best results.

use prequel_indexer::{Index, Repo, Unwatched};
use prequel_pql::{EngineChoice, Options, Query, Rank, run};

use crate::generated;
use crate::support::parse;

const SEEDS: u64 = 8;
const QUERIES: [&str; 18] = [
    "@@ @@\n- alpha(...)",
    "@@ @@\n+ beta",
    "@@ expression list es; @@\n- \\(alpha\\|gamma\\)\n+ \\(beta\\|lock\\)\n (es)",
    "@@ expression e; @@\nbeta(...,\n+ e,\n...)",
    "@@ expression e; @@\ngamma(...,\n- e\n,...)",
    "@@ identifier f = {alpha, lock}; expression e; @@\n- f(e)",
    "@@ struct device *d; @@\n- d->count",
    "@@ statement S; @@\n+ if (n)\n S",
    "@@ @@\n- #include <linux/old.h>",
    "@@ @@\n#include \"local.h\"\n+ #include <linux/...>\n@@ @@\n+ #include <linux/new.h>\n#include \"local.h\"",
    "@@ @@\n- CONFIG_X",
    "@@ identifier f; @@\nf(..., int flags) { <...\n+ alpha(...);\n...> }",
    "@@ @@\nlock(...);\n... when != gamma(...)\n- beta(...);",
    "@kept depends on after@ @@ alpha(...)\n@depends on !kept@ @@\n- alpha(...)",
    "@far depends on before@ @@ lock(...)\n@near@ @@ CONFIG_X\n@depends on far && near@ @@\n+ gamma(...)",
    "@t depends on before@ identifier i, f; @@ struct ops i = { .open = f, };
@@ identifier t.f; parameter p; @@\nf(...,\n- p\n,...) { ... }",
    "@@ identifier i; expression e; @@\nstruct ops i = {\n- .close = e,\n};",
    "@depends on before || after@ flexible expression list[n] es; @@ lock(es)",
];

type Found = Vec<(String, f64, Vec<String>)>;

fn search(query: &Query, repo: &Repo, index: Option<&Index>, options: Options) -> Found {
    let options = Options {
        engine: Some(EngineChoice::Native),
        ..options
    };
    let commits = run(query, repo, index, &options, &Unwatched)
        .unwrap()
        .commits;
    commits
        .into_iter()
        .map(|commit| (commit.id.to_string(), commit.score, commit.files))
        .collect()
}

#[test]
fn every_query_finds_the_same_commits_with_and_without_the_index() {
    let queries = QUERIES.map(parse);
    let mut totals = [0; QUERIES.len()];
    for seed in 0..SEEDS {
        let (folder, cache) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        generated::build(folder.path(), seed);
        let repo = Repo::open(folder.path()).unwrap();
        let index = Index::open(&repo, Some(&cache.path().join("index"))).unwrap();
        let rank = [Rank::Example, Rank::Example, Rank::Lines, Rank::Hunks][seed as usize % 4];
        // The index first holds only the newer half, and is then extended backwards.
        for range in ["v1.0..main", "main"] {
            let options = |limit| Options {
                range: Some(range.to_owned()),
                limit,
                rank,
                ..Options::default()
            };
            for (number, query) in queries.iter().enumerate() {
                let context = format!("seed {seed}, range {range}, query:\n{}", QUERIES[number]);
                let all = search(query, &repo, None, options(0));
                assert_eq!(
                    search(query, &repo, Some(&index), options(0)),
                    all,
                    "{context}"
                );
                assert_eq!(
                    search(query, &repo, Some(&index), options(2)),
                    all[..all.len().min(2)],
                    "{context}"
                );
                totals[number] += all.len();
            }
        }
    }
    assert!(
        totals.iter().all(|&total| total >= 3),
        "a query hardly ever matches: {totals:?}"
    );
}
