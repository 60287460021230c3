//! Walks the words of an item and collects its declarations.

use std::ops::Range;

use super::{Declaration, DeclarationKind as Kind, anonymous_tag};
use crate::declarator::{self, Declarator, MAX_NESTING, Parsed};
use crate::directive::{Define, Directive, follow_first_branch, skip_branch};
use crate::items::{Item, ItemKind};
use crate::lexer::{TokenKind, tokens_in};
use crate::lines::LineCursor;
use crate::macros::Macros;
use crate::types::Type;
use crate::words::{self, Word, group_end, inside, join, text_at};

pub(super) fn declarations(src: &[u8], item: &Item, macros: &Macros) -> Vec<Declaration> {
    let mut collector = Collector {
        src,
        macros,
        lines: LineCursor::new(src, item.range.start, item.line),
        found: Vec::new(),
        depth: 0,
    };
    if item.kind != ItemKind::Inactive {
        let words = collector.read_code(item);
        let end = words::find_outside(&words, 0..words.len(), ";");
        collector.declaration(&words[..end], None);
    }
    collector.found
}

fn is_for_programs(directive: &[u8]) -> bool {
    let letters = directive.iter().filter(|it| !b"# \t()".contains(it));
    let letters: Vec<u8> = letters.copied().collect();
    matches!(&letters[..], b"ifndef__KERNEL__" | b"if!defined__KERNEL__")
}

struct Collector<'a> {
    src: &'a [u8],
    macros: &'a Macros,
    lines: LineCursor<'a>,
    found: Vec<Declaration>,
    depth: usize,
}

impl<'a> Collector<'a> {
    fn push(&mut self, kind: Kind, name: &Word<'_>, container: Option<&str>, text: String) {
        self.found.push(Declaration {
            kind,
            name: name.string(),
            container: container.map(str::to_owned),
            text,
            line: self.lines.line(name.start),
        });
    }

    /// The item's words up to a function's body or a variable's table, collecting the directives
    /// on the way. Between braces every branch of a conditional counts.
    fn read_code(&mut self, item: &Item) -> Vec<Word<'a>> {
        let mut tokens = tokens_in(self.src, item.range.clone());
        let mut code: Vec<Word<'a>> = Vec::new();
        let mut braces = 0_usize;
        while let Some(token) = tokens.next_code() {
            if token.kind == TokenKind::DirectiveStart {
                let (directive, end) = Directive::read(self.src, &token, &mut tokens);
                let between_members = braces > 0
                    && code
                        .last()
                        .is_some_and(|last| matches!(last.text, b";" | b"," | b"{"));
                match directive {
                    Directive::Define => self.define(token.range.end..end),
                    Directive::Include => self.include(token.range.start..end),
                    Directive::Else if between_members => {}
                    // A header that programs share may keep a member from the kernel's own code.
                    Directive::If(_)
                        if between_members
                            && is_for_programs(&self.src[token.range.start..end]) =>
                    {
                        skip_branch(self.src, &mut tokens);
                    }
                    _ => follow_first_branch(self.src, directive, &mut tokens),
                }
                continue;
            }
            let word = Word::new(self.src, &token, code.last());
            match word.text {
                b"{" if item.kind == ItemKind::Function => break,
                b"{" if braces == 0 && is_only_initializer(&code) => break,
                b"{" => braces += 1,
                b"}" => braces = braces.saturating_sub(1),
                _ => {}
            }
            code.push(word);
        }
        code
    }

    fn define(&mut self, line: Range<usize>) {
        let line = words::read(self.src, line);
        if let Some(define) = Define::parse(&line) {
            let text = format!("#define {}", join(&line[..=define.parameters.len()]));
            self.push(Kind::Macro, &define.name, None, text);
        }
    }

    fn include(&mut self, line: Range<usize>) {
        if let [_, header, ..] = words::read(self.src, line).as_slice()
            && header.kind == TokenKind::HeaderName
        {
            let path = Word {
                text: &header.text[1..header.text.len() - 1],
                ..*header
            };
            self.push(
                Kind::Include,
                &path,
                None,
                format!("#include {}", header.string()),
            );
        }
    }

    fn declaration(&mut self, words: &[Word<'_>], container: Option<&str>) {
        let Some(parsed) = declarator::parse(words, 0..words.len(), self.macros, "") else {
            return;
        };
        if parsed.base.is_none() {
            if let Some(name) = parsed.declarators[0].name {
                self.macro_call(words, name, container);
            }
            return;
        }
        self.body(words, &parsed, container);
        let is_typedef = words[parsed.specifiers.clone()]
            .iter()
            .any(|word| word.is("typedef"));
        for declarator in &parsed.declarators {
            let Some(name) = declarator.name else {
                continue;
            };
            let kind = match declarator.ty {
                _ if container.is_some() => Kind::Member,
                _ if is_typedef => Kind::Typedef,
                Type::Function { .. } => Kind::Function,
                _ => Kind::Variable,
            };
            self.push(
                kind,
                &words[name],
                container,
                text_of(words, &parsed, declarator),
            );
        }
    }

    fn body(&mut self, words: &[Word<'_>], parsed: &Parsed, container: Option<&str>) {
        let Some((keyword, body)) = &parsed.body else {
            return;
        };
        let contents = &words[inside(words, body.start)];
        let is_enum = words[*keyword].is("enum");
        let tag = tag_of(words, parsed);
        if let Some(tag) = tag {
            let text = format!("{} {}", words[*keyword].string(), tag.string());
            self.push(
                if is_enum { Kind::Enum } else { Kind::Struct },
                tag,
                None,
                text,
            );
        }
        let declared = parsed.declarators[0].name.map(|name| words[name].string());
        let owner = tag
            .map(Word::string)
            .or_else(|| declared.map(|name| anonymous_tag(container, &name)));
        if is_enum {
            self.enumerators(contents, owner.as_deref());
        } else if let Some(owner) = owner.as_deref().or(container) {
            self.members(contents, owner);
        }
    }

    fn enumerators(&mut self, words: &[Word<'_>], container: Option<&str>) {
        for part in words::split(words, 0..words.len(), ",") {
            let mut at = part.start;
            while at < part.end && text_at(words, at + 1) == b"(" {
                at = group_end(words, at + 1);
            }
            if at < part.end && words[at].is_name() {
                self.push(Kind::Enumerator, &words[at], container, words[at].string());
            }
        }
    }

    fn members(&mut self, words: &[Word<'_>], container: &str) {
        if self.depth < MAX_NESTING {
            self.depth += 1;
            for member in words::split(words, 0..words.len(), ";") {
                self.declaration(&words[member], Some(container));
            }
            self.depth -= 1;
        }
    }

    fn macro_call(&mut self, words: &[Word<'_>], name: usize, container: Option<&str>) {
        if text_at(words, name + 1) != b"(" {
            return;
        }
        let (called, arguments) = (words[name].text, inside(words, name + 1));
        let call = &words[..group_end(words, name + 1)];
        if let Some(template) = self.macros.template(called) {
            let code = match (template.arguments_before_members, container) {
                (Some(skipped), Some(container)) => {
                    let Some(first) = words::split(words, arguments.clone(), ",").nth(skipped)
                    else {
                        return;
                    };
                    self.members(&words[first.start..arguments.end], container);
                    template.expand(&words[arguments.start..(first.start + 1).min(arguments.end)])
                }
                _ => template.expand(&words[arguments]),
            };
            return self.expansion(&code.unwrap_or_default(), words[name].start, container);
        }
        let Some(first) = words.get(arguments.start).filter(|first| first.is_name()) else {
            return;
        };
        if !matches!(text_at(words, arguments.start + 1), b"," | b")") {
            return;
        }
        let mentions = |part: &[u8]| memchr::memmem::find(called, part).is_some();
        // Elsewhere such a macro may as well make a tracepoint or a lock guard.
        let is_placed_as_data = container.is_some() || name > 0;
        if called.starts_with(b"EXPORT_") && mentions(b"_SYMBOL") && !mentions(b"TRACEPOINT") {
            self.push(Kind::Export, first, None, join(call));
        } else if is_placed_as_data && (mentions(b"DECLARE_") || mentions(b"DEFINE_")) {
            let kind = if container.is_some() {
                Kind::Member
            } else {
                Kind::Variable
            };
            self.push(kind, first, container, join(call));
        }
    }

    /// Collects what a template declares, on the line of the call.
    fn expansion(&mut self, code: &str, call_start: usize, container: Option<&str>) {
        if self.depth >= MAX_NESTING {
            return;
        }
        let src = code.as_bytes();
        let mut inner = Collector {
            src,
            macros: self.macros,
            lines: LineCursor::new(src, 0, self.lines.line(call_start)),
            found: Vec::new(),
            depth: MAX_NESTING,
        };
        inner.declaration(&words::read(src, 0..src.len()), container);
        self.found.append(&mut inner.found);
    }
}

/// Whether `code` ends in the `=` of an array's initialiser. Those can be megabytes long.
fn is_only_initializer(code: &[Word<'_>]) -> bool {
    matches!(code, [.., close, equals] if close.is("]") && equals.is("="))
}

fn tag_of<'w, 'a>(words: &'w [Word<'a>], parsed: &Parsed) -> Option<&'w Word<'a>> {
    let (keyword, body) = parsed.body.as_ref()?;
    let is_attribute = |at: &usize| parsed.attributes.iter().any(|range| range.contains(at));
    (keyword + 1..body.start)
        .find(|at| !is_attribute(at))
        .map(|at| &words[at])
}

fn text_of(words: &[Word<'_>], parsed: &Parsed, declarator: &Declarator) -> String {
    let own = &words[declarator.words.clone()];
    let Some((_, body)) = &parsed.body else {
        return join(words[parsed.specifiers.clone()].iter().chain(own));
    };
    let before = join(&words[parsed.specifiers.start..body.start]);
    let after = join(words[body.end..parsed.specifiers.end].iter().chain(own));
    let members = if tag_of(words, parsed).is_some() {
        " "
    } else {
        " {...} "
    };
    format!("{before}{members}{after}")
}
