//! The parser's state and entry points.

use super::{Expr, Function, Stmt, Token};
use crate::source::{Kind, Site};

/// How deeply statements and expressions may nest.
pub const MAX_DEPTH: usize = 1000;

const END: Token<'static> = Token {
    kind: Kind::Other,
    text: "",
    site: Site { file: 0, offset: 0 },
    written: Site { file: 0, offset: 0 },
};

pub(super) struct Parser<'t, 'a> {
    pub tokens: &'t [Token<'a>],
    pub at: usize,
    pub cpp: bool,
    pub depth: usize,
    pub too_deep: bool,
    pub names: Vec<Token<'a>>,
    /// The variables assigned, or whose address was taken, so far.
    pub changed: Vec<&'a str>,
}

/// `header` runs from the `(` of the parameters to the body. None if it nests too deeply.
pub fn parse_function<'a>(
    header: &[Token<'a>],
    body: &[Token<'a>],
    cpp: bool,
) -> Option<Function<'a>> {
    let mut head = Parser::new(header, cpp);
    let parameters = head.parameters();
    let mut statements = head.member_initialisers();
    let mut parser = Parser::new(body, cpp);
    parser.names = head.names;
    statements.extend(parser.everything());
    (!head.too_deep && !parser.too_deep).then_some(Function {
        parameters,
        body: statements,
        returns_bool: false,
        is_called_at_once: false,
        names: parser.names,
    })
}

impl<'t, 'a> Parser<'t, 'a> {
    fn new(tokens: &'t [Token<'a>], cpp: bool) -> Self {
        Self {
            tokens,
            at: 0,
            cpp,
            depth: 0,
            too_deep: false,
            names: Vec::new(),
            changed: Vec::new(),
        }
    }

    fn everything(&mut self) -> Vec<Stmt<'a>> {
        let mut statements = Vec::new();
        while !self.finished() {
            statements.extend(self.statements());
            self.at += 1;
        }
        statements
    }

    /// The `: a(1), b{2}` of a constructor, as assignments and calls of base constructors.
    fn member_initialisers(&mut self) -> Vec<Stmt<'a>> {
        let mut statements = Vec::new();
        while !self.finished() && self.next().text != ":" {}
        while !self.finished() {
            let name = self.next();
            if name.kind != Kind::Name || !matches!(self.peek(), "(" | "{") {
                continue;
            }
            let (target, arguments) = (Expr::Name(name, None), self.arguments());
            statements.push(Stmt::Expr(if name.text.starts_with(char::is_uppercase) {
                Expr::Call(Box::new(target), arguments)
            } else {
                let base = Box::new(Expr::Name(
                    Token {
                        text: "this",
                        ..name
                    },
                    None,
                ));
                let member = Expr::Member {
                    base,
                    name,
                    arrow: true,
                };
                Expr::Assign("=", Box::new([member, Expr::Construct(arguments)]))
            }));
        }
        statements
    }

    pub fn finished(&self) -> bool {
        self.at >= self.tokens.len()
    }

    pub fn ahead(&self, distance: usize) -> &Token<'a> {
        self.tokens.get(self.at + distance).unwrap_or(&END)
    }

    pub fn peek(&self) -> &'a str {
        self.ahead(0).text
    }

    pub fn next(&mut self) -> Token<'a> {
        let token = *self.ahead(0);
        self.at += 1;
        token
    }

    #[inline(always)]
    pub fn take(&mut self, wanted: &str) -> bool {
        let found = self.peek() == wanted;
        self.at += usize::from(found);
        found
    }

    /// Passes the bracket at hand and all up to its partner.
    pub fn skip_brackets(&mut self) {
        let mut depth = 0;
        while !self.finished() {
            match self.next().text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
            if depth <= 0 {
                return;
            }
        }
    }

    /// Goes one level down. At the limit, it ends the parse.
    pub fn descend(&mut self) -> bool {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            (self.too_deep, self.at) = (true, self.tokens.len());
        }
        !self.too_deep
    }
}
