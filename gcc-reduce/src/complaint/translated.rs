//! Reads a message whose wording is unknown, from what survives translation: its option, its
//! quoted names, its numbers and, failing those, a few word stems.

use std::sync::LazyLock;

use super::{Complaint, Phrase, Sort, is_identifier, table_rows, tag_in};
use crate::log::Diagnostic;

static GLOSSARY: LazyLock<Vec<(Sort, Vec<&str>)>> = LazyLock::new(|| {
    let rows = table_rows(include_str!("../../data/glossary.txt"));
    let rows = rows.map(|[sort, stems]| (Sort::named(sort), stems.split(", ").collect()));
    rows.collect()
});

/// Words of English messages, none of which the glossary should be asked about.
const ENGLISH: [&str; 10] = [
    " the ", " of ", " is ", " not ", " to ", " with ", " has ", " be ", " from ", " a ",
];

pub fn understand(phrase: &Phrase, diagnostic: &Diagnostic) -> Option<Complaint> {
    let sort = match &diagnostic.option {
        Some(option) => by_option(option, phrase)?,
        None if is_english(phrase) => return None,
        None => by_stem(phrase).or_else(|| by_shape(phrase, diagnostic))?,
    };
    let is_call = matches!(
        sort,
        Sort::ArgumentType | Sort::TooManyArguments | Sort::TooFewArguments
    );
    let mut names = phrase
        .quoted
        .iter()
        .filter(|text| is_identifier(text) || is_call && is_name(text));
    let mut types = phrase.quoted.iter().cloned();
    let mut complaint = Complaint {
        sort,
        name: names
            .find(|name| !matches!(name.as_str(), "int" | "sizeof" | "const"))
            .cloned(),
        tag: phrase
            .quoted
            .iter()
            .find(|text| tag_in(text).is_some())
            .cloned(),
        ..Complaint::default()
    };
    match (sort, phrase.numbers.as_slice()) {
        (Sort::Mismatch, _) => {
            complaint.name = None;
            if phrase.quoted.len() == 2 {
                (complaint.expected, complaint.actual) = (types.next(), types.next());
            }
        }
        (Sort::Redefinition, _) => complaint.name = types.next(),
        (Sort::Syntax | Sort::Initializer, _) => complaint.name = None,
        (Sort::ArgumentType, &[position]) => complaint.position = Some(position),
        // Both wordings give the larger count first, so only the source tells which is which.
        (Sort::MacroArguments, &[larger, smaller]) => complaint.counts = Some((larger, smaller)),
        _ => {}
    }
    Some(complaint)
}

fn is_english(phrase: &Phrase) -> bool {
    let common = ENGLISH
        .iter()
        .filter(|word| phrase.skeleton.contains(*word));
    phrase.skeleton.is_ascii() && common.count() > usize::from(phrase.skeleton.contains(" a "))
}

/// A plain name, or a member called through a pointer: `ops->read`.
fn is_name(text: &str) -> bool {
    text.rsplit(['>', '.']).next().is_some_and(is_identifier)
}

fn by_option(option: &str, phrase: &Phrase) -> Option<Sort> {
    Some(match option {
        "implicit-function-declaration" => Sort::ImplicitFunction,
        "implicit-int" | "declaration-missing-parameter-type" => Sort::ImplicitInt,
        "incompatible-pointer-types" | "int-conversion" | "discarded-qualifiers" => {
            match phrase.numbers.len() {
                0 => Sort::Mismatch,
                _ => Sort::ArgumentType,
            }
        }
        "deprecated-declarations" => Sort::Deprecated,
        "missing-braces" | "designated-init" | "override-init" => Sort::Initializer,
        "unused-function"
        | "unused-variable"
        | "unused-const-variable"
        | "unused-label"
        | "unused-but-set-variable" => Sort::Unused,
        _ => return None,
    })
}

fn by_stem(phrase: &Phrase) -> Option<Sort> {
    // The word for "requires" in a message about a macro can be that for "expected".
    if phrase.numbers.len() == 2 {
        return None;
    }
    let words = phrase.skeleton.to_lowercase().replace('’', "'");
    let mut rows = GLOSSARY.iter();
    let row = rows.find(|(_, stems)| stems.iter().any(|stem| words.contains(stem)));
    row.map(|(sort, _)| *sort)
}

fn by_shape(phrase: &Phrase, diagnostic: &Diagnostic) -> Option<Sort> {
    let tags = phrase.quoted.iter().filter(|text| tag_in(text).is_some());
    let names = phrase.quoted.iter().filter(|text| is_name(text));
    let guesses = usize::from(diagnostic.text.ends_with(['?', '？']));
    let names = names.count().saturating_sub(guesses);
    Some(match (tags.count(), names, phrase.numbers.len()) {
        (0, 1, 2) => Sort::MacroArguments,
        (0, 1, 1) => Sort::ArgumentType,
        (1, 1, 0) => Sort::NoMember,
        (1, 0, 0) => Sort::Incomplete,
        _ => return None,
    })
}
