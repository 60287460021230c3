//! Finds a file's functions, variables, typedefs and enumerators without parsing their insides.

use std::ops::Range;

use super::lexemes::{Kind, Lexeme, integer};

const NOT_FUNCTIONS: [&str; 7] = [
    "__attribute__",
    "__declspec",
    "alignas",
    "decltype",
    "noexcept",
    "requires",
    "throw",
];

/// Positions are indices into the file's code.
pub struct FunctionOutline<'a> {
    pub name: &'a str,
    pub class: Option<&'a str>,
    pub is_static: bool,
    pub start: usize,
    pub name_at: usize,
    pub parameters_at: usize,
    pub body: Range<usize>,
}

pub struct VariableOutline<'a> {
    pub name: &'a str,
    pub is_static: bool,
    pub declaration: Range<usize>,
    /// Its type, if that is a struct or an enum which is defined just before `declaration`.
    pub record: Option<&'a str>,
}

pub enum Enumerator<'a> {
    Number(i64),
    Alias(&'a str),
}

#[derive(Default)]
pub struct Outline<'a> {
    pub functions: Vec<FunctionOutline<'a>>,
    pub variables: Vec<VariableOutline<'a>>,
    /// Each typedef of a struct, with its tag.
    pub typedefs: Vec<(&'a str, &'a str)>,
    /// Each struct's tag, and where its `{` is.
    pub records: Vec<(&'a str, usize)>,
    /// The first `{` that has no `}`.
    pub unbalanced_at: Option<usize>,
    pub enumerators: Vec<(&'a str, Enumerator<'a>)>,
}

enum Scope<'a> {
    Namespace,
    Record {
        name: &'a str,
        typedef: bool,
        is_static: bool,
        open: usize,
    },
}

/// What has been seen of the present item.
#[derive(Default, Clone, Copy)]
struct Head {
    start: usize,
    /// The name and the `(` that make it a function.
    call: Option<(usize, usize)>,
    /// The last of `struct`, `enum`, `namespace` and the like.
    keyword: Option<usize>,
    assigns: bool,
    initialises_members: bool,
}

struct Reader<'a, 'c> {
    source: &'a str,
    code: &'c [Lexeme],
    outline: Outline<'a>,
    scopes: Vec<Scope<'a>>,
    head: Head,
    /// A function header whose K&R parameter declarations may be passing by.
    old_style: Option<Head>,
    /// The record whose `}` began the present item.
    closed: Option<Scope<'a>>,
    /// Set once a `{` has had no `}`, so that the search for one is not repeated.
    unbalanced: bool,
}

impl<'a> Outline<'a> {
    pub fn of(source: &'a str, code: &[Lexeme]) -> Self {
        let mut reader = Reader {
            source,
            code,
            outline: Self::default(),
            scopes: Vec::new(),
            head: Head::default(),
            old_style: None,
            closed: None,
            unbalanced: false,
        };
        let mut at = 0;
        while at < code.len() {
            at = reader.step(at) + 1;
        }
        reader.outline
    }
}

impl<'a> Reader<'a, '_> {
    fn text(&self, at: usize) -> &'a str {
        self.code.get(at).map_or("", |it| it.text(self.source))
    }

    fn is_name(&self, at: usize) -> bool {
        self.code.get(at).is_some_and(|it| it.kind == Kind::Name)
    }

    fn holds(&self, range: Range<usize>, word: &str) -> bool {
        range.into_iter().any(|at| self.text(at) == word)
    }

    fn end_item(&mut self, at: usize) -> usize {
        self.head = Head {
            start: at + 1,
            ..Head::default()
        };
        self.closed = None;
        at
    }

    /// Deals with the lexeme at `at`, and gives the last one that it used.
    fn step(&mut self, at: usize) -> usize {
        let lexeme = &self.code[at];
        match lexeme.symbol {
            b';' => {
                self.declaration(self.head.start..at);
                return self.end_item(at);
            }
            b'(' => return self.parentheses(at),
            b'{' => return self.braces(at),
            b'}' => {
                self.end_item(at);
                self.closed = self.scopes.pop();
            }
            b'=' => self.head.assigns |= self.text(at.wrapping_sub(1)) != "operator",
            b':' if matches!(
                self.text(at.wrapping_sub(1)),
                "public" | "private" | "protected"
            ) =>
            {
                return self.end_item(at);
            }
            b':' => self.head.initialises_members = self.head.call.is_some(),
            b'>' if self.text(self.head.start) == "template" && self.head.call.is_none() => {
                self.head.assigns = false;
            }
            _ if lexeme.is_marker() && !self.head.assigns => return self.end_item(at),
            _ => {
                let opens = matches!(
                    self.text(at),
                    "struct" | "union" | "class" | "enum" | "namespace"
                );
                if opens && self.text(at.wrapping_sub(1)) != "enum" {
                    self.head.keyword = Some(at);
                }
            }
        }
        at
    }

    fn parentheses(&mut self, open: usize) -> usize {
        let mut depth = 0;
        let length = self.code[open..].iter().position(|it| {
            depth += i32::from(it.symbol == b'(') - i32::from(it.symbol == b')');
            depth == 0 || (it.symbol == b';' && !self.head.assigns)
        });
        let close = length.map_or(self.code.len(), |length| open + length);
        let before = open.wrapping_sub(1);
        // In `operator()(` and `operator<<(`, the name is further back.
        let operator = (open.saturating_sub(3)..open).find(|&at| self.text(at) == "operator");
        let name = operator.or(self.is_name(before).then_some(before));
        if let Some(name) = name.filter(|&at| at >= self.head.start) {
            let text = self.text(name);
            let shouted = !text.bytes().any(|byte| byte.is_ascii_lowercase());
            let trails = self.head.call.is_some() && (shouted || self.head.initialises_members);
            if !trails && !NOT_FUNCTIONS.contains(&text) {
                self.head.call = Some((name, open));
                self.old_style = self.is_name(close + 1).then_some(self.head);
            }
        }
        if self.text(close) == ";" {
            close - 1
        } else {
            close
        }
    }

    fn braces(&mut self, open: usize) -> usize {
        let mut head = self.head;
        if head.start == open {
            head = self.old_style.take().unwrap_or(head);
        }
        let before = open.wrapping_sub(1);
        let keyword = (head.keyword).filter(|&at| head.call.is_none_or(|(name, _)| name < at));
        let member_value = head.initialises_members && self.is_name(before);
        match (keyword.map(|at| (self.text(at), at)), head.call) {
            // The declaration before this function has lost its `;`.
            (None, Some(call @ (name, _)))
                if head.assigns
                    && self.text(before) == ")"
                    && (self.is_name(name.wrapping_sub(1))
                        || self.text(name.wrapping_sub(1)) == "*")
                    && !self.holds(head.start..open, "[")
                    && !self.holds(head.start..open, "new") =>
            {
                self.function(head.start, call, open)
            }
            _ if head.assigns || member_value => self.closing_brace(open),
            (Some(("enum", at)), _) => {
                let close = self.enumerators(open);
                self.end_item(close);
                let typedef = self.holds(head.start..at, "typedef");
                let is_static = self.holds(head.start..at, "static");
                self.closed = Some(Scope::Record {
                    name: "",
                    typedef,
                    is_static,
                    open,
                });
                close
            }
            (Some(("namespace", _)), _) => self.enter(Scope::Namespace, open),
            _ if self.text(before).starts_with('"') => self.enter(Scope::Namespace, open),
            (Some((_, at)), _) => {
                let words =
                    (at + 1..open).take_while(|&at| !matches!(self.text(at), ":" | "<" | "final"));
                let name = words.last().map_or("", |at| self.text(at));
                let typedef = self.holds(head.start..at, "typedef");
                self.outline.records.push((name, open));
                let is_static = self.holds(head.start..at, "static");
                self.enter(
                    Scope::Record {
                        name,
                        typedef,
                        is_static,
                        open,
                    },
                    open,
                )
            }
            (None, Some(call)) => self.function(head.start, call, open),
            (None, None) => self.closing_brace(open),
        }
    }

    fn enter(&mut self, scope: Scope<'a>, open: usize) -> usize {
        self.scopes.push(scope);
        self.end_item(open)
    }

    /// Where `#if` has left the braces unbalanced, a `}` at the start of a line closes.
    fn closing_brace(&mut self, open: usize) -> usize {
        let mut depth = 0;
        let source = self.source.as_bytes();
        let length = self.code[open..].iter().position(|it| {
            depth += i32::from(it.symbol == b'{') - i32::from(it.symbol == b'}');
            let leads = || it.symbol == b'}' && source[it.start as usize - 1] == b'\n';
            depth == 0 || (self.unbalanced && leads())
        });
        match length {
            Some(length) => open + length,
            None if self.unbalanced => self.code.len() - 1,
            None => {
                (self.unbalanced, self.outline.unbalanced_at) = (true, Some(open));
                self.closing_brace(open)
            }
        }
    }

    fn function(
        &mut self,
        start: usize,
        (name_at, parameters_at): (usize, usize),
        open: usize,
    ) -> usize {
        let close = self.closing_brace(open);
        let destructor = self.text(name_at.wrapping_sub(1)) == "~";
        let before = name_at.wrapping_sub(1 + usize::from(destructor));
        let class = match self.scopes.last() {
            _ if self.text(before) == "::" => Some(self.qualifier(start..before)),
            Some(&Scope::Record { name, .. }) => Some(name),
            _ => None,
        };
        self.outline.functions.push(FunctionOutline {
            name: if destructor { "~" } else { self.text(name_at) },
            class,
            is_static: class.is_none() && self.holds(start..name_at, "static"),
            start,
            name_at,
            parameters_at,
            body: open..close + 1,
        });
        self.end_item(close)
    }

    /// The `A` that ends `void A` or `void A<T>`.
    fn qualifier(&self, words: Range<usize>) -> &'a str {
        let mut depth = 0;
        let name = words.rev().map(|at| self.text(at)).find(|&word| {
            depth += i32::from(word == ">") - i32::from(word == "<");
            depth == 0 && word != "<"
        });
        name.unwrap_or_default()
    }

    fn enumerators(&mut self, open: usize) -> usize {
        let close = self.closing_brace(open);
        let mut next = Some(0);
        for entry in self.code[open..close].split(|it| matches!(it.symbol, b',' | b'{')) {
            let Some(name) = entry.first() else { continue };
            if let [_, _, value @ ..] = entry {
                next = None;
                let number = |at: usize| integer(value[at].text(self.source));
                match value {
                    [minus, _] if minus.symbol == b'-' => next = number(1).map(|it| -it),
                    [_, shift, _] if shift.text(self.source) == "<<" => {
                        next = number(0)
                            .zip(number(2))
                            .and_then(|(a, b)| a.checked_shl(b.try_into().ok()?));
                    }
                    _ => {}
                }
                if let [value] = value {
                    next = integer(value.text(self.source));
                    if value.kind == Kind::Name {
                        let alias = Enumerator::Alias(value.text(self.source));
                        self.outline
                            .enumerators
                            .push((name.text(self.source), alias));
                    }
                }
            }
            let numbered = next.map(|it| (name.text(self.source), Enumerator::Number(it)));
            self.outline.enumerators.extend(numbered);
            next = next.and_then(|it| it.checked_add(1));
        }
        close
    }

    fn declaration(&mut self, item: Range<usize>) {
        let first = self.text(item.start);
        let tag = match self.closed {
            Some(Scope::Record {
                name,
                typedef: true,
                ..
            }) => Some(name),
            _ if first == "typedef" => Some(self.head.keyword.map_or("", |at| self.text(at + 1))),
            _ => None,
        };
        let mut is_static = matches!(first, "static" | "constexpr");
        let mut record = None;
        if let Some(Scope::Record {
            name,
            typedef,
            is_static: stated,
            open,
        }) = self.closed
        {
            // One with no tag goes by the name that follows it.
            record = Some(if name.is_empty() { first } else { name });
            is_static = stated;
            if name.is_empty() && !item.is_empty() && (typedef || self.scopes.is_empty()) {
                self.outline.records.push((first, open));
            }
        }
        let is_member = matches!(self.scopes.last(), Some(Scope::Record { .. })) && !is_static;
        // A member's initial value is followed as a global's is, where a call gives it.
        let makes_something = self.head.assigns && self.head.call.is_some();
        let elsewhere = first == "extern" && !self.head.assigns;
        let forward = self.head.keyword.is_some_and(|at| at + 2 == item.end);
        if (is_member && !makes_something) || elsewhere || forward || first == "using" {
            return;
        }
        for name in self.declared_names(item.clone()) {
            match tag {
                Some("") => {}
                Some(tag) => self.outline.typedefs.push((name, tag)),
                None => self.outline.variables.push(VariableOutline {
                    name,
                    is_static,
                    declaration: item.clone(),
                    record,
                }),
            }
        }
    }

    fn declared_names(&self, item: Range<usize>) -> Vec<&'a str> {
        let (mut names, mut depth, mut in_value) = (Vec::new(), 0, false);
        for at in item.start + 1..=item.end {
            let symbol = self.code[at].symbol;
            if depth == 0 && matches!(symbol, b'=' | b',' | b'[' | b';' | b'{') {
                if !in_value && self.is_name(at - 1) {
                    names.push(self.text(at - 1));
                }
                in_value = symbol != b',';
            }
            depth += i32::from(matches!(symbol, b'(' | b'{' | b'['));
            depth -= i32::from(matches!(symbol, b')' | b'}' | b']'));
        }
        names
    }
}
