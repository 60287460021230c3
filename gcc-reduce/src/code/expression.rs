//! The calls, assignments and operands that a message can point into.

use super::{DriverWord, Span};

const ASSIGNMENTS: [&str; 11] = [
    "=", "|=", "&=", "+=", "-=", "*=", "/=", "%=", "^=", "<<=", ">>=",
];
const STORAGE: [&str; 3] = ["static", "extern", "const"];

/// The name that gives an expression its type.
#[derive(Clone, Copy)]
pub enum Operand<'a> {
    Call(DriverWord<'a>),
    Member(DriverWord<'a>),
    Name(DriverWord<'a>),
}

#[derive(Clone, Copy)]
pub struct Call<'a> {
    pub callee: DriverWord<'a>,
    open: DriverWord<'a>,
}

#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub target: Option<Operand<'a>>,
    pub value: Option<Span<'a>>,
}

impl<'a> Operand<'a> {
    /// The operand that ends with this word.
    pub fn ending_at(mut last: DriverWord<'a>) -> Option<Self> {
        loop {
            let before_group = last.group_start().previous();
            last = match last.text() {
                "]" => before_group?,
                ")" => match before_group.filter(|callee| callee.is_name()) {
                    Some(callee) => return Some(Self::Call(callee)),
                    None => last.previous()?,
                },
                "++" | "--" => last.previous()?,
                _ if last.is_member() => return Some(Self::Member(last)),
                _ => return last.is_name().then_some(Self::Name(last)),
            };
        }
    }

    /// The operand that starts with this word: `a->b.c` or `f(x)`, after any unary operator.
    pub fn starting_at(first: DriverWord<'a>) -> Option<Self> {
        let mut words = first.to(first.statement().last).words();
        let start = words.find(|word| !word.is_any(&["(", "!", "*", "&", "-", "~", "return"]))?;
        let postfix =
            |word: &DriverWord<'_>| word.is_member() || word.is_any(&[".", "->", "(", "["]);
        let last = start
            .rightwards()
            .take_while(postfix)
            .last()
            .unwrap_or(start);
        Self::ending_at(last.group_end())
    }

    pub fn site(self) -> DriverWord<'a> {
        let (Self::Call(site) | Self::Member(site) | Self::Name(site)) = self;
        site
    }
}

impl<'a> Call<'a> {
    pub fn of(callee: DriverWord<'a>) -> Option<Self> {
        // `(*ops->read)(x)` calls `read` too.
        let is_bracketed =
            |next: &DriverWord<'_>| next.is(")") && next.group_start().precedes(&["*"]);
        let end = callee.next().filter(is_bracketed).unwrap_or(callee);
        let open = end.next().filter(|open| open.is("(") && callee.is_name())?;
        Some(Self { callee, open })
    }

    /// The calls among whose arguments the word stands, from the innermost.
    pub fn around(site: DriverWord<'a>) -> impl Iterator<Item = Self> {
        let closed = site.is(")").then(|| site.group_start());
        let brackets = closed.into_iter().chain(site.enclosers());
        brackets.filter_map(|open| Self::of(open.previous()?).filter(|call| call.open == open))
    }

    /// The call that opens the word's statement, as in `static DEFINE_MUTEX(lock);`.
    pub fn opening_statement(site: DriverWord<'a>) -> Option<Self> {
        let mut words = site.statement().words();
        Self::of(words.find(|word| !word.is_any(&STORAGE))?)
    }

    /// The closing bracket, unless an excerpt ends before the call does.
    pub fn close(self) -> Option<DriverWord<'a>> {
        self.open.partner()
    }

    pub fn arguments(self) -> Vec<Span<'a>> {
        let Some(first) = self.open.next().filter(|first| !first.is(")")) else {
            return Vec::new();
        };
        let words: Vec<_> = [first].into_iter().chain(first.rightwards()).collect();
        let arguments = words.split(|word| word.is(","));
        let spans =
            arguments.filter_map(|words| Some(words.first()?.to(words.last()?.group_end())));
        spans.collect()
    }
}

impl<'a> Assignment<'a> {
    /// The assignment or initialisation that the word takes part in.
    pub fn around(site: DriverWord<'a>) -> Option<Self> {
        let clause = site.clause();
        let levels = [site].into_iter().chain(site.enclosers());
        let mut levels = levels.take_while(|level| clause.contains(*level));
        let operator = levels.find_map(|level| {
            let operands = level.group_start().between(|word| word.is(","));
            let inside = |word: &DriverWord<'_>| operands.contains(*word);
            let before = [level]
                .into_iter()
                .chain(level.leftwards().take_while(inside));
            let mut nearest_first = before.chain(level.rightwards().take_while(inside));
            nearest_first.find(|word| word.is_any(&ASSIGNMENTS))
        })?;
        let end = operator.between(|word| word.is(",")).last;
        Some(Self {
            target: operator.previous().and_then(Operand::ending_at),
            value: operator
                .next()
                .filter(|_| end != operator)
                .map(|first| first.to(end)),
        })
    }

    pub fn value_operand(self) -> Option<Operand<'a>> {
        Operand::ending_at(self.value?.last)
    }
}

impl DriverWord<'_> {
    /// Whether this is `b` in `{ .a.b = 1 }`.
    pub fn is_designator(self) -> bool {
        let in_path = |word: &Self| word.is_any(&[".", "["]) || word.is_member();
        let start = self.leftwards().take_while(in_path).last();
        let stands_alone =
            |start: Self| start.previous().is_none_or(|word| word.is_any(&["{", ","]));
        self.follows(&["."]) && start.is_some_and(stands_alone)
    }

    /// Whether this is the name in the header of a function that is being declared or defined.
    pub fn names_function(self) -> bool {
        let statement = self.statement();
        let is_initialised = statement.first.to(self).words().any(|word| word.is("="));
        self.is_top_level()
            && self.precedes(&["("])
            && !is_initialised
            && Call::opening_statement(self).is_none()
    }

    /// Whether the name is declared in the function that uses it here.
    pub fn is_local(self) -> bool {
        let declares = |word: Self| {
            let typed =
                |before: Self| before.is_identifier() && !before.is_any(&["return", "else"]);
            word.is(self.text())
                && word
                    .previous()
                    .is_some_and(|before| before.is("*") || typed(before))
        };
        self.item().first.to(self).words().any(declares)
    }
}
