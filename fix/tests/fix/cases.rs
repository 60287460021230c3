use std::collections::BTreeMap;

use prequel_fix::{Migration, MigrationFile};

use crate::case::{self, Case, REPORTED, files_in, sides};

/// Each driver of a case: its name, its marked files, and the verdict on its first line.
pub fn drivers(case: &Case) -> Vec<(String, BTreeMap<String, String>, String)> {
    let mut found: BTreeMap<String, BTreeMap<String, String>> = BTreeMap::new();
    for (path, text) in files_in(&case.folder) {
        match path.split_once('/') {
            None if path.ends_with(".c") => {
                _ = found
                    .entry(path)
                    .or_default()
                    .insert("driver.c".into(), text)
            }
            Some((folder, rest)) if folder != "kernel" => {
                _ = found
                    .entry(folder.into())
                    .or_default()
                    .insert(rest.into(), text)
            }
            _ => {}
        }
    }
    let with_verdict = |(name, mut files): (String, BTreeMap<String, String>)| {
        let (first, rest) = files["driver.c"]
            .split_once('\n')
            .map(|(first, rest)| (first.to_owned(), rest.to_owned()))
            .unwrap();
        files.insert("driver.c".into(), rest);
        (
            name,
            files,
            first.trim_start_matches("// ").trim_end().to_owned(),
        )
    };
    found.into_iter().map(with_verdict).collect()
}

pub fn side_of(files: &BTreeMap<String, String>, side: usize) -> BTreeMap<String, String> {
    let all = files
        .iter()
        .map(|(path, text)| (path.clone(), sides(text)[side].clone()));
    all.filter(|(_, text)| !text.trim().is_empty()).collect()
}

fn faults(case: &Case, migration: &Migration) -> Vec<String> {
    let fault = |(name, files, verdict): (String, BTreeMap<String, String>, String)| {
        let (wanted, words) = verdict.split_once(": ").unwrap_or((&verdict, ""));
        let mut expected = side_of(&files, 1);
        expected
            .values_mut()
            .for_each(|text| *text = text.replace(REPORTED, ""));
        let (got, said, texts) = match case.port(migration, &side_of(&files, 0)) {
            Err(reason) => ("refused".to_owned(), reason, expected.clone()),
            Ok((None, texts)) => ("untouched".to_owned(), String::new(), texts),
            Ok((Some(fix), texts)) => (
                format!("{:?}", fix.safety).to_lowercase(),
                fix.checks.join(" "),
                texts,
            ),
        };
        let wrong: String = texts
            .iter()
            .filter(|(path, text)| expected.get(*path) != Some(text))
            .map(|(path, text)| format!("--- {path}\n{text}"))
            .collect();
        let is_right = got == wanted && said.contains(words) && texts == expected;
        let folder = case.folder.file_name().unwrap().display();
        (!is_right)
            .then(|| format!("{folder}/{name}: wanted {verdict}; got {got}: {said}\n{wrong}"))
    };
    let all = drivers(case);
    assert!(!all.is_empty(), "{} has no driver", case.folder.display());
    all.into_iter().filter_map(fault).collect()
}

#[test]
fn every_driver_gets_the_fix_that_its_case_shows() {
    // `CASE=name cargo test` runs one case alone.
    let cases: Vec<Case> = match std::env::var("CASE") {
        Ok(name) => vec![case::named(&name)],
        Err(_) => case::all().collect(),
    };
    let faults: Vec<String> = (cases.iter())
        .flat_map(|case| faults(case, &case.migration))
        .collect();
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn a_migration_that_was_written_can_be_read_back() {
    for case in case::all() {
        let text = MigrationFile::learnt("old", "new", vec![case.migration.clone()]).to_text();
        let read =
            MigrationFile::parse(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(read.migrations, [case.migration]);
    }
}

#[test]
fn line_endings_make_no_difference() {
    let case = case::named("guard-version");
    for (_, files, _) in drivers(&case) {
        let before = side_of(&files, 0);
        let (_, clean) = case.port(&case.migration, &before).unwrap();
        let saved = |files: &BTreeMap<String, String>| files["driver.c"].replace('\n', "\r\n");
        let (_, ported) = case
            .port(
                &case.migration,
                &[("driver.c".into(), saved(&before))].into(),
            )
            .unwrap();
        assert_eq!(ported["driver.c"], saved(&clean));
    }
}

#[test]
fn a_second_run_changes_nothing() {
    let case = case::named("guard-version");
    for (name, files, _) in drivers(&case) {
        let (_, once) = case.port(&case.migration, &side_of(&files, 0)).unwrap();
        let (fix, twice) = case.port(&case.migration, &once).unwrap();
        assert!(fix.is_none() && once == twice, "{name}");
    }
}
