//! A message taken apart into its words, its quoted names and its numbers.

pub const QUOTED: char = '\u{1}';
pub const NUMBER: char = '\u{2}';

/// Each opening quote of gcc's languages, and the quotes that can close it.
const QUOTES: [(char, &[char]); 13] = [
    ('‘', &['’']),
    ('\'', &['\'']),
    ('`', &['\'', '’']),
    ('"', &['"']),
    ('»', &['«']),
    ('«', &['»']),
    ('“', &['”', '“']),
    ('”', &['”']),
    ('„', &['“', '”']),
    ('「', &['」']),
    ('‚', &['‘', '’']),
    // What is left of either curly quote when its last two bytes are lost.
    ('â', &['â']),
    // A quote in an encoding of single bytes.
    ('\u{fffd}', &['\u{fffd}']),
];

#[derive(Debug, Default)]
pub struct Phrase {
    /// The words, with [`QUOTED`] and [`NUMBER`] for what was taken out. A type's other name
    /// (`aka`) is left out.
    pub skeleton: String,
    pub quoted: Vec<String>,
    pub numbers: Vec<u32>,
    /// Whether a type's other name is that of a function pointer.
    pub hides_function: bool,
}

impl Phrase {
    pub fn new(text: &str) -> Self {
        let mut phrase = Self::default();
        let mut rest = text;
        while let Some(first) = rest.chars().next() {
            let in_word = phrase
                .skeleton
                .ends_with(|last: char| last.is_ascii_alphanumeric());
            if let Some((inside, after)) = split_quoted(rest, first).filter(|_| !in_word) {
                rest = phrase.skip_alias(after);
                phrase.skeleton.push(QUOTED);
                // gcc doubles the space before some parameters.
                phrase.quoted.push(inside.trim().replace(",  ", ", "));
            } else if first.is_ascii_digit() && !in_word {
                let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
                phrase.skeleton.push(NUMBER);
                phrase
                    .numbers
                    .push(rest[..digits].parse().unwrap_or(u32::MAX));
                rest = &rest[digits..];
            } else {
                let repeats_space = first == ' ' && phrase.skeleton.ends_with(' ');
                if !repeats_space && !first.is_control() {
                    phrase.skeleton.push(first);
                }
                rest = &rest[first.len_utf8()..];
            }
        }
        phrase
    }

    /// Passes over gcc's ` {aka 'int'}` in any language, and clang's ` (aka 'int')`.
    fn skip_alias<'a>(&mut self, text: &'a str) -> &'a str {
        let end = match text.trim_start() {
            alias if alias.starts_with('{') => text.find('}').map(|brace| brace + 1),
            alias if alias.starts_with("(aka ") => text.find("')").map(|quote| quote + 2),
            _ => None,
        };
        let (alias, rest) = text.split_at(end.unwrap_or_default());
        self.hides_function |= alias.contains("(*)(");
        rest
    }
}

fn split_quoted(text: &str, first: char) -> Option<(&str, &str)> {
    let (_, closers) = QUOTES.iter().find(|(opener, _)| *opener == first)?;
    text[first.len_utf8()..].split_once(*closers)
}
