//! Checks the recipes' names against the kernels whose headers are installed.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::process::Command;

use prequel_fix::{Migration, MigrationFile, recipes, unknown_names};
use prequel_kernel::Kernel;

/// Every test machine has the headers of 6.1 and 6.12. These names are only in other kernels.
const OF_OTHER_KERNELS: &str = include_str!("../names-of-other-kernels.txt");

fn headers_of(release: &str) -> Vec<PathBuf> {
    let all = std::fs::read_dir("/usr/src")
        .unwrap()
        .map(|it| it.unwrap().path());
    all.filter(|it| {
        it.to_str()
            .unwrap()
            .contains(&format!("linux-headers-{release}."))
    })
    .collect()
}

/// Searches the headers as text, since reading their declarations is slow in a test's build.
fn in_no_header(recipes: &[Migration], releases: &[&str]) -> BTreeSet<String> {
    let empty = Kernel::in_memory("0.0", []);
    let apis = recipes.iter().flat_map(|it| unknown_names(it, &empty));
    let mut names: BTreeSet<String> = apis.map(|api| api.name().to_owned()).collect();
    // One recipe's code may call a helper of another's.
    names.retain(|name| !name.starts_with("compat_"));
    let mut grep = Command::new("grep");
    grep.env("LC_ALL", "C").args(["-rhowF", "--include=*.h"]);
    grep.args(names.iter().flat_map(|name| ["-e", name]));
    let found = grep
        .args(releases.iter().flat_map(|it| headers_of(it)))
        .output();
    let found = String::from_utf8(found.unwrap().stdout).unwrap();
    &names - &found.lines().map(str::to_owned).collect()
}

#[test]
fn a_misspelt_name_is_found() {
    let rule = "format = 2\n[[migration]]\napi = 'strlcpy'\n[[migration.way]]\nsafety = 'likely'\n\
                rewrite = [{ find = 'strlcpy($$all)', write = 'strspcy($$all)' }]";
    let file = MigrationFile::parse(rule.as_bytes()).unwrap();
    assert_eq!(
        in_no_header(&file.migrations, &["6.1"]),
        ["strspcy".to_owned()].into()
    );
}

#[test]
fn every_name_in_a_recipe_is_a_kernels() {
    let listed: BTreeSet<String> = OF_OTHER_KERNELS.lines().map(str::to_owned).collect();
    let unlisted = &in_no_header(recipes(), &["6.1", "6.12"]) - &listed;
    assert!(
        unlisted.is_empty(),
        "Linux 6.1 and 6.12 lack these names. Mend the recipe, or if another kernel has the name, \
         add it to fix/tests/names-of-other-kernels.txt:\n{}",
        Vec::from_iter(unlisted).join("\n")
    );
    // The list itself is checked where the kernels that it is about are installed.
    let all = ["5.10", "6.1", "6.12", "7.3"];
    if all.iter().all(|release| !headers_of(release).is_empty()) {
        assert_eq!(in_no_header(recipes(), &all), BTreeSet::new());
    }
}
