//! Reads what follows a metavariable's name: `=~`, `!~`, `=` and `!=`.

use regex::RegexBuilder;

use super::Reader;
use crate::language::error::{Parsed, fault, unsupported};
use crate::language::{Constraint, Operand};

const MAX_REGEXES: usize = 100;
const MAX_OPERANDS: usize = 1000;
const MAX_REGEX_BYTES: usize = 1 << 20;

impl<'a> Reader<'a, '_> {
    pub(super) fn constraints(&mut self) -> Parsed<Vec<Constraint>> {
        let mut constraints = Vec::new();
        loop {
            let wanted = match (self.cursor.peek(0), self.cursor.peek(1)) {
                ("=", _) => true,
                ("!=", _) | ("!", "~") => false,
                ("<=" | "<" | ">" | ">=", _) => {
                    let advice = "use `=`, `!=`, `=~` or `!~`";
                    return unsupported(self.cursor.offset(), "constraints that compare", advice);
                }
                _ => return Ok(constraints),
            };
            self.cursor.take();
            constraints.push(if self.cursor.eat("~") {
                self.regex(wanted)?
            } else {
                self.among(wanted)?
            });
            self.cursor.eat("&&");
        }
    }

    fn regex(&mut self, wanted: bool) -> Parsed<Constraint> {
        let offset = self.cursor.offset();
        self.query.regexes += 1;
        if self.query.regexes > MAX_REGEXES {
            return fault(
                offset,
                format!("a query may have at most {MAX_REGEXES} regular expressions"),
            );
        }
        let quoted = self.cursor.peek(0).strip_prefix('"');
        let Some(written) = quoted.and_then(|rest| rest.strip_suffix('"')) else {
            return self
                .cursor
                .expected("a regular expression in double quotes");
        };
        self.cursor.take();
        // Coccinelle is built with either PCRE or OCaml's Str, so queries come in both spellings.
        let pattern = written
            .replace("\\|", "|")
            .replace("\\(", "(")
            .replace("\\)", ")");
        let build = |pattern: &str| {
            RegexBuilder::new(pattern)
                .size_limit(MAX_REGEX_BYTES)
                .build()
        };
        match build(&pattern).or_else(|_| build(written)) {
            Ok(regex) => Ok(Constraint::Regex { regex, wanted }),
            Err(error) => {
                let text = error.to_string();
                let cause = text
                    .lines()
                    .last()
                    .unwrap_or("")
                    .trim_start_matches("error: ");
                fault(
                    offset,
                    format!("this regular expression is not valid: {cause}"),
                )
            }
        }
    }

    fn among(&mut self, wanted: bool) -> Parsed<Constraint> {
        let braced = self.cursor.eat("{");
        let mut operands = vec![self.operand()?];
        while braced && self.cursor.eat(",") {
            if operands.len() == MAX_OPERANDS {
                return fault(
                    self.cursor.offset(),
                    format!("a set may have at most {MAX_OPERANDS} values"),
                );
            }
            operands.push(self.operand()?);
        }
        if braced {
            self.cursor.expect("}")?;
        }
        Ok(Constraint::Among { operands, wanted })
    }

    fn operand(&mut self) -> Parsed<Operand> {
        if let Some(id) = self.inherited()? {
            if !self.scope.variables.contains(&id) {
                self.scope.variables.push(id);
            }
            return Ok(Operand::Variable(id));
        }
        let mut words: Vec<&'a str> = Vec::new();
        while !matches!(self.cursor.peek(0), "," | ";" | "}" | "&&" | ":" | "") {
            words.push(self.cursor.take());
        }
        if words.is_empty() {
            return self.cursor.expected("a name or a constant");
        }
        let code = words.join(" ");
        Ok(self
            .scope
            .find(self.query, &code)
            .map_or(Operand::Code(code), Operand::Variable))
    }
}
