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
    assert!(error_of(&OWN.replace("format = 1", "format = 3")).contains("upgrade Prequel"));
    assert!(error_of(&OWN.replace("format = 1", "")).contains("no `format = 2`"));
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

#[test]
fn a_misspelt_key_is_refused() {
    let with = |line: &str| error_of(&format!("{OWN}{line}"));
    assert!(with("chek = 'Look'").contains("chek"));
    assert!(error_of(&OWN.replace("rewrite", "rewirte")).contains("rewirte"));
    assert!(error_of(&OWN.replace("write =", "wrote =")).contains("wrote"));
}

#[test]
fn a_step_cannot_use_a_hole_that_no_earlier_step_binds() {
    let head = OWN.split("rewrite").next().unwrap();
    for step in [
        "match = { find = 'f($a)', write = 'g($b)' }",
        "match = { find = 'f($a)', beside = '$b' }",
        "redeclare = { name = '$b', type = 'int', uses = [] }",
        "rewrite = [{ find = 'f($a)', write = 'g($b)' }]",
    ] {
        let text = format!("{head}steps = [{{ {step} }}, {{ match.find = 'h($b)' }}]");
        assert!(error_of(&text).contains("nothing gives `$b`"), "{step}");
    }
    let steps =
        "{ match = { find = 'f()', as = 'b' } }, { match = { find = 'g()', beside = 'b' } }";
    assert!(error_of(&format!("{head}steps = [{steps}]")).contains("nothing gives `b`"));
}

#[test]
fn a_refusal_says_why_each_of_the_users_rules_does_not_match() {
    let why = |rule: &str, code: &str| {
        let text = OWN.replace("old($a, $b)\"", rule);
        let file = MigrationFile::parse(text.as_bytes()).unwrap();
        let case = case::named("rename");
        let driver = [(
            "driver.c".to_owned(),
            format!("int f(int n) {{ {code} }} //!\n"),
        )];
        case.port(&file.migrations[0], &driver.into()).unwrap_err()
    };
    for (rule, code, reason) in [
        (
            "old($a, $b + 1)\"",
            "old(n, n + 2);",
            "wants `1` where the code has `2`",
        ),
        (
            "old($a, $b)\"",
            "old(n);",
            "wants `old($a, $b)` where the code has `old(n)`",
        ),
        (
            "old($a, $b);\"",
            "return old(n, n);",
            "here the value is used",
        ),
        (
            "old($a, $b)\", in_condition = true",
            "old(n, n);",
            "is for a condition",
        ),
        (
            "old($a)\", with = [{ find = 'set($b);', write = '' }]",
            "old(n);",
            "finds no `set($b);`",
        ),
    ] {
        assert!(why(rule, code).contains(reason), "{}", why(rule, code));
    }
}

/// The ids are those that the first release gave.
#[test]
fn a_choice_that_was_saved_with_format_1_names_the_same_way() {
    let id_for = |file: &str, choice| {
        let migration = &MigrationFile::parse(file.as_bytes()).unwrap().migrations[0];
        migration.way_named(choice).map(|way| way.id())
    };
    let hashed = OWN
        .replace("old($a, $b)", "old($name)")
        .replace("newer($b, $a)", "class_create($name)");
    assert_eq!(
        id_for(&hashed, "rewrite:2038").unwrap(),
        "rewrite:class_create-name"
    );
    assert_eq!(id_for(&hashed, "rewrite:2039"), None);
    let bridge = include_str!("../cases/format-1-bridge/prequel.toml");
    assert_eq!(
        id_for(bridge, "bridge:determine_rate").unwrap(),
        "steps:determine_rate"
    );
    assert_eq!(id_for(bridge, "bridge:other"), None);
    let holder = include_str!("../cases/format-1-holder/prequel.toml");
    assert_eq!(
        id_for(holder, "rewrite:xmit_fifo").unwrap(),
        "steps:xmit_fifo"
    );
    let shorten = include_str!("../cases/format-1-shorten/prequel.toml");
    assert_eq!(id_for(shorten, "shorten").unwrap(), "steps");
}

#[test]
fn each_example_in_the_manual_is_valid() {
    let blocks = include_str!("../../../docs/migrations.md")
        .split("```toml\n")
        .skip(1);
    let head = OWN.split("rewrite").next().unwrap();
    let mut count = 0;
    for block in blocks.map(|it| it.split("```").next().unwrap()) {
        let whole = if block.contains("format = ") {
            block.to_owned()
        } else {
            format!("{head}{block}")
        };
        MigrationFile::parse(whole.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{block}"));
        count += 1;
    }
    assert!(count > 5);
}
