//! Finds the writes of a name, and tells a default from the user's choice.

use super::{MAX_ROW, Mention, Options, Write, is_assignment, rest_of};
use crate::program::Definition;
use crate::source::{File, FunctionOutline, Kind, Lexeme, name_hash};
use crate::vocabulary::{Names, has_part, is_named_as_option};

/// A function with one of these reads the command line, the environment or a configuration.
const READERS: Names = &[
    "argv",
    "optarg",
    "getopt",
    "getopt_long",
    "getenv",
    "strcmp",
    "strcasecmp",
    "strncmp",
    "strncasecmp",
];
/// Parts of the names of such functions, and of those that give things their first values.
const PARSERS: Names = &[
    "parse", "opt", "arg", "conf", "cmd", "command", "load", "read",
];
const STARTERS: Names = &["init", "new", "default", "create", "alloc", "reset"];
/// The rows of `getopt_long`, popt and GLib hold no default.
const PLAIN_ROWS: Names = &["noargument", "requiredargument", "poptarg", "goptionarg"];

impl<'a> Options<'_, 'a> {
    /// None if it changes nothing.
    pub(super) fn write_at(
        &self,
        file: &'a File<'a>,
        at: usize,
        function: Option<&Definition<'a, FunctionOutline<'a>>>,
    ) -> Option<Write> {
        let operator = file.word(at + 1);
        let is_initialiser = matches!(operator, "(" | "{");
        if !is_initialiser && !is_assignment(file, &file.code[at + 1]) {
            return Some(self.by_address(file, at, function.is_some()));
        }
        let value = rest_of(&file.code[at + 2..], true);
        let constant = self
            .constant(file, value)
            .filter(|_| operator == "=" || is_initialiser);
        let Some(function) = function else {
            return Some(constant.map_or(Write::Unclear, Write::Default));
        };
        let previous = file.code[at - 1];
        if previous.kind == Kind::Name && file.spelling(&previous) != "else" {
            // A local variable of the same name.
            return None;
        }
        let name = function.outline.name;
        let is_starter = has_part(name, STARTERS) || function.outline.class == Some(name);
        let is_setter = !is_starter
            && (is_named_as_option(name)
                || has_part(name, &["set", "enable", "disable"])
                    && !has_part(name, &["setup", "settings"]));
        let reads = || {
            function.words().any(|it| READERS.contains(&it))
                || (has_part(name, PARSERS) && !is_starter)
        };
        let before = file
            .code
            .get(function.outline.body.start..at)
            .unwrap_or_default();
        let depth: i32 = before
            .iter()
            .map(|it| i32::from(it.symbol == b'{') - i32::from(it.symbol == b'}'))
            .sum();
        let start = before
            .iter()
            .rposition(|it| b";{}".contains(&it.symbol))
            .map_or(0, |it| it + 1);
        let is_guarded = before[start..]
            .iter()
            .any(|it| matches!(file.spelling(it), "if" | "else" | "case" | "default"));
        let is_designator = file.word(at - 1) == "." && b"{,".contains(&file.code[at - 2].symbol);
        let is_conditional = !is_designator && (depth > 1 || is_guarded);
        Some(match constant {
            _ if is_setter && self.is_called_for_user(name) => Write::ByUser,
            _ if is_setter => Write::Unclear,
            Some(default) if !is_conditional => Write::Default(default),
            _ if is_conditional && reads() => Write::ByUser,
            Some(default)
                if is_starter && !is_guarded && depth == 2 && is_after_allocation(file, before) =>
            {
                Write::Default(default)
            }
            Some(_) => Write::Unclear,
            // What the command line always overwrites has no default.
            None if !is_conditional && value.iter().any(|it| file.spelling(it) == "argv") => {
                Write::Unclear
            }
            None => return self.computed(file, file.word(at), value, function),
        })
    }

    /// Whether the package calls a setter, if at all, only as it reads the user's options.
    fn is_called_for_user(&self, setter: &str) -> bool {
        let hash = name_hash(setter);
        let functions = self
            .program
            .functions
            .iter()
            .filter(|it| it.file.names.may_hold(hash));
        functions.into_iter().all(|function| {
            let calls = function
                .code()
                .iter()
                .any(|it| it.hash() == hash && function.file.spelling(it) == setter);
            !calls
                || function.outline.name == setter
                || setter.starts_with(function.outline.name)
                || function.words().any(|it| READERS.contains(&it))
        })
    }

    /// A write of something other than a constant: a copy, a parameter or a look-up.
    fn computed(
        &self,
        file: &'a File<'a>,
        name: &str,
        value: &[Lexeme],
        function: &Definition<'a, FunctionOutline<'a>>,
    ) -> Option<Write> {
        let last = value.last().map_or("", |it| file.spelling(it));
        let key = value
            .iter()
            .position(|it| it.kind == Kind::String && is_named_as_option(file.spelling(it)));
        let default = match (value, key) {
            ([.., arrow, _], _)
                if matches!(file.spelling(arrow), "." | "->")
                    && value.len() < 8
                    && value[0].kind == Kind::Name =>
            {
                if last == name && self.program.global_named(name, file.number).is_none() {
                    return None;
                }
                self.default_of_member(last)
            }
            ([_], _) => {
                let parameters =
                    rest_of(&function.header()[1..], false).split(|it| it.symbol == b',');
                let position = parameters
                    .into_iter()
                    .position(|it| it.iter().any(|it| file.spelling(it) == last));
                let id = self.program.function_id_at(function.site());
                position
                    .zip(id)
                    .and_then(|(at, id)| self.default_argument(id, at))
            }
            (_, Some(at)) => {
                let fallback = value
                    .get(at + 2..)
                    .map(|it| rest_of(it, true))
                    .filter(|it| it.len() == 1 && file.spelling(&it[0]) != "NULL");
                let in_table = self.default_of_key(file.spelling(&value[at]).trim_matches('"'));
                in_table.or_else(|| self.constant(file, fallback?))
            }
            _ if value
                .iter()
                .any(|it| matches!(file.spelling(it), "optarg" | "argv")) =>
            {
                return Some(Write::ByUser);
            }
            _ => None,
        };
        Some(default.map_or(Write::Unclear, Write::Option))
    }

    fn by_address(&self, file: &'a File<'a>, at: usize, is_in_function: bool) -> Write {
        let start = at.saturating_sub(MAX_ROW);
        let mut depth = 0;
        let open = file.code[start..at].iter().rposition(|it| {
            depth += i32::from(it.symbol == b')') - i32::from(it.symbol == b'(');
            it.symbol == b'{' || it.symbol == b';' || (is_in_function && depth < 0)
        });
        let row = rest_of(&file.code[open.map_or(start, |it| start + it + 1)..], false);
        match self.stated_default(file, row) {
            _ if !row.iter().any(|it| it.kind == Kind::String) => Write::Unclear,
            _ if row.iter().any(|it| has_part(file.spelling(it), PLAIN_ROWS)) => Write::ByUser,
            Some(default) => Write::Option(default),
            None => Write::ByTable,
        }
    }
}

/// Whether the innermost block is like `if (made) {`.
fn is_after_allocation(file: &File, before: &[Lexeme]) -> bool {
    let open = before.iter().rposition(|it| it.symbol == b'{').unwrap_or(0);
    let condition = before[..open]
        .iter()
        .rev()
        .take_while(|it| file.spelling(it) != "if")
        .take(12);
    condition.clone().count() < 6
        || condition
            .into_iter()
            .any(|it| has_part(file.spelling(it), &["alloc", "null"]))
}

pub(super) fn mentions(file: &File) -> Vec<Mention> {
    let mut found = Vec::new();
    let (code, is_c) = (&file.code, file.is_c());
    let mut note = |at: usize| {
        found.extend(
            code.get(at)
                .filter(|it| it.kind == Kind::Name && at > 1 && at + 2 < code.len())
                .map(|it| (it.hash(), at as u32)),
        )
    };
    for at in 1..code.len() {
        match code[at].symbol {
            _ if code[at].kind != Kind::Punct => {}
            b'&' if !matches!(code[at - 1].kind, Kind::Name | Kind::Number) => {
                let mut last = at + 1 + usize::from(file.word(at + 1) == "(");
                while matches!(file.word(last + 1), "." | "->") {
                    last += 2;
                }
                note(last);
            }
            b')' if at > 5
                && code[at - 2].symbol == b','
                && (4..7).any(|back| at >= back && file.word(at - back).contains("offset")) =>
            {
                note(at - 1)
            }
            // A member's initialiser in C++.
            b'}' if !is_c && at > 3 && code[at - 2].symbol == b'{' => note(at - 3),
            _ if is_assignment(file, &code[at]) => note(at - 1),
            _ => {}
        }
    }
    for function in file
        .outline
        .functions
        .iter()
        .filter(|it| it.class == Some(it.name))
    {
        let listed = (function.parameters_at + 1..function.body.start)
            .filter(|&at| code[at].symbol == b'(' && b":,".contains(&code[at - 2].symbol));
        listed.for_each(|at| note(at - 1));
    }
    found
}
