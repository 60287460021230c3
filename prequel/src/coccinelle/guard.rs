//! Refuses SmPL that would make `spatch` run code or read other files.
//!
//! The text is searched as it stands, comments and strings too, so that nothing depends on
//! reading it as `spatch` does.

use std::sync::LazyLock;

use regex::Regex;

use super::SpatchError;

const GAP: &str = r"(?:\s|\\|/\*(?s:.)*?\*/|//.*)*";

static FORBIDDEN: LazyLock<[(Regex, &str); 4]> = LazyLock::new(|| {
    [
        (
            format!(r"\b(?:script|initialize|finalize){GAP}:{GAP}(?:python|ocaml)"),
            "scripts",
        ),
        (format!(r#"\busing{GAP}["<]"#), "isomorphism files"),
        (
            r#"include\s*["<].*\.cocci|\A[^@]*#\s*include"#.into(),
            "includes of other rules",
        ),
        (r"#\s*spatch".into(), "`#spatch` options"),
    ]
    .map(|(pattern, name)| (Regex::new(&pattern).expect("a valid expression"), name))
});

pub(super) fn check(rules: &str) -> Result<(), SpatchError> {
    match FORBIDDEN
        .iter()
        .find(|(pattern, _)| pattern.is_match(rules))
    {
        Some((_, name)) => Err(SpatchError::Refused(name)),
        None => Ok(()),
    }
}
