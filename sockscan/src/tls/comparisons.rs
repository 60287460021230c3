//! Guesses, from the words alone, whether a name or a fingerprint that no trial reached is compared.

use prequel_syntax::is_keyword;
use rustc_hash::FxHashSet;

use crate::flow::{Event, is_logger};
use crate::program::Program;
use crate::source::{File, Kind, Lexeme};
use crate::vocabulary::{Names, constant};

/// Parts of the names of functions that compare.
const COMPARISONS: Names = &[
    "cmp", "casecomp", "compare", "match", "equal", "Cmp", "Compare", "Match", "Equal",
];

/// The longest helper, in lexemes, that is taken for a comparison because it makes one.
const MAX_HELPER_SIZE: usize = 400;

/// Whether what this call fetches goes on to a comparison, in its function or in the caller. A name
/// or fingerprint that is only printed protects nobody.
pub fn may_be_compared(program: &Program, call: &Event) -> bool {
    let mut stack = call.stack.iter().rev().map(|&id| &program.functions[id]);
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
        .any(|(function, at)| {
            at.is_some_and(|at| compares_after(program, function.file, function.code(), at))
        })
}

fn is_named_comparison(word: &str) -> bool {
    COMPARISONS.iter().any(|it| word.contains(it))
}

fn compares(program: &Program, file: &File, name: &str) -> bool {
    let is_helper = |&id: &usize| {
        let function = &program.functions[id];
        function.code().len() <= MAX_HELPER_SIZE
            && function.words().any(is_named_comparison)
            && !program.relevance.users.contains(&id)
    };
    is_named_comparison(name)
        || (!is_logger(name)
            && program
                .functions_named(name, file.number, |_| true)
                .iter()
                .any(is_helper))
}

/// Follows the variables of the statement at `at` through the statements after it, by name.
fn compares_after(program: &Program, file: &File, code: &[Lexeme], at: usize) -> bool {
    let ends = |it: &Lexeme| matches!(it.symbol, b';' | b'{' | b'}');
    let start = code[..at].iter().rposition(ends).map_or(0, |it| it + 1);
    let mut fetched = FxHashSet::default();
    for (number, statement) in code[start..].split_inclusive(ends).enumerate() {
        let is_called = |at: usize| statement.get(at + 1).is_some_and(|it| it.symbol == b'(');
        let names = statement
            .iter()
            .enumerate()
            .filter(|(_, it)| it.kind == Kind::Name);
        let words = names.map(|(at, it)| (file.spelling(it), is_called(at)));
        let variables = words
            .clone()
            .filter(|&(word, called)| {
                !called && word.contains(char::is_lowercase) && !is_keyword(word.as_bytes())
            })
            .map(|(word, _)| word);
        if number == 0 || variables.clone().any(|it| fetched.contains(it)) {
            fetched.extend(variables);
            let mut called = words.filter(|(_, called)| *called);
            if called.any(|(word, _)| compares(program, file, word))
                || is_string_comparison(file, statement)
            {
                return true;
            }
        }
    }
    false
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
