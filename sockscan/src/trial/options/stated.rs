//! Defaults that are stated apart from the code: in tables of options, and in declarations.

use super::{MAX_ROW, Options, rest_of};
use crate::program::FunctionId;
use crate::source::{File, Kind, Lexeme, Site, integer, name_hash};
use crate::vocabulary::has_part;

impl<'a> Options<'_, 'a> {
    /// The one yes or no in a row of a table.
    pub(super) fn stated_default(&self, file: &File, row: &[Lexeme]) -> Option<i64> {
        let mut answers =
            row.iter()
                .filter_map(|it| match &*file.spelling(it).to_ascii_lowercase() {
                    "\"yes\"" | "\"on\"" | "\"true\"" | "\"1\"" | "true" | "cfg_true" => Some(1),
                    "\"no\"" | "\"off\"" | "\"false\"" | "\"0\"" | "false" | "cfg_false" => Some(0),
                    _ => None,
                });
        let first = answers.next()?;
        answers.all(|it| it == first).then_some(first)
    }

    pub fn default_of_key(&self, key: &'a str) -> Option<i64> {
        self.row_of_key(key).map(|(default, _)| default)
    }

    /// The default that the rows and the calls with this key agree on, and the first of them.
    pub fn row_of_key(&self, key: &'a str) -> Option<(i64, Site)> {
        *self
            .keys
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| self.find_default_of_key(key))
    }

    fn find_default_of_key(&self, key: &str) -> Option<(i64, Site)> {
        let ends = [key, key.rsplit('.').next()?].map(|it| format!("\"{it}\""));
        let mut found = Vec::new();
        let finder = memchr::memmem::Finder::new(&ends[1].as_bytes()[1..]);
        for file in self.program.files {
            for offset in finder.find_iter(file.text.as_str().as_bytes()) {
                let at = file.code.partition_point(|it| it.end as usize <= offset);
                // A call that sets the key gives no default.
                let is_setter = file.word(at.wrapping_sub(1)) == "("
                    && has_part(file.word(at.wrapping_sub(2)), &["set"])
                    && !has_part(file.word(at.wrapping_sub(2)), &["settings", "default"]);
                if is_setter || !ends.iter().any(|it| it == file.word(at)) {
                    continue;
                }
                let row = rest_of(&file.code[at..], false);
                let head = file.code[at.saturating_sub(MAX_ROW / 4)..at]
                    .iter()
                    .chain(row);
                let is_boolean = head
                    .filter(|it| it.kind == Kind::Name)
                    .any(|it| has_part(file.spelling(it), &["bool"]));
                let number = row
                    .iter()
                    .rfind(|it| it.kind == Kind::Number)
                    .and_then(|it| integer(file.spelling(it)));
                found.extend(
                    self.stated_default(file, row)
                        .or(number.filter(|it| is_boolean && *it < 2))
                        .map(|it| (it, file.site(&file.code[at]))),
                );
            }
        }
        found.dedup_by_key(|it| it.0);
        (found.len() == 1).then(|| found[0])
    }

    /// From the declaration of a C++ function, which its definition does not repeat.
    pub fn default_argument(&self, id: FunctionId, position: usize) -> Option<i64> {
        let find = || self.find_default_argument(id, position);
        *(self.arguments.borrow_mut().entry((id, position))).or_insert_with(find)
    }

    fn find_default_argument(&self, id: FunctionId, position: usize) -> Option<i64> {
        let function = Some(&self.program.functions[id]).filter(|it| !it.file.is_c())?;
        let stem = |file: &File<'a>| {
            file.text
                .path
                .rsplit('/')
                .next()
                .and_then(|it| it.split('.').next())
        };
        let hash = name_hash(function.outline.name);
        let arity = rest_of(&function.header()[1..], false)
            .split(|it| it.symbol == b',')
            .count();
        let near = self
            .program
            .files
            .iter()
            .filter(|it| it.names.may_hold(hash) && stem(it) == stem(function.file));
        near.into_iter().find_map(|file| {
            let named = (0..file.code.len()).filter(|&at| {
                file.code[at].hash() == hash
                    && file.word(at) == function.outline.name
                    && file.word(at + 1) == "("
            });
            named.into_iter().find_map(|at| {
                let parameters = Vec::from_iter(
                    rest_of(&file.code[at + 2..], false).split(|it| it.symbol == b','),
                );
                let parameter = parameters
                    .get(position)
                    .filter(|_| parameters.len() == arity)?;
                let value = &parameter[parameter.iter().position(|it| it.symbol == b'=')? + 1..];
                self.constant(file, value)
            })
        })
    }
}
