//! Separates a file's code from its directives and comments, keeping every arm of an `#if` that
//! some build may compile.

use std::sync::LazyLock;

use memchr::memmem::Finder;
use prequel_syntax::lexer::directive_name;

use super::conditions::Build;
use super::lexemes::{Kind, Lexeme, Lexemes};

const BYTES_PER_LEXEME: usize = 4;
static SOCKSCAN: LazyLock<Finder> = LazyLock::new(|| Finder::new("sockscan"));

pub struct Macro {
    pub name: Lexeme,
    pub parameters: Option<Vec<Lexeme>>,
    pub body: Vec<Lexeme>,
}

#[derive(Default)]
pub struct Preprocessed {
    pub code: Vec<Lexeme>,
    /// Code for another OpenSSL: counted, but not followed.
    pub other_builds: Vec<Lexeme>,
    pub macros: Vec<Macro>,
    pub includes: Vec<Lexeme>,
    pub remarks: Vec<Lexeme>,
    pub cut_off_at: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Compiled,
    OtherBuild,
    Never,
}

/// An `#if` whose `#endif` is still to come.
struct Group {
    outer: State,
    /// The least state of the arms that remain.
    rest: State,
    depth: i64,
    /// Where its markers are in the code, one before each compiled arm.
    markers: Vec<usize>,
    whole_statements: bool,
    /// Whether each arm is one value, in the middle of an expression.
    single_values: bool,
    /// Whether some build takes none of the compiled arms.
    may_skip: bool,
    /// Whether an earlier arm has left brackets open, or closed outer ones.
    unbalanced: bool,
}

struct Reader<'a> {
    source: &'a str,
    build: &'a Build,
    read: Preprocessed,
    groups: Vec<Group>,
    state: State,
    depth: i64,
}

pub fn read(source: &str, build: &Build) -> Preprocessed {
    let mut reader = Reader {
        source,
        build,
        read: Preprocessed::default(),
        groups: Vec::new(),
        state: State::Compiled,
        depth: 0,
    };
    reader.read.code.reserve(source.len() / BYTES_PER_LEXEME);
    let mut directive = Vec::new();
    for lexeme in Lexemes::new(source) {
        match lexeme.kind {
            Kind::Comment => reader.comment(lexeme),
            Kind::DirectiveEnd => {
                if let Some((start, words)) = directive.split_first() {
                    reader.directive(start, words);
                }
                directive.clear();
            }
            kind if kind == Kind::DirectiveStart || !directive.is_empty() => directive.push(lexeme),
            _ => reader.code(lexeme),
        }
    }
    reader.read
}

impl Reader<'_> {
    #[inline]
    fn code(&mut self, lexeme: Lexeme) {
        match self.state {
            State::Compiled => {
                self.depth += i64::from(matches!(lexeme.symbol, b'{' | b'('));
                self.depth -= i64::from(matches!(lexeme.symbol, b'}' | b')'));
                self.read.code.push(lexeme);
            }
            State::OtherBuild => self.read.other_builds.push(lexeme),
            State::Never => {}
        }
    }

    fn comment(&mut self, comment: Lexeme) {
        let text = comment.text(self.source);
        if comment.end as usize == self.source.len()
            && text.starts_with("/*")
            && !text.ends_with("*/")
        {
            self.read.cut_off_at = Some(comment.start);
        }
        if SOCKSCAN.find(text.as_bytes()).is_some() {
            self.read.remarks.push(comment);
        }
    }

    fn directive(&mut self, start: &Lexeme, words: &[Lexeme]) {
        match directive_name(start.text(self.source).as_bytes()) {
            name @ (b"if" | b"ifdef" | b"ifndef") => {
                let last = self.read.code.last();
                self.groups.push(Group {
                    outer: self.state,
                    rest: self.state,
                    depth: self.depth,
                    markers: Vec::new(),
                    whole_statements: last
                        .is_some_and(|it| matches!(it.symbol, b'{' | b':') || ends_statement(it)),
                    single_values: last.is_some_and(|it| b"?:=(,".contains(&it.symbol)),
                    may_skip: true,
                    unbalanced: false,
                });
                self.open_arm(start, name, words);
            }
            name @ (b"elif" | b"elifdef" | b"elifndef" | b"else") => {
                self.close_arm();
                self.open_arm(start, name, words);
            }
            b"endif" => {
                self.close_arm();
                self.close_group(start);
            }
            b"define" if self.state == State::Compiled => self.read.macros.extend(define(words)),
            b"define" if self.state == State::OtherBuild => {
                self.read.other_builds.extend(words.iter().skip(1));
            }
            b"include" if self.state != State::Never => self.read.includes.extend(words.first()),
            _ => {}
        }
    }

    fn open_arm(&mut self, start: &Lexeme, name: &[u8], condition: &[Lexeme]) {
        let [always, here] = match name {
            b"else" => [Some(true); 2],
            _ => self.build.decide(self.source, name, condition),
        };
        let Some(group) = self.groups.last_mut() else {
            return;
        };
        let excluded = |when| match (always == Some(when), here == Some(when)) {
            (true, _) => State::Never,
            (_, true) => State::OtherBuild,
            _ => State::Compiled,
        };
        self.state = group.rest.max(excluded(false));
        group.rest = group.rest.max(excluded(true));
        if self.state == State::Compiled {
            group.may_skip = here.is_none();
            let first = group.markers.is_empty();
            group.markers.push(self.read.code.len());
            let kind = if first { Kind::Fork } else { Kind::Alternative };
            self.read.code.push(marker(start, kind));
        }
    }

    fn close_arm(&mut self) {
        let Some(group) = self.groups.last_mut() else {
            return;
        };
        let (State::Compiled, Some(&start)) = (self.state, group.markers.last()) else {
            return;
        };
        let arm = &self.read.code[start + 1..];
        let balanced = self.depth == group.depth;
        let first = arm.first().map_or("", |it| it.text(self.source));
        group.whole_statements &= balanced
            && arm.last().is_none_or(ends_statement)
            && !matches!(first, "else" | "case" | "default" | "}");
        group.single_values &= match arm {
            [word] => matches!(word.kind, Kind::Name | Kind::Number),
            [_, open, close] => open.symbol == b'(' && close.symbol == b')',
            _ => false,
        };
        if group.unbalanced {
            self.drop_unmatched_brackets(start);
        } else {
            group.unbalanced = !balanced;
        }
    }

    /// Of `#if A / if (a) { / #else / if (b) { / #endif`, only the first `{` can stay.
    fn drop_unmatched_brackets(&mut self, from: usize) {
        let (mut open, mut unmatched) = (Vec::new(), Vec::new());
        for (at, lexeme) in self.read.code.iter().enumerate().skip(from) {
            match lexeme.symbol {
                b'{' | b'(' => open.push(at),
                b'}' | b')' if open.pop().is_none() => unmatched.push(at),
                _ => {}
            }
        }
        self.depth += unmatched.len() as i64 - open.len() as i64;
        for at in unmatched.into_iter().chain(open).rev() {
            self.read.code.remove(at);
        }
    }

    fn close_group(&mut self, end: &Lexeme) {
        let Some(group) = self.groups.pop() else {
            return;
        };
        self.state = group.outer;
        let chooses = group.markers.len() + usize::from(group.may_skip) > 1;
        if chooses && (group.whole_statements || (group.single_values && !group.may_skip)) {
            let skip = group.may_skip.then_some(Kind::Alternative);
            let kinds = skip.into_iter().chain([Kind::Join]);
            self.read.code.extend(kinds.map(|kind| marker(end, kind)));
        } else {
            for &at in group.markers.iter().rev() {
                self.read.code.remove(at);
            }
        }
    }
}

fn ends_statement(lexeme: &Lexeme) -> bool {
    matches!(lexeme.symbol, b';' | b'}') || lexeme.is_marker()
}

fn marker(directive: &Lexeme, kind: Kind) -> Lexeme {
    let mut marker = *directive;
    marker.kind = kind;
    marker
}

fn define(words: &[Lexeme]) -> Option<Macro> {
    let (&name, mut body) = words.split_first()?;
    let mut parameters = None;
    if (body.first()).is_some_and(|next| next.symbol == b'(' && next.start == name.end) {
        let close = body.iter().position(|it| it.symbol == b')')?;
        let listed = body[1..close].split(|it| it.symbol == b',');
        parameters = Some(listed.filter_map(|it| it.first().copied()).collect());
        body = &body[close + 1..];
    }
    Some(Macro {
        name,
        parameters,
        body: body.to_vec(),
    })
}
