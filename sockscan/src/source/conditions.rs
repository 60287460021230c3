//! What the conditions of `#if` may take as known: the version of OpenSSL, and nothing else.

use prequel_syntax::condition::{Environment, Macro, Meaning, evaluate};

use super::lexemes::{Kind, Lexeme};

/// Judging for OpenSSL means not judging for its forks.
const FORKS: [&str; 2] = ["LIBRESSL_VERSION_NUMBER", "OPENSSL_IS_BORINGSSL"];

/// The macros of one version of OpenSSL.
pub struct Build(Vec<Macro>);

impl Environment for Build {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        let is_absent = FORKS.contains(&name) || name == "OPENSSL_VERSION_MAJOR";
        match self.0.meaning(name) {
            Meaning::Unknown if is_absent => Meaning::Undefined,
            meaning => meaning,
        }
    }
}

impl Build {
    pub fn new(openssl: i64) -> Self {
        let major = openssl >> 28;
        let definitions = [
            Some(format!("OPENSSL_VERSION_NUMBER {openssl}")),
            Some(format!("SSLEAY_VERSION_NUMBER {openssl}")),
            (major >= 3).then(|| format!("OPENSSL_VERSION_MAJOR {major}")),
        ];
        Self(
            definitions
                .iter()
                .flatten()
                .filter_map(|it| Macro::parse(it))
                .collect(),
        )
    }

    /// Whether a directive's condition holds in every build, and in this one. None where that
    /// depends on something unknown.
    pub fn decide(&self, source: &str, directive: &[u8], words: &[Lexeme]) -> [Option<bool>; 2] {
        let spelled = || words.iter().map(|it| it.text(source));
        if directive.ends_with(b"def") {
            let defined = spelled()
                .next()
                .and_then(|name| self.meaning(name).is_defined());
            return [None, defined.map(|it| it != directive.ends_with(b"ndef"))];
        }
        // Most conditions hold only the names of features, and need no evaluation.
        let is_known = |name| name == "false" || self.meaning(name) != Meaning::Unknown;
        if !words.iter().any(|it| it.kind == Kind::Number) && !spelled().any(is_known) {
            return [None; 2];
        }
        let text =
            Vec::from_iter(spelled().map(|it| if it == "false" { "0" } else { it })).join(" ");
        [evaluate(&text, &Vec::new()), evaluate(&text, self)]
    }
}
