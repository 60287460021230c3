//! Tells declarations and casts from expressions, by shape alone, and parses them.

use super::parser::Parser;
use super::{Expr, Variable};
use crate::source::Kind;

const MAX_TYPE_TOKENS: usize = 48;

impl<'a> Parser<'_, 'a> {
    /// The length of the `<...>` that starts `distance` ahead, if it is template arguments.
    pub(super) fn template_length(&self, distance: usize) -> Option<usize> {
        if !self.cpp || self.ahead(distance).text != "<" {
            return None;
        }
        let (mut angles, mut parentheses) = (0, 0);
        for length in 0..MAX_TYPE_TOKENS {
            let token = self.ahead(distance + length);
            match token.text {
                "<" => angles += 1,
                ">" => angles -= 1,
                ">>" => angles -= 2,
                "(" => parentheses += 1,
                ")" if parentheses > 0 => parentheses -= 1,
                "::" | "*" | "&" | "," | "[" | "]" => {}
                _ if matches!(token.kind, Kind::Name | Kind::Number) => {}
                _ => return None,
            }
            if angles <= 0 {
                return Some(length + 1);
            }
        }
        None
    }

    /// Reads words, `*` and `&`. The last word is taken for the name, and the one before for
    /// the type.
    fn type_and_name(&mut self) -> Variable<'a> {
        let mut variable = Variable::default();
        let mut qualified = false;
        for _ in 0..MAX_TYPE_TOKENS {
            let token = *self.ahead(0);
            match token.text {
                "*" => variable.is_pointer = true,
                "&" | "&&" if self.cpp => variable.is_reference = true,
                "::" => qualified = true,
                "__attribute__" => {
                    self.at += 1;
                    self.skip_brackets();
                    continue;
                }
                word if is_qualifier(word) => {
                    variable.is_static |= word == "static";
                    variable.is_const |= word.starts_with("const");
                }
                word if token.kind == Kind::Name && !is_operator(word) => {
                    if !std::mem::take(&mut qualified) {
                        variable.type_name = variable.name;
                    }
                    (variable.name, variable.site) = (word, token.site);
                    self.at += self.template_length(1).unwrap_or(0);
                }
                _ => break,
            }
            self.at += 1;
        }
        variable
    }

    /// The `(*name)(...)` of a function pointer.
    fn pointer_declarator(&mut self, variable: &mut Variable<'a>) {
        let shape = [0, 1, 3, 4].map(|distance| self.ahead(distance).text);
        if shape == ["(", "*", ")", "("] && !variable.name.is_empty() {
            (variable.type_name, variable.name) = (variable.name, self.ahead(2).text);
            variable.is_pointer = true;
            self.skip_brackets();
            self.skip_brackets();
        }
    }

    /// None, with nothing consumed, if what is at hand is no declaration.
    pub(super) fn declaration(&mut self, needs_value: bool) -> Option<Vec<Variable<'a>>> {
        let start = self.at;
        let mut first = self.type_and_name();
        self.pointer_declarator(&mut first);
        let typed = first.is_pointer || starts_type(self.tokens.get(start)?.text);
        let declares = match self.peek() {
            "=" | "{" => true,
            ";" | "," | "[" | ":" | "" => !needs_value,
            // In C, this is a prototype, or a call after a macro that has no semicolon.
            "(" => !needs_value && (self.cpp || typed),
            _ => false,
        };
        if !declares || first.type_name.is_empty() {
            self.at = start;
            return None;
        }
        let (type_name, is_static, is_const) = (first.type_name, first.is_static, first.is_const);
        let mut variables = Vec::from_iter(self.initialised(first));
        while self.take(",") {
            let next = Variable {
                type_name,
                is_static,
                is_const,
                ..self.type_and_name()
            };
            variables.extend(self.initialised(next));
        }
        Some(variables)
    }

    /// None for a prototype.
    fn initialised(&mut self, mut variable: Variable<'a>) -> Option<Variable<'a>> {
        while self.peek() == "[" {
            variable.is_array = true;
            self.skip_brackets();
        }
        variable.value = match self.peek() {
            "(" if !self.cpp || self.ahead(1).text == ")" => {
                self.skip_brackets();
                return None;
            }
            "(" => Some(Expr::Construct(self.arguments())),
            "{" => Some(self.assignment()),
            "=" | ":" => {
                self.at += 1;
                Some(self.assignment())
            }
            _ => None,
        };
        Some(variable)
    }

    pub(super) fn parameters(&mut self) -> Vec<Variable<'a>> {
        let mut parameters = Vec::new();
        let mut more = self.take("(") && !self.take(")");
        while more {
            let mut parameter = self.type_and_name();
            self.pointer_declarator(&mut parameter);
            parameter.value = self.take("=").then(|| self.assignment());
            parameters.push(parameter);
            while !matches!(self.peek(), "," | ")" | "") {
                self.skip_brackets();
            }
            more = self.next().text == ",";
        }
        parameters
    }

    /// Passes the `(type)` at hand, if it is one. Gives its last word.
    pub(super) fn cast(&mut self) -> Option<&'a str> {
        let start = self.at;
        self.at += 1;
        let first = self.peek();
        let inside = self.type_and_name();
        let ends_with_star = self
            .tokens
            .get(self.at - 1)
            .is_some_and(|it| it.text == "*");
        let surely = ends_with_star || starts_type(first) || inside.name.ends_with("_t");
        let next = self.ahead(1);
        let operand_follows = matches!(next.kind, Kind::Name | Kind::Number | Kind::String)
            || matches!(next.text, "(" | "!" | "~" | "::");
        let one_word = inside.type_name.is_empty() && !inside.is_pointer;
        if !inside.name.is_empty() && (surely || (one_word && operand_follows)) && self.take(")") {
            return Some(inside.name);
        }
        self.at = start;
        None
    }
}

fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "const"
            | "constexpr"
            | "extern"
            | "register"
            | "restrict"
            | "__restrict"
            | "static"
            | "typename"
            | "volatile"
    )
}

fn starts_type(word: &str) -> bool {
    matches!(
        word,
        "bool"
            | "char"
            | "const"
            | "double"
            | "enum"
            | "float"
            | "int"
            | "long"
            | "short"
            | "struct"
            | "union"
            | "unsigned"
            | "void"
    )
}

fn is_operator(word: &str) -> bool {
    matches!(
        word,
        "and" | "co_await" | "delete" | "else" | "new" | "not" | "or" | "return" | "sizeof"
    )
}
