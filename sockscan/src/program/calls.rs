//! Calls as they are written, for the rules that need their spelling and not their values.

use super::{Definition, FunctionId, Program};
use crate::source::{File, FunctionOutline, Kind, Lexeme, NameFilter, Site};

#[derive(Clone, Copy)]
pub struct WrittenCall<'p, 'a> {
    pub name: &'a str,
    pub function: &'p Definition<'a, FunctionOutline<'a>>,
    /// The position of its name in its file's code.
    pub at: usize,
}

impl<'a> Program<'a> {
    pub fn written_calls<'p>(&'p self, names: &[&str]) -> Vec<WrittenCall<'p, 'a>> {
        let filter: NameFilter = names.iter().copied().collect();
        let files = Vec::from_iter(self.files.iter().map(|it| it.may_have(&filter)));
        let within =
            (0..self.functions.len()).filter(|&id| files[self.functions[id].file.number as usize]);
        self.written_calls_within(&Vec::from_iter(within), names)
    }

    pub fn written_calls_within<'p>(
        &'p self,
        functions: &[FunctionId],
        names: &[&str],
    ) -> Vec<WrittenCall<'p, 'a>> {
        let filter: NameFilter = names.iter().copied().collect();
        let mut found = Vec::new();
        for function in functions.iter().map(|&id| &self.functions[id]) {
            let (file, body) = (function.file, function.outline.body.clone());
            let named = (file.names.places(&filter, body)).filter(|&at| file.word(at + 1) == "(");
            let calls = named.map(|at| WrittenCall {
                name: file.word(at),
                function,
                at,
            });
            found.extend(calls.filter(|it| {
                names.contains(&it.name) && !matches!(file.word(it.at - 1), "." | "->")
            }));
        }
        found
    }
}

impl<'a> WrittenCall<'_, 'a> {
    pub fn file(&self) -> &'a File<'a> {
        self.function.file
    }

    pub fn site(&self) -> Site {
        self.file().site(&self.file().code[self.at])
    }

    /// The position after its `)`.
    pub fn end(&self) -> usize {
        let mut depth = 0;
        let inside = self.file().code[self.at + 1..self.function.outline.body.end]
            .iter()
            .take_while(|it| {
                depth += i32::from(it.symbol == b'(') - i32::from(it.symbol == b')');
                depth > 0
            });
        self.at + 2 + inside.count()
    }

    /// The words of one argument, without casts and parentheses.
    pub fn argument(&self, position: usize) -> Vec<&'a str> {
        let (file, mut depth) = (self.file(), 0);
        let inside = file
            .code
            .get(self.at + 2..self.end() - 1)
            .unwrap_or_default();
        let mut arguments = inside.split(|it| {
            depth += i32::from(it.symbol == b'(') - i32::from(it.symbol == b')');
            depth == 0 && it.symbol == b','
        });
        let mut code = arguments.nth(position).unwrap_or_default();
        let is_word = |it: &Lexeme| it.kind == Kind::Name || it.symbol == b'*';
        if let [open, rest @ ..] = code
            && let Some(close) = rest.iter().position(|it| !is_word(it))
            && (open.symbol, rest[close].symbol) == (b'(', b')')
            && close + 1 < rest.len()
        {
            code = &rest[close + 1..];
        }
        code.iter()
            .filter(|it| !b"()".contains(&it.symbol))
            .map(|it| file.spelling(it))
            .collect()
    }

    /// The plain variable that its result is assigned to.
    pub fn assigned_to(&self) -> Option<&'a str> {
        let word = |back: usize| self.file().word(self.at.wrapping_sub(back));
        (word(1) == "="
            && !matches!(word(3), "." | "->" | "*")
            && self.file().code[self.at - 2].kind == Kind::Name)
            .then(|| word(2))
    }

    /// The words of a local variable's type, if it is declared as neither a pointer nor an array.
    pub fn type_of(&self, variable: &str) -> Option<Vec<&'a str>> {
        let (file, start) = (self.file(), self.function.outline.body.start);
        let statements =
            file.code[start..self.at].split_inclusive(|it| b";{}".contains(&it.symbol));
        statements.rev().find_map(|statement| {
            let words = Vec::from_iter(statement.iter().map(|it| file.spelling(it)));
            let length = statement
                .iter()
                .take_while(|it| it.kind == Kind::Name)
                .count()
                .checked_sub(1)
                .filter(|&it| it > 0)?;
            let is_declared = |at: usize| {
                words[at] == variable
                    && (at == length || words[at - 1] == ",")
                    && matches!(words.get(at + 1), Some(&(";" | "," | "=")))
            };
            let is_declaration = !matches!(words[0], "return" | "else" | "goto")
                && words.get(length + 1) != Some(&"(");
            (is_declaration && (length..words.len()).any(is_declared))
                .then(|| words[..length].to_vec())
        })
    }

    /// The positions in its function, from `start` on, where this word stands.
    pub fn places_of(&self, word: &'a str, start: usize) -> impl Iterator<Item = usize> + use<'a> {
        let file = self.file();
        (start..self.function.outline.body.end).filter(move |&at| file.word(at) == word)
    }
}
