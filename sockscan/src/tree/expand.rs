//! Expands the package's own macros.

use super::Token;
use crate::program::Program;
use crate::source::{File, Kind, Lexeme, Macro};

const MAX_NESTING: usize = 16;
/// How many tokens macros may add to one function. Past it, they are left as calls.
const MAX_GROWTH: usize = 200_000;

pub fn expand<'a>(program: &Program<'a>, file: &File<'a>, code: &[Lexeme]) -> Vec<Token<'a>> {
    let tokens: Vec<_> = code.iter().map(|it| token(file, it)).collect();
    let mut expander = Expander {
        program,
        file: file.number,
        active: Vec::new(),
        allowance: MAX_GROWTH,
    };
    let mut expanded = Vec::with_capacity(tokens.len() * 3 / 2);
    expander.expand(&tokens, &mut expanded, 0);
    expanded
}

fn token<'a>(file: &File<'a>, lexeme: &Lexeme) -> Token<'a> {
    Token {
        kind: lexeme.kind,
        text: file.spelling(lexeme),
        site: file.site(lexeme),
        written: file.site(lexeme),
    }
}

struct Expander<'p, 'a> {
    program: &'p Program<'a>,
    file: u32,
    active: Vec<&'a str>,
    allowance: usize,
}

impl<'a> Expander<'_, 'a> {
    fn expand(&mut self, mut input: &[Token<'a>], output: &mut Vec<Token<'a>>, depth: usize) {
        while let Some(&name) = input.split_off_first() {
            let is_member = output
                .last()
                .is_some_and(|it| matches!(it.text, "." | "->"));
            let expandable = name.kind == Kind::Name
                && !(is_member && self.is_no_member(name.text))
                && depth < MAX_NESTING
                && self.allowance > 0
                && !self.active.contains(&name.text);
            match expandable
                .then(|| self.replace(name, &mut input, depth))
                .flatten()
            {
                Some(replacement) => {
                    self.allowance = self.allowance.saturating_sub(replacement.len() + 1);
                    self.active.push(name.text);
                    self.expand(&replacement, output, depth + 1);
                    self.active.pop();
                }
                None => output.push(name),
            }
        }
    }

    /// A macro that could not stand for a member is from a header that this file does not include.
    fn is_no_member(&self, name: &str) -> bool {
        let definitions = self.program.macros_named(name, self.file);
        definitions
            .first()
            .is_some_and(|(_, it)| it.body.first().is_none_or(|it| it.kind != Kind::Name))
    }

    /// Takes the macro's arguments, if it has any, from `input`.
    fn replace(
        &mut self,
        name: Token<'a>,
        input: &mut &[Token<'a>],
        depth: usize,
    ) -> Option<Vec<Token<'a>>> {
        let definitions = self.program.macros_named(name.text, self.file);
        let &(_, first) = definitions.first()?;
        let back_ends = self.program.back_ends(&definitions);
        if first.parameters.is_none() && back_ends.len() < 2 {
            return Some(constant(name, &definitions));
        }
        let arguments = match &first.parameters {
            Some(parameters) => arguments(input, parameters.len())?,
            None => Vec::new(),
        };
        if back_ends.len() < 2 {
            return Some(self.substitute(name, definitions[0], &arguments, depth));
        }
        let each = |&it| self.substitute(name, it, &arguments, depth);
        Some(either(name, back_ends.iter().map(each).collect()))
    }

    fn substitute(
        &mut self,
        name: Token<'a>,
        (file, definition): (&File<'a>, &Macro),
        arguments: &[&[Token<'a>]],
        depth: usize,
    ) -> Vec<Token<'a>> {
        let parameters = definition.parameters.as_deref().unwrap_or_default();
        let mut replacement = Vec::new();
        let mut body = definition.body.iter().map(|it| token(file, it));
        while let Some(word) = body.next() {
            let wanted = if word.text == "__VA_ARGS__" {
                "..."
            } else {
                word.text
            };
            let parameter = parameters.iter().position(|it| file.spelling(it) == wanted);
            match parameter.map(|at| arguments.get(at).copied().unwrap_or_default()) {
                Some(argument) => self.expand(argument, &mut replacement, depth + 1),
                None if word.text == "#" => {
                    replacement.extend(body.next().map(|it| Token {
                        kind: Kind::Other,
                        ..it
                    }));
                }
                None => replacement.push(Token {
                    site: name.site,
                    ..word
                }),
            }
            if replacement.len() > MAX_GROWTH {
                break;
            }
        }
        self.paste(replacement)
    }

    /// Joins the names around `##`, where the result is a name that the program knows.
    fn paste(&self, mut tokens: Vec<Token<'a>>) -> Vec<Token<'a>> {
        while let Some(at) = tokens.iter().position(|it| it.text == "##") {
            tokens.remove(at);
            if at > 0 && at < tokens.len() && tokens[at - 1].kind == Kind::Name {
                let joined = [tokens[at - 1].text, tokens.remove(at).text].concat();
                tokens[at - 1].text = self.program.known_name(&joined).unwrap_or("__pasted");
            }
        }
        tokens
    }
}

/// The bodies that a macro has in different builds, as the arms of an `#if`.
fn either<'a>(name: Token<'a>, bodies: Vec<Vec<Token<'a>>>) -> Vec<Token<'a>> {
    let spelled = |kind, text| Token { kind, text, ..name };
    let starts_statement = |it: &Token| matches!(it.text, "{" | "do" | "if" | "while");
    let are_statements = bodies.iter().any(|body| {
        body.first().is_some_and(starts_statement) || body.iter().any(|it| it.text == ";")
    });
    let [open, close] = if are_statements {
        ["{", "}"]
    } else {
        ["(", ")"]
    };
    let [open, close] = [open, close].map(|it| spelled(Kind::Punct, it));
    let mut tokens = vec![open];
    for (number, body) in bodies.into_iter().enumerate() {
        let kind = if number == 0 {
            Kind::Fork
        } else {
            Kind::Alternative
        };
        tokens.extend([spelled(kind, "#"), open]);
        tokens.extend(body);
        tokens.push(close);
    }
    tokens.extend([spelled(Kind::Join, "#"), close]);
    tokens
}

/// The body of a macro without parameters. Where builds give it different one-word values, it
/// becomes either of them.
fn constant<'a>(name: Token<'a>, definitions: &[(&File<'a>, &Macro)]) -> Vec<Token<'a>> {
    let spelled = |kind, text| Token { kind, text, ..name };
    let mut words: Vec<_> = definitions
        .iter()
        .filter(|(_, it)| it.parameters.is_none() && it.body.len() == 1)
        .map(|(file, it)| (it.body[0].kind, file.spelling(&it.body[0])))
        .collect();
    words.dedup();
    let is_value = |(kind, text): &(Kind, &str)| {
        *kind == Kind::Number || crate::vocabulary::constant(text).is_some()
    };
    if words.len() > 1 && words.iter().all(is_value) {
        let mut either = Vec::new();
        for (kind, text) in words {
            either.push(spelled(
                Kind::Punct,
                if either.is_empty() {
                    "("
                } else {
                    super::EITHER
                },
            ));
            either.push(spelled(kind, text));
        }
        either.push(spelled(Kind::Punct, ")"));
        return either;
    }
    let (file, definition) = definitions[0];
    let body = definition.body.iter();
    body.map(|it| spelled(it.kind, file.spelling(it))).collect()
}

/// The last of `count` arguments takes the commas that are left over.
fn arguments<'t, 'a>(input: &mut &'t [Token<'a>], count: usize) -> Option<Vec<&'t [Token<'a>]>> {
    let tokens = *input;
    tokens.first().filter(|it| it.text == "(")?;
    let (mut found, mut depth, mut start) = (Vec::new(), 0, 1);
    for (at, token) in tokens.iter().enumerate() {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        if depth == 0 || (depth == 1 && token.text == "," && found.len() + 1 < count) {
            found.push(&tokens[start..at]);
            start = at + 1;
        }
        if depth == 0 {
            *input = &tokens[start..];
            return Some(found);
        }
    }
    None
}
