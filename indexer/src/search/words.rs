//! Splits prose into words, the same way for every back end and for highlights.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// Shorter stems are too often other words: "thing" is no form of "the".
const MIN_STEM: usize = 3;

fn is_word_character(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Where the words are. A C identifier is one word, as it is in the index's FTS5 table.
pub fn spans(text: &str) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = end + text[end..].find(is_word_character)?;
        let length = text[start..].find(|c| !is_word_character(c));
        end = length.map_or(text.len(), |length| start + length);
        Some(start..end)
    })
}

/// The words in lower case, with one space between them.
pub fn normalize(text: &str) -> String {
    let words: Vec<&str> = spans(text).map(|span| &text[span]).collect();
    words.join(" ").to_lowercase()
}

/// A person's name without case or accents, so that `konig` finds König.
pub fn fold_name(name: &str) -> String {
    let plain = name.nfkd().filter(|c| !is_combining_mark(*c));
    plain.flat_map(char::to_lowercase).collect()
}

/// A word and its regular English forms: "remove" also finds "removes", "removed", "removing".
///
/// Widening the query, where a stemmer would narrow the index, keeps quoted words and prefixes
/// exact. Most of the forms are no words and match nothing.
pub fn forms(word: &str) -> Vec<String> {
    let mut forms = vec![word.to_owned()];
    if word.len() >= MIN_STEM && word.bytes().all(|byte| byte.is_ascii_lowercase()) {
        for base in bases(word) {
            forms.extend(inflections(&base));
            forms.push(base);
        }
    }
    forms.sort();
    forms.dedup();
    forms
}

fn bases(word: &str) -> Vec<String> {
    let stem = |suffix| word.strip_suffix(suffix).filter(|s| s.len() >= MIN_STEM);
    if let Some(stem) = stem("ies").or_else(|| stem("ied")) {
        return vec![format!("{stem}y")];
    }
    if let Some(stem) = stem("ed").or_else(|| stem("ing")) {
        let (shorter, last) = stem.split_at(stem.len() - 1);
        let doubled = shorter.len() >= MIN_STEM && shorter.ends_with(last);
        let other = if doubled {
            shorter.to_owned()
        } else {
            format!("{stem}e")
        };
        return vec![word.to_owned(), stem.to_owned(), other];
    }
    let plural_of = stem("es").filter(|stem| hisses(stem)).or_else(|| stem("s"));
    match plural_of {
        Some(stem) if !word.ends_with("ss") => vec![word.to_owned(), stem.to_owned()],
        _ => vec![word.to_owned()],
    }
}

fn hisses(stem: &str) -> bool {
    ["ss", "x", "ch", "sh"]
        .iter()
        .any(|end| stem.ends_with(end))
}

fn inflections(base: &str) -> Vec<String> {
    let (shorter, last) = base.split_at(base.len() - 1);
    let with = |stem: &str, endings: &[&str]| -> Vec<String> {
        endings.iter().map(|end| format!("{stem}{end}")).collect()
    };
    match last {
        "e" => with(shorter, &["es", "ed", "ing"]),
        "y" if !shorter.ends_with(['a', 'e', 'o']) => with(shorter, &["ies", "ied", "ying"]),
        _ if hisses(base) => with(base, &["es", "ed", "ing"]),
        _ => {
            let doubled = with(&format!("{base}{last}"), &["ed", "ing"]);
            [with(base, &["s", "ed", "ing"]), doubled].concat()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn identifiers_stay_whole() {
        assert_eq!(
            normalize("SPI: use spi_sync(), Größe"),
            "spi use spi_sync größe"
        );
    }

    #[test]
    fn each_form_of_a_word_finds_the_others() {
        for family in [
            ["remove", "removes", "removed", "removing"],
            ["fix", "fixes", "fixed", "fixing"],
            ["drop", "drops", "dropped", "dropping"],
            ["add", "adds", "added", "adding"],
            ["simplify", "simplifies", "simplified", "simplify"],
            ["release", "releases", "released", "releasing"],
        ] {
            for word in family {
                let found = forms(word);
                assert!(
                    family.iter().all(|f| found.contains(&f.to_string())),
                    "{word}"
                );
            }
        }
    }

    #[test]
    fn identifiers_and_short_words_have_one_form() {
        assert_eq!(forms("spi_syncs"), ["spi_syncs"]);
        assert_eq!(forms("is"), ["is"]);
        assert!(!forms("thing").contains(&"the".to_owned()));
    }
}
