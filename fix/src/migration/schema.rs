//! Keeps the manual's JSON schema equal to the types that files are read into.

/// A reworded comment changes nothing that the schema takes or refuses.
fn rules_of(schema: &str) -> Vec<&str> {
    let lines = schema.lines().map(|line| line.trim_matches([' ', ',']));
    lines
        .filter(|line| !line.starts_with("\"description\""))
        .collect()
}

#[test]
fn the_schema_is_that_of_the_types() {
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../docs/migrations.schema.json"
    );
    let schema = schemars::schema_for!(super::MigrationFile);
    let wanted = serde_json::to_string_pretty(&schema).unwrap() + "\n";
    let is_current =
        std::fs::read_to_string(path).is_ok_and(|saved| rules_of(&saved) == rules_of(&wanted));
    if !is_current {
        std::fs::write(path, wanted).unwrap();
    }
    assert!(
        is_current,
        "{path} was out of date, and has been written anew"
    );
}
