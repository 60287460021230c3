//! Reads a rule's metavariable declarations.

mod constraints;
mod types;

use prequel_syntax::{TokenKind, is_keyword};

use super::cursor::Cursor;
use super::error::{Parsed, fault, unsupported};
use super::header::earlier_rule;
use super::{Length, Query, TypePattern, Variable, VariableKind};

const MAX_VARIABLES: usize = 1000;
const KINDS: &str = "identifier, expression, type, parameter, statement, constant, or a C type";

/// The metavariables that one rule can use.
#[derive(Default)]
pub(super) struct Scope {
    /// Numbers in [`Query::variables`].
    pub variables: Vec<usize>,
    /// The names after `symbol` and `typedef`, and the like.
    pub plain_names: Vec<(String, &'static str)>,
}

impl Scope {
    pub fn find(&self, query: &Query, name: &str) -> Option<usize> {
        let mut known = self.variables.iter().copied();
        known.find(|&id| query.variables[id].name == name)
    }
}

pub(super) fn read(cursor: Cursor, query: &mut Query) -> Parsed<Scope> {
    let mut reader = Reader {
        cursor,
        query,
        scope: Scope::default(),
    };
    while !reader.cursor.is_done() {
        reader.declaration()?;
    }
    Ok(reader.scope)
}

struct Reader<'a, 'q> {
    cursor: Cursor<'a>,
    query: &'q mut Query,
    scope: Scope,
}

impl Reader<'_, '_> {
    fn declaration(&mut self) -> Parsed<()> {
        if let Some(keyword) = self.plain_name_keyword() {
            return self.plain_names(keyword);
        }
        let flexible = self.cursor.eat("flexible");
        let kind = self.kind()?;
        let mut types = if kind.is_expression() {
            self.types()?
        } else {
            Vec::new()
        };
        loop {
            self.declarator(kind, flexible, types.clone())?;
            if !self.cursor.eat(",") {
                return self.end_of_declaration();
            }
            // SmPL gives the first name's stars to all, but C programmers repeat them.
            if let ([only], stars @ 1..) = (&mut types[..], self.stars()) {
                only.indirections = stars;
            }
        }
    }

    fn end_of_declaration(&mut self) -> Parsed<()> {
        if self.cursor.peek(0) == ":" {
            let advice = "a query never runs code, so use `=~` or `!=`";
            return unsupported(self.cursor.offset(), "script constraints", advice);
        }
        self.cursor.expect(";")
    }

    fn plain_name_keyword(&mut self) -> Option<&'static str> {
        let keyword = match (self.cursor.peek(0), self.cursor.peek(1)) {
            ("symbol", _) => "symbol",
            ("typedef", _) => "typedef",
            ("iterator", "name") => "iterator name",
            ("declarer", "name") => "declarer name",
            ("attribute", "name") => "attribute name",
            _ => return None,
        };
        keyword
            .split(' ')
            .for_each(|word| _ = self.cursor.eat(word));
        Some(keyword)
    }

    fn plain_names(&mut self, keyword: &'static str) -> Parsed<()> {
        loop {
            let name = self.cursor.name("a name")?;
            self.scope.plain_names.push((name.to_owned(), keyword));
            if !self.cursor.eat(",") {
                return self.cursor.expect(";");
            }
        }
    }

    /// Leaves a C type unread: it declares an expression.
    fn kind(&mut self) -> Parsed<VariableKind> {
        let (offset, word) = (self.cursor.offset(), self.cursor.peek(0));
        let is_tag = matches!(word, "struct" | "union" | "enum");
        let is_list =
            !is_tag && self.cursor.peek(1) == "list" && !matches!(self.cursor.peek(2), ";" | ",");
        let kind = match word {
            "expression" | "parameter" if is_list => return self.list(),
            _ if is_list => return unsupported(offset, &format!("`{word} list`"), "use `...`"),
            "identifier" | "function" | "iterator" | "declarer" => VariableKind::Identifier,
            "expression" => VariableKind::Expression,
            "idexpression" => VariableKind::NameExpression,
            "constant" => VariableKind::Constant,
            "type" => VariableKind::Type,
            "parameter" => VariableKind::Parameter,
            "statement" => VariableKind::Statement,
            "declaration" | "field" => VariableKind::Declaration,
            "initializer" | "initialiser" => VariableKind::Initializer,
            "position" | "fresh" | "local" | "global" | "metavariable" | "format" | "binary"
            | "assignment" | "comments" | "attribute" | "pragmainfo" => {
                let form = format!("`{word}` metavariables");
                return unsupported(offset, &form, &format!("declare one of {KINDS}"));
            }
            _ if word == "{" || self.starts_with_type() => return Ok(VariableKind::Expression),
            _ => {
                return self
                    .cursor
                    .expected(&format!("a kind of metavariable ({KINDS})"));
            }
        };
        self.cursor.take();
        Ok(kind)
    }

    fn list(&mut self) -> Parsed<VariableKind> {
        let of_parameters = self.cursor.take() == "parameter";
        self.cursor.take();
        let mut length = Length::Any;
        if self.cursor.eat("[") {
            length = self.length()?;
            self.cursor.expect("]")?;
        }
        Ok(if of_parameters {
            VariableKind::ParameterList(length)
        } else {
            VariableKind::ExpressionList(length)
        })
    }

    fn length(&mut self) -> Parsed<Length> {
        if let Ok(count) = self.cursor.peek(0).parse() {
            self.cursor.take();
            return Ok(Length::Exactly(count));
        }
        if !self.cursor.is(0, TokenKind::Identifier) {
            return self
                .cursor
                .expected("a number or a name for the list's length");
        }
        if let Some(id) = self.scope.find(self.query, self.cursor.peek(0)) {
            self.cursor.take();
            return Ok(Length::Named(id));
        }
        self.declarator(VariableKind::Count, false, Vec::new())
            .map(Length::Named)
    }

    fn declarator(
        &mut self,
        kind: VariableKind,
        flexible: bool,
        types: Vec<TypePattern>,
    ) -> Parsed<usize> {
        let offset = self.cursor.offset();
        let id = match self.inherited()? {
            Some(id) if self.cursor.peek(0).starts_with(['=', '!']) => {
                let advice = format!(
                    "constrain `{}` in the rule that declares it",
                    self.query.variables[id].name
                );
                return unsupported(offset, "constraints on inherited metavariables", &advice);
            }
            Some(id) => id,
            None => {
                if self.query.variables.len() == MAX_VARIABLES {
                    return fault(
                        offset,
                        format!("a query may have at most {MAX_VARIABLES} metavariables"),
                    );
                }
                let variable = Variable {
                    name: self.cursor.name("a metavariable's name")?.to_owned(),
                    rule: self.query.rules.len(),
                    kind,
                    flexible,
                    is_inherited: false,
                    types,
                    constraints: self.constraints()?,
                };
                self.query.variables.push(variable);
                self.query.variables.len() - 1
            }
        };
        let name = &self.query.variables[id].name;
        if is_keyword(name.as_bytes()) {
            return fault(
                offset,
                format!("`{name}` is a keyword of C; choose another name"),
            );
        }
        if self.scope.find(self.query, name).is_some() {
            return fault(
                offset,
                format!("`{name}` is declared twice in this rule; rename one"),
            );
        }
        self.scope.variables.push(id);
        Ok(id)
    }

    /// Reads `rule.name`, if that comes next.
    fn inherited(&mut self) -> Parsed<Option<usize>> {
        if self.cursor.peek(1) != "." {
            return Ok(None);
        }
        let (offset, rule_name) = (self.cursor.offset(), self.cursor.take());
        let rule = earlier_rule(self.query, rule_name, offset)?;
        self.cursor.take();
        let name = self.cursor.name("a metavariable's name")?;
        let mut declared = self.query.rules[rule].variables.iter().copied();
        match declared.find(|&id| self.query.variables[id].name == name) {
            None => fault(
                offset,
                format!("rule `{rule_name}` has no metavariable `{name}`"),
            ),
            Some(id) => {
                self.query.variables[id].is_inherited = true;
                Ok(Some(id))
            }
        }
    }
}
