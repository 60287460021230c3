//! Parses expressions.

use super::parser::Parser;
use super::{EITHER, Expr, Function, Stmt, Token, precedence};
use crate::source::{Kind, integer};
use crate::vocabulary::{is_list_of_ciphers, telling_text};

impl<'a> Parser<'_, 'a> {
    pub(super) fn expression(&mut self) -> Expr<'a> {
        let depth = self.depth;
        let mut left = self.assignment();
        while self.take(",") && self.descend() {
            left = Expr::Binary(",", Box::new([left, self.assignment()]));
        }
        self.depth = depth;
        left
    }

    /// What stands before the next `)`. Of several things, the last gives the value.
    pub(super) fn until_closed(&mut self) -> Expr<'a> {
        let mut parts = self.listed(")", Self::assignment);
        let last = parts.pop().unwrap_or(Expr::Unknown);
        if parts.is_empty() {
            return last;
        }
        Expr::Binary(",", Box::new([Expr::Construct(parts), last]))
    }

    /// The arguments in the parentheses or braces at hand.
    pub(super) fn arguments(&mut self) -> Vec<Expr<'a>> {
        let close = if self.next().text == "(" { ")" } else { "}" };
        self.listed(close, Self::assignment)
    }

    fn listed<T>(&mut self, close: &str, item: fn(&mut Self) -> T) -> Vec<T> {
        let mut items = Vec::new();
        while !self.take(close) && !self.finished() && self.peek() != "}" {
            let before = self.at;
            if !self.take(",") && !self.take(";") {
                items.push(item(self));
                self.at = self.at.max(before + 1);
            }
        }
        items
    }

    pub(super) fn assignment(&mut self) -> Expr<'a> {
        let depth = self.depth;
        let mut left = self.binary(1);
        if self.take("?") && self.descend() {
            let chosen = self.expression();
            self.take(":");
            left = Expr::Choice(Box::new([left, chosen, self.assignment()]));
        } else if is_assignment(self.peek()) && self.descend() {
            self.note_change(&left);
            left = Expr::Assign(self.next().text, Box::new([left, self.assignment()]));
        }
        self.depth = depth;
        left
    }

    fn note_change(&mut self, mut target: &Expr<'a>) {
        while let Expr::Member { base, .. } | Expr::Index(base) | Expr::Unary("*", base) = target {
            target = base;
        }
        if let Expr::Binary(",", parts) = target {
            return self.note_change(&parts[1]);
        }
        if let Expr::Name(name, _) = target {
            self.changed.push(name.text);
        }
    }

    pub(super) fn binary(&mut self, weakest: u8) -> Expr<'a> {
        let depth = self.depth;
        let mut left = self.unary();
        while let Some(strength) = precedence(self.peek()).filter(|&it| it >= weakest) {
            let operator = match self.next().text {
                "and" => "&&",
                "or" => "||",
                other => other,
            };
            self.descend();
            left = Expr::Binary(operator, Box::new([left, self.binary(strength + 1)]));
        }
        self.depth = depth;
        left
    }

    fn unary(&mut self) -> Expr<'a> {
        let depth = self.depth;
        let expression = if self.descend() {
            self.prefixed()
        } else {
            Expr::Unknown
        };
        self.depth = depth;
        expression
    }

    fn prefixed(&mut self) -> Expr<'a> {
        let names_follow = self.cpp && self.ahead(1).kind == Kind::Name;
        match self.peek() {
            "!" | "-" | "+" | "~" | "*" | "&" | "++" | "--" => {
                let (operator, operand) = (self.next().text, self.unary());
                self.applied(operator, operand)
            }
            "not" if names_follow => {
                self.at += 1;
                Expr::Unary("!", Box::new(self.unary()))
            }
            "sizeof" => {
                self.at += 1;
                match self.peek() {
                    "(" => self.skip_brackets(),
                    _ => drop(self.unary()),
                }
                Expr::Unknown
            }
            "new" if names_follow => {
                self.at += 1;
                let (name, _) = self.qualified_name();
                let given = matches!(self.peek(), "(" | "{");
                Expr::New(name, if given { self.arguments() } else { Vec::new() })
            }
            "(" if let Some(type_name) = self.cast() => converted(type_name, self.unary()),
            _ => {
                let primary = self.primary();
                self.suffixed(primary)
            }
        }
    }

    fn applied(&mut self, operator: &'a str, operand: Expr<'a>) -> Expr<'a> {
        if matches!(operator, "&" | "++" | "--") {
            self.note_change(&operand);
        }
        match (operator, operand) {
            ("++" | "--", target) => Expr::Assign("+=", Box::new([target, Expr::Int(1)])),
            ("-", Expr::Int(number)) => Expr::Int(number.wrapping_neg()),
            (_, operand) => Expr::Unary(operator, Box::new(operand)),
        }
    }

    fn suffixed(&mut self, mut base: Expr<'a>) -> Expr<'a> {
        while matches!(self.peek(), "(" | "[" | "." | "->" | "++" | "--") && self.descend() {
            if self.peek() == "(" {
                base = Expr::Call(Box::new(base), self.arguments());
                continue;
            }
            base = match self.next().text {
                "[" => {
                    let index = self.listed("]", Self::assignment).pop();
                    // Elements are not told apart, but `list[count++]` changes a variable.
                    Expr::Index(Box::new(match index {
                        Some(step @ Expr::Assign(..)) => Expr::Binary(",", Box::new([step, base])),
                        _ => base,
                    }))
                }
                operator @ ("." | "->") => Expr::Member {
                    base: Box::new(base),
                    name: self.qualified_name().0,
                    arrow: operator == "->",
                },
                operator => self.applied(operator, base),
            };
        }
        base
    }

    fn primary(&mut self) -> Expr<'a> {
        let token = *self.ahead(0);
        if token.kind == Kind::Name || token.text == "::" {
            return self.named();
        }
        let ends = matches!(token.kind, Kind::Alternative | Kind::Join);
        if ends || matches!(token.text, ";" | ")" | "]" | "}" | "," | ":" | "") {
            return Expr::Unknown;
        }
        if token.text == "[" && self.cpp {
            return self.lambda();
        }
        self.at += 1;
        match (token.kind, token.text) {
            (Kind::Fork, _) => self.either_value(),
            (Kind::Number, digits) => integer(digits).map_or(Expr::Unknown, Expr::Int),
            (Kind::String, text) => self.text(text),
            (_, "'\\0'") => Expr::Int(0),
            (_, text) if let &[b'\'', letter, b'\''] = text.as_bytes() => Expr::Int(letter.into()),
            (_, "(") if self.peek() == "{" => self.statement_expression(token),
            (_, "(") => self.until_closed(),
            (_, "{") => Expr::List(self.listed("}", Self::designated)),
            _ => Expr::Unknown,
        }
    }

    /// The telling pieces of a string that is written in several are joined by `^`.
    fn text(&mut self, first: &'a str) -> Expr<'a> {
        let piece = |text: &'a str| telling_text(text.trim_matches('"'));
        let mut whole = Expr::Text(piece(first), first.trim_matches('"'));
        while matches!(self.ahead(0).kind, Kind::String | Kind::Name) {
            let next = self.next();
            if next.kind == Kind::String && is_list_of_ciphers(piece(next.text)) && self.descend() {
                whole = Expr::Binary("^", Box::new([whole, Expr::Text(piece(next.text), "_")]));
            }
        }
        whole
    }

    /// The arms of an `#if`, as either of them.
    fn either_value(&mut self) -> Expr<'a> {
        let mut value = self.unary();
        while self.ahead(0).kind == Kind::Alternative && self.descend() {
            self.at += 1;
            value = Expr::Binary(EITHER, Box::new([value, self.unary()]));
        }
        self.at += usize::from(self.ahead(0).kind == Kind::Join);
        value
    }

    /// Of `.a.b = value`, the designator is `b`.
    fn designated(&mut self) -> (Option<&'a str>, Expr<'a>) {
        let mut designator = None;
        while self.take(".") {
            designator = Some(self.next().text);
        }
        if designator.is_some() {
            self.take("=");
        }
        (designator, self.assignment())
    }

    fn qualified_name(&mut self) -> (Token<'a>, Option<&'a str>) {
        let mut qualifier = self.take("::").then_some("");
        loop {
            let name = self.next();
            let length = self.template_length(0);
            self.at += length
                .filter(|&it| matches!(self.ahead(it).text, "(" | "::" | "{"))
                .unwrap_or(0);
            if !self.take("::") {
                return (name, qualifier);
            }
            qualifier = Some(name.text);
        }
    }

    fn named(&mut self) -> Expr<'a> {
        let start = self.at;
        let (name, qualifier) = self.qualified_name();
        let read = self.tokens.get(start..self.at).unwrap_or_default();
        let argument = read
            .iter()
            .skip_while(|it| it.text != "<")
            .filter(|it| it.kind == Kind::Name)
            .last();
        match (name.text, argument.copied()) {
            ("make_unique" | "make_shared", Some(class)) => Expr::New(class, self.arguments()),
            (cast, Some(to)) if cast.ends_with("_cast") && self.take("(") => {
                converted(to.text, self.until_closed())
            }
            _ => {
                if qualifier.is_none_or(str::is_empty) {
                    self.names.push(name);
                }
                let named = Expr::Name(name, qualifier);
                if self.cpp && self.peek() == "{" {
                    return Expr::Call(Box::new(named), self.arguments());
                }
                named
            }
        }
    }

    fn lambda(&mut self) -> Expr<'a> {
        let site = self.ahead(0).site;
        self.skip_brackets();
        let parameters = self.parameters();
        while !matches!(self.peek(), "{" | ";" | "=" | "," | ")" | "") {
            self.at += 1;
        }
        let function = Function {
            parameters,
            body: self.block(),
            ..Function::default()
        };
        Expr::Lambda(site, Box::new(function))
    }

    /// GCC's `({ ...; value; })`, as a lambda that is called at once.
    fn statement_expression(&mut self, open: Token<'a>) -> Expr<'a> {
        let mut body = self.block();
        self.take(")");
        match body.pop() {
            Some(Stmt::Expr(value)) => body.push(Stmt::Return(Some(value))),
            other => body.extend(other),
        }
        let function = Box::new(Function {
            body,
            is_called_at_once: true,
            ..Function::default()
        });
        Expr::Call(Box::new(Expr::Lambda(open.site, function)), Vec::new())
    }
}

/// A cast changes nothing that the rules see, unless it is to `bool`.
fn converted<'a>(type_name: &str, operand: Expr<'a>) -> Expr<'a> {
    match type_name {
        "bool" => Expr::Unary("!", Box::new(Expr::Unary("!", Box::new(operand)))),
        _ => operand,
    }
}

fn is_assignment(word: &str) -> bool {
    matches!(
        word,
        "=" | "|=" | "&=" | "^=" | "+=" | "-=" | "*=" | "/=" | "%=" | "<<=" | ">>="
    )
}
