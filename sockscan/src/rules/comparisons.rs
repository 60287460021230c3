//! Recognises a program's own check of a certificate's name or fingerprint.

use prequel_syntax::is_keyword;
use rustc_hash::FxHashSet;

use super::Subject;
use crate::flow::Event;
use crate::source::{File, Kind, Lexeme};
use crate::vocabulary::{Names, constant};

/// Parts of the names of functions that compare.
const COMPARISONS: Names = &[
    "cmp", "casecomp", "compare", "match", "equal", "Cmp", "Compare", "Match", "Equal",
];

/// Whether what this call fetches goes on to a comparison, in its function or in the caller. A name
/// or fingerprint that is only printed protects nobody.
pub fn is_compared(subject: &Subject, call: &Event) -> bool {
    let mut stack = call
        .stack
        .iter()
        .rev()
        .map(|&id| &subject.program.functions[id]);
    let Some(holder) = stack.next() else {
        return false;
    };
    let position = holder
        .code()
        .iter()
        .position(|it| it.start >= call.site.offset);
    let in_caller = stack.next().map(|caller| {
        let is_call = |it| caller.file.spelling(it) == holder.outline.name;
        (caller, caller.code().iter().position(is_call))
    });
    [(holder, position)]
        .into_iter()
        .chain(in_caller)
        .any(|(function, position)| {
            position.is_some_and(|at| compares_after(function.file, function.code(), at))
        })
}

/// Follows the variables of the statement at `at` through the statements after it, by name.
fn compares_after(file: &File, code: &[Lexeme], at: usize) -> bool {
    let ends = |it: &Lexeme| matches!(it.symbol, b';' | b'{' | b'}');
    let start = code[..at].iter().rposition(ends).map_or(0, |it| it + 1);
    let is_comparison = |word: &str| COMPARISONS.iter().any(|it| word.contains(it));
    let mut fetched = FxHashSet::default();
    code[start..]
        .split(ends)
        .enumerate()
        .any(|(number, statement)| {
            let names = statement
                .iter()
                .enumerate()
                .filter(|(_, it)| it.kind == Kind::Name);
            let is_called = |at: usize| statement.get(at + 1).is_some_and(|it| it.symbol == b'(');
            let words = names.map(|(at, it)| (file.spelling(it), is_called(at)));
            let variables = words
                .clone()
                .filter(|&(word, called)| {
                    !called && word.contains(char::is_lowercase) && !is_keyword(word.as_bytes())
                })
                .map(|(word, _)| word);
            let is_related = number == 0 || variables.clone().any(|it| fetched.contains(it));
            if is_related {
                fetched.extend(variables);
            }
            let compares = words
                .clone()
                .any(|(word, called)| called && is_comparison(word));
            is_related && (compares || is_string_comparison(file, statement))
        })
}

/// C++ compares names with `==`.
fn is_string_comparison(file: &File, statement: &[Lexeme]) -> bool {
    let is_name = |it: &Lexeme| {
        ["host", "name", "expect"]
            .iter()
            .any(|part| file.spelling(it).contains(part))
    };
    !file.is_c()
        && statement.windows(3).any(|words| {
            let is_operand =
                |it: &Lexeme| it.kind != Kind::Number && constant(file.spelling(it)).is_none();
            matches!(file.spelling(&words[1]), "==" | "!=")
                && words.iter().all(is_operand)
                && words.iter().any(is_name)
        })
}
