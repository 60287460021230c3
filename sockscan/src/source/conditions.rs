//! Decides the `#if` conditions that can be decided without a build.

use super::lexemes::{Kind, Lexeme, integer};
use crate::tree::{compare, precedence};

const MAX_LENGTH: usize = 200;
/// Judging for OpenSSL means not judging for its forks.
const FORKS: [&str; 2] = ["LIBRESSL_VERSION_NUMBER", "OPENSSL_IS_BORINGSSL"];

/// None when it depends on the build. Given `openssl`, that version is taken as known.
pub fn decide(source: &str, condition: &[Lexeme], openssl: Option<i64>) -> Option<bool> {
    if condition.len() > MAX_LENGTH {
        return None;
    }
    let mut reader = Reader {
        source,
        rest: condition,
        openssl,
    };
    let value = reader.binary(1)?;
    reader.rest.is_empty().then_some(value != 0)
}

struct Reader<'a> {
    source: &'a str,
    rest: &'a [Lexeme],
    openssl: Option<i64>,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> &'a str {
        self.rest.first().map_or("", |it| it.text(self.source))
    }

    fn take(&mut self, wanted: &str) -> bool {
        self.peek() == wanted && self.rest.split_off_first().is_some()
    }

    fn binary(&mut self, weakest: u8) -> Option<i64> {
        let mut left = self.operand();
        while let Some(strength) = precedence(self.peek()).filter(|&it| it >= weakest) {
            let operator = self.rest.split_off_first()?.text(self.source);
            let right = self.binary(strength + 1);
            let either = |truth| [left, right].iter().flatten().any(|&it| (it != 0) == truth);
            left = match operator {
                "&&" if either(false) => Some(0),
                "||" if either(true) => Some(1),
                "&&" | "||" => left.and(right),
                _ => (left.zip(right)).and_then(|(a, b)| compare(operator, a, b).map(i64::from)),
            };
        }
        left
    }

    fn operand(&mut self) -> Option<i64> {
        let first = self.rest.split_off_first()?;
        match first.text(self.source) {
            "!" => self.operand().map(|it| i64::from(it == 0)),
            "(" => {
                let inner = self.binary(1);
                self.take(")").then_some(inner).flatten()
            }
            "defined" => self.operand().map(|it| i64::from(it != 0)),
            "false" => Some(0),
            "OPENSSL_VERSION_NUMBER" | "SSLEAY_VERSION_NUMBER" => self.openssl,
            "OPENSSL_VERSION_MAJOR" => self
                .openssl
                .map(|it| if it >> 28 < 3 { 0 } else { it >> 28 }),
            name if FORKS.contains(&name) => self.openssl.and(Some(0)),
            number if first.kind == Kind::Number => integer(number),
            _ => {
                if self.take("(") {
                    while !self.take(")") {
                        self.rest.split_off_first()?;
                    }
                }
                None
            }
        }
    }
}
