//! Parses statements.

use super::parser::Parser;
use super::{Expr, Jump, LoopKind, Stmt};
use crate::source::{Kind, Site};

impl<'a> Parser<'_, 'a> {
    /// Up to a `}` or the end of an `#if` arm, which is left for the caller.
    pub(super) fn statements(&mut self) -> Vec<Stmt<'a>> {
        let mut statements = Vec::new();
        while !self.finished()
            && self.peek() != "}"
            && !matches!(self.ahead(0).kind, Kind::Alternative | Kind::Join)
        {
            let before = self.at;
            statements.push(self.statement());
            self.at = self.at.max(before + 1);
        }
        statements
    }

    pub(super) fn block(&mut self) -> Vec<Stmt<'a>> {
        let mut statements = Vec::new();
        if self.take("{") {
            loop {
                statements.extend(self.statements());
                if self.finished() || self.next().text == "}" {
                    break;
                }
            }
        }
        statements
    }

    fn statement(&mut self) -> Stmt<'a> {
        let depth = self.depth;
        let statement = if self.descend() {
            self.any_statement()
        } else {
            Stmt::Jump(Jump::Break)
        };
        self.depth = depth;
        statement
    }

    fn any_statement(&mut self) -> Stmt<'a> {
        if self.peek() == "{" {
            return Stmt::Block(self.block());
        }
        let start = self.at;
        let first = self.next();
        match first.text {
            _ if first.kind == Kind::Fork => self.either(first.site),
            ";" => Stmt::Block(Vec::new()),
            "if" => self.if_statement(),
            "else" => optional(self.statement()),
            "while" => self.repeated(LoopKind::While, |parser| {
                (parser.parenthesised(), parser.statement())
            }),
            "for" => self.for_loop(),
            "do" => self.do_loop(),
            "switch" => Stmt::Switch(self.parenthesised(), self.block()),
            "case" | "default" => {
                let label = (first.text == "case").then(|| self.binary(1));
                self.take(":");
                Stmt::Case(label)
            }
            "return" | "co_return" => Stmt::Return((!self.take(";")).then(|| self.terminated())),
            "throw" if self.cpp => Stmt::Throw(self.terminated()),
            "break" | "continue" | "goto" => {
                let jump = match first.text {
                    "break" => Jump::Break,
                    "continue" => Jump::Continue,
                    _ => Jump::Goto(self.peek()),
                };
                self.terminated();
                Stmt::Jump(jump)
            }
            "try" if self.peek() == "{" => self.try_block(),
            _ if first.kind == Kind::Name && self.take(":") => Stmt::Label(first.text),
            _ => {
                self.at = start;
                self.simple_statement()
            }
        }
    }

    fn terminated(&mut self) -> Expr<'a> {
        let expression = self.expression();
        self.take(";");
        expression
    }

    fn simple_statement(&mut self) -> Stmt<'a> {
        if let Some(variables) = self.declaration(false) {
            self.take(";");
            return Stmt::Declare(variables);
        }
        let expression = self.expression();
        if self.peek() == "{" && matches!(expression, Expr::Call(..)) {
            // A loop macro from a system header.
            let body = self.repeated(LoopKind::While, |parser| {
                (Expr::Unknown, parser.statement())
            });
            return Stmt::Block(vec![Stmt::Expr(expression), body]);
        }
        self.take(";");
        Stmt::Expr(expression)
    }

    fn either(&mut self, first: Site) -> Stmt<'a> {
        let (mut arms, mut directives) = (vec![self.statements()], vec![first]);
        while self.ahead(0).kind == Kind::Alternative {
            directives.push(self.next().site);
            arms.push(self.statements());
        }
        self.at += usize::from(self.ahead(0).kind == Kind::Join);
        Stmt::Either(arms, directives)
    }

    fn parenthesised(&mut self) -> Expr<'a> {
        if self.take("(") {
            self.until_closed()
        } else {
            self.expression()
        }
    }

    fn if_statement(&mut self) -> Stmt<'a> {
        let (mut declared, mut arms, mut otherwise) = (Vec::new(), Vec::new(), None);
        loop {
            arms.push((self.condition(&mut declared), self.statement()));
            if !self.take("else") {
                break;
            }
            if !self.take("if") || !self.descend() {
                otherwise = Some(Box::new(self.statement()));
                break;
            }
        }
        let statement = Stmt::If(arms, otherwise);
        if declared.is_empty() {
            return statement;
        }
        declared.push(statement);
        Stmt::Block(declared)
    }

    /// Also C++'s `if (T x = f())` and `if (T x = f(); x > 0)`.
    fn condition(&mut self, declared: &mut Vec<Stmt<'a>>) -> Expr<'a> {
        self.take("constexpr");
        if !self.take("(") {
            return self.expression();
        }
        let start = self.at;
        let Some(variables) = self.cpp.then(|| self.declaration(true)).flatten() else {
            return self.until_closed();
        };
        let name = variables.first().map(|it| it.name);
        let token = self.tokens[start..]
            .iter()
            .find(|it| Some(it.text) == name)
            .copied();
        declared.push(Stmt::Declare(variables));
        match token {
            Some(token) if self.take(")") => Expr::Name(token, None),
            _ => self.until_closed(),
        }
    }

    fn repeated(
        &mut self,
        kind: LoopKind,
        parts: impl FnOnce(&mut Self) -> (Expr<'a>, Stmt<'a>),
    ) -> Stmt<'a> {
        let first_change = self.changed.len();
        let (condition, body) = parts(self);
        let mut changed = self.changed[first_change..].to_vec();
        changed.sort_unstable();
        changed.dedup();
        let body = Box::new(body);
        Stmt::Loop {
            kind,
            condition,
            body,
            changed,
        }
    }

    fn for_loop(&mut self) -> Stmt<'a> {
        self.take("(");
        let start = self.simple_statement();
        let kind = if self.peek() == ")" {
            LoopKind::While
        } else {
            LoopKind::For
        };
        let rounds = self.repeated(kind, |parser| {
            if parser.take(")") {
                return (Expr::Unknown, parser.statement());
            }
            let condition = if parser.take(";") {
                Expr::Int(1)
            } else {
                parser.terminated()
            };
            let step = Stmt::Expr(parser.until_closed());
            (condition, Stmt::Block(vec![parser.statement(), step]))
        });
        Stmt::Block(vec![start, rounds])
    }

    fn do_loop(&mut self) -> Stmt<'a> {
        let mut once = false;
        let rounds = self.repeated(LoopKind::Do, |parser| {
            let body = parser.statement();
            parser.take("while");
            let again = parser.parenthesised();
            parser.take(";");
            once = matches!(again, Expr::Int(0));
            let test = Stmt::If(vec![(again, Stmt::Block(Vec::new()))], None);
            (Expr::Int(1), Stmt::Block(vec![body, test]))
        });
        match rounds {
            Stmt::Loop {
                condition, body, ..
            } if once => Stmt::Loop {
                kind: LoopKind::Do,
                condition,
                body,
                changed: Vec::new(),
            },
            rounds => rounds,
        }
    }

    fn try_block(&mut self) -> Stmt<'a> {
        let mut arms = vec![self.block()];
        while self.take("catch") {
            self.skip_brackets();
            arms.push(self.block());
        }
        Stmt::Block(vec![Stmt::Either(arms, Vec::new())])
    }
}

fn optional(statement: Stmt<'_>) -> Stmt<'_> {
    Stmt::If(vec![(Expr::Unknown, statement)], None)
}
