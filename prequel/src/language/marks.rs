//! Takes one side's view of a pattern, and decides which tokens must show the change.
//!
//! Marked tokens form runs, each one construct: a statement, an argument, a call's name. A run
//! has changed when one of its most telling tokens has. In `- f(e)` that is `f`, since the
//! argument may well live on in the call that replaces it.

use prequel_syntax::TokenKind;

use super::lexer::{Kind, Lexeme};
use super::{Query, Side, Tag, Telling, VariableKind};

/// The lexemes that describe `side`, tagged.
pub(super) fn slice(lexemes: &[Lexeme], side: Side, query: &Query) -> Vec<Lexeme> {
    let (opposite, mut slice): (Vec<_>, Vec<_>) = lexemes
        .iter()
        .cloned()
        .partition(|lexeme| lexeme.mark == Some(side.other()));
    let (mut run, mut depth) = (0, 0);
    for lexeme in &mut slice {
        // What is both removed and added is only written out twice.
        let is_repeated =
            lexeme.mark.is_some() && opposite.iter().any(|other| other.text == lexeme.text);
        lexeme.tag = Tag {
            run: lexeme.mark.map(|_| run),
            role: if is_repeated {
                Telling::Plain
            } else {
                role(lexeme, query)
            },
        };
        depth += i32::from(lexeme.is("(")) - i32::from(lexeme.is(")"));
        let ends_construct = [";", "{", "}", ""].iter().any(|end| lexeme.is(end));
        if lexeme.mark.is_none() || ends_construct || (lexeme.is(",") && depth <= 0) {
            (run, depth) = (run + 1, 0);
        }
    }
    slice
}

fn role(lexeme: &Lexeme, query: &Query) -> Telling {
    match (lexeme.kind, lexeme.text.as_str()) {
        (Kind::Variable(id), _) => {
            let variable = &query.variables[id];
            let is_chosen = variable.rule < query.rules.len() || !variable.constraints.is_empty();
            if variable.kind == VariableKind::Identifier && is_chosen {
                Telling::Word
            } else {
                Telling::Code
            }
        }
        (Kind::Dots, _) => Telling::Dots,
        (_, "struct" | "union" | "enum") => Telling::Code,
        (Kind::C(TokenKind::DirectiveStart), _) | (_, "*" | "." | "->") => Telling::Code,
        (Kind::C(TokenKind::DirectiveEnd), _)
        | (_, "(" | ")" | "[" | "]" | "{" | "}" | "," | ";") => Telling::Plain,
        (Kind::C(TokenKind::Punct), _) => Telling::Operator,
        (Kind::C(_), _) => Telling::Word,
        _ => Telling::Plain,
    }
}
