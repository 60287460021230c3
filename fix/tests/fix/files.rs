use prequel_fix::{MigrationFile, recipes};

use crate::case;

const OWN: &str = r#"
format = 1

[[migration]]
api = "old"

[[migration.way]]
safety = "likely"
rewrite = [{ find = "old($a, $b)", write = "newer($b, $a)" }]
"#;

fn error_of(text: &str) -> String {
    MigrationFile::parse(text.as_bytes())
        .unwrap_err()
        .to_string()
}

#[test]
fn a_users_own_rule_is_applied_however_the_file_was_saved() {
    let driver = [(
        "driver.c".to_owned(),
        "void f(void) { old(1, 2); }\n".to_owned(),
    )]
    .into();
    for text in [
        OWN.to_owned(),
        format!("\u{feff}{}", OWN.replace('\n', "\r\n")),
    ] {
        let file = MigrationFile::parse(text.as_bytes()).unwrap();
        let (_, ported) = case::named("rename")
            .port(&file.migrations[0], &driver)
            .unwrap();
        assert_eq!(ported["driver.c"], "void f(void) { newer(2, 1); }\n");
    }
}

#[test]
fn a_rule_that_is_given_a_definition_holds_only_for_a_kernel_with_it() {
    let case = case::named("recipe-for-later-meaning");
    let driver = [("driver.c".to_owned(), "int n = MAX_ORDER;\n".to_owned())].into();
    let port = |given: &str| {
        let text = format!(
            "format = 1\n[[migration]]\napi = 'MAX_ORDER'\n[[migration.way]]\n\
             safety = 'exact'\ngiven = '{given}'\nrename.to = 'MAX_PAGE_ORDER'"
        );
        let file = MigrationFile::parse(text.as_bytes()).unwrap();
        case.port(&file.migrations[0], &driver)
    };
    let (_, ported) = port("#define  MAX_ORDER  10").unwrap();
    assert!(ported["driver.c"].ends_with("int n = MAX_PAGE_ORDER;\n"));
    assert!(port("#define MAX_ORDER 11").is_err());
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    assert!(error_of(&OWN.replace("format = 1", "format = 2")).contains("upgrade Prequel"));
    assert!(error_of(&OWN.replace("format = 1", "")).contains("no `format = 1`"));
    assert!(error_of(&OWN.replace("newer($b", "newer($c")).contains("nothing gives `$c` a value"));
    assert!(error_of(&OWN.replace("old($a, $b)", "old($a, $b")).contains("is not one expression"));
    assert!(error_of(&OWN.replace("\"old\"", "\"a b\"")).contains("line 5"));
    assert!(error_of(&format!("{OWN}given = '11'")).contains("`11` is not a definition"));
    assert!(error_of(&OWN.replace("format = 1", "format = 1\ncount = 2")).contains("cut short"));
}

#[test]
fn every_recipe_is_valid_and_has_a_way() {
    assert!(recipes().len() > 1);
    assert!(recipes().iter().all(|recipe| !recipe.ways.is_empty()));
}
