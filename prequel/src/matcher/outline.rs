//! Rules out an item from its tokens alone. That is some fifty times cheaper than parsing it.
//!
//! Tokens that stand side by side in a pattern form a phrase, and must stand so in the code. The
//! check errs towards "yes": it lets pass between them all that the search might skip.

use prequel_syntax::{TokenKind, lexer};

use crate::language::{Body, Constraint, Element, Entry, Group, Query, Variable, VariableKind};

/// How many tokens may be skipped before the check gives up and says "yes".
const MAX_SKIPPED: usize = 64;

pub struct Outline<'a> {
    phrases: Vec<Vec<Step<'a>>>,
}

#[derive(Clone, Copy)]
enum Step<'a> {
    Token(&'a [u8]),
    Name(&'a Variable),
}

type Word<'s> = (TokenKind, &'s [u8]);

impl<'a> Outline<'a> {
    pub fn of(elements: &'a [Element], query: &'a Query) -> Self {
        let mut outline = Self {
            phrases: vec![Vec::new()],
        };
        outline.add_all(elements, query);
        outline.phrases.retain(|phrase| !phrase.is_empty());
        outline
    }

    fn add(&mut self, step: Step<'a>) {
        self.phrases
            .last_mut()
            .into_iter()
            .for_each(|phrase| phrase.push(step));
    }

    fn end_phrase(&mut self) {
        self.phrases.push(Vec::new());
    }

    fn add_all(&mut self, elements: &'a [Element], query: &'a Query) {
        for element in elements {
            match element {
                Element::Token(text, _) => self.add(Step::Token(text.as_bytes())),
                Element::Variable(id, _)
                    if query.variables[*id].kind == VariableKind::Identifier =>
                {
                    self.add(Step::Name(&query.variables[*id]));
                }
                Element::Whole(inner) => self.add_all(inner, query),
                Element::Group(group) if group.bracket != b'{' => self.add_group(group, query),
                Element::Group(_) | Element::Typed(..) | Element::Nest(_) => {
                    self.add_apart(element, query)
                }
                _ => self.end_phrase(),
            }
        }
    }

    fn add_apart(&mut self, element: &'a Element, query: &'a Query) {
        for part in element.parts() {
            self.end_phrase();
            self.add_all(part, query);
        }
        self.end_phrase();
    }

    fn add_group(&mut self, group: &'a Group, query: &'a Query) {
        let (open, close) = if group.bracket == b'(' {
            (b"(", b")")
        } else {
            (b"[", b"]")
        };
        self.add(Step::Token(open));
        match &group.body {
            Body::Sequence(inner) => self.add_all(inner, query),
            Body::List(entries) => entries.iter().for_each(|entry| match entry {
                Entry::One(inner) => self.add_all(inner, query),
                Entry::Many(..) => self.end_phrase(),
            }),
            Body::Set(_) => self.end_phrase(),
        }
        self.add(Step::Token(close));
    }

    pub fn may_be_in(&self, item: &[u8]) -> bool {
        let tokens = lexer::tokens(item).filter(|token| token.kind != TokenKind::Comment);
        let words: Vec<Word> = tokens.map(|token| (token.kind, token.text(item))).collect();
        // The tree may leave out a whole branch of a conditional.
        words
            .iter()
            .skip(1)
            .any(|(kind, _)| *kind == TokenKind::DirectiveStart)
            || self.phrases.iter().all(|phrase| holds(&words, phrase))
    }
}

impl Step<'_> {
    fn fits(self, (kind, text): Word) -> bool {
        match self {
            Self::Token(wanted) => wanted == text || kind == TokenKind::DirectiveStart,
            Self::Name(variable) => {
                kind == TokenKind::Identifier
                    && variable
                        .constraints
                        .iter()
                        .all(|constraint| match constraint {
                            Constraint::Regex { regex, wanted } => {
                                regex.is_match(&String::from_utf8_lossy(text)) == *wanted
                            }
                            _ => true,
                        })
            }
        }
    }
}

fn holds(words: &[Word], phrase: &[Step]) -> bool {
    (0..words.len()).any(|at| {
        let mut allowance = MAX_SKIPPED;
        phrase[0].fits(words[at]) && follows(&words[at + 1..], &phrase[1..], &mut allowance)
    })
}

fn follows(mut words: &[Word], steps: &[Step], allowance: &mut usize) -> bool {
    let Some((step, later)) = steps.split_first() else {
        return true;
    };
    let mut depth = 0_usize;
    let mut after_name = false;
    while let Some((&word, rest)) = words.split_first() {
        if *allowance == 0 || (step.fits(word) && follows(rest, later, allowance)) {
            return true;
        }
        // An attribute or qualifier is a name, perhaps with arguments. Lists are read loosely.
        match word {
            (_, b"(") if after_name || depth > 0 => depth += 1,
            (_, b")") if depth > 0 => depth -= 1,
            (TokenKind::Identifier, _) | (_, b",") => {}
            _ if depth > 0 => {}
            _ => return false,
        }
        (words, after_name) = (rest, word.0 == TokenKind::Identifier);
        *allowance = allowance.saturating_sub(1);
    }
    false
}
