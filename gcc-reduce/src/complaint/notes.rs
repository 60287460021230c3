//! What the notes under a message add to it.

use super::{Complaint, Phrase, Sort, is_identifier};
use crate::log::Note;

/// "Macro" in gcc's languages.
const MACRO_STEMS: [&str; 7] = ["macro", "makro", "макро", "マクロ", "宏", "巨集", "vĩ lệnh"];

#[derive(Debug, PartialEq, Eq)]
pub enum Remark {
    /// gcc: the message's place is inside this macro, whose use or definition the note shows.
    Expansion(String),
    /// clang: the message's place is the use of this macro, and the note is inside it.
    ExpandedFrom(String),
    /// The path of the member being initialised: `driver.<anonymous>.remove`.
    Initializing(String),
    /// The expected and the actual type of an argument, and whether either is a function's.
    Types(String, String, bool),
    /// Where something else is declared, with its name if the note has it.
    Declared(Option<String>),
}

pub fn remark(note: &Note) -> Remark {
    let phrase = Phrase::new(&note.text);
    let words = phrase.skeleton.to_lowercase();
    let of_macro = MACRO_STEMS.iter().any(|stem| words.contains(stem));
    let mut quoted = phrase.quoted.into_iter();
    match (quoted.next(), quoted.next()) {
        (Some(name), None) if words.starts_with("expanded from") => Remark::ExpandedFrom(name),
        // The note on a macro's definition has no column.
        (Some(name), None)
            if of_macro && note.place.column.is_some() && !words.ends_with("here") =>
        {
            Remark::Expansion(name)
        }
        (Some(path), None) if words.starts_with(['(', '（']) => Remark::Initializing(path),
        (Some(expected), Some(actual)) => Remark::Types(expected, actual, phrase.hides_function),
        (name, _) => Remark::Declared(name.filter(|name| is_identifier(name))),
    }
}

pub fn complete(complaint: &mut Complaint, notes: &[Note]) {
    let names_callee = matches!(
        complaint.sort,
        Sort::TooManyArguments
            | Sort::TooFewArguments
            | Sort::TooManyMacroArguments
            | Sort::TooFewMacroArguments
    );
    if !names_callee && complaint.sort != Sort::ArgumentType {
        return;
    }
    for note in notes {
        match remark(note) {
            Remark::Types(expected, actual, of_function) if complaint.expected.is_none() => {
                (complaint.expected, complaint.actual) = (Some(expected), Some(actual));
                complaint.of_function |= of_function;
            }
            Remark::Declared(name) if names_callee && complaint.name.is_none() => {
                complaint.name = name;
            }
            _ => {}
        }
    }
}
