//! Splits a file into its top-level items without parsing them.
//!
//! Every branch of a conditional gives items. Inside an item only the first branch counts, since
//! the branches often open the same brace twice.

use std::ops::Range;

use serde::Serialize;

use crate::directive::{Directive, follow_first_branch, skip_branch};
use crate::lexer::{self, Token, TokenKind, Tokens};
use crate::lines::LineCursor;
use crate::macros::Macros;
use crate::words::{Keyword, is_upper_case, keyword};

/// The most parameter declarations that a K&R definition may have.
const MAX_OLD_STYLE_PARAMETERS: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum ItemKind {
    /// A function with its body.
    Function,
    Declaration,
    /// A use of a macro, such as `MODULE_LICENSE("GPL");` or `static DEFINE_MUTEX(lock);`.
    MacroCall,
    Define,
    Include,
    /// A branch that no C compiler reads: `#if 0`, or assembly.
    Inactive,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    /// From the first token to the last, so without the comments around it.
    pub range: Range<usize>,
    pub kind: ItemKind,
    /// The line of its first token.
    pub line: u32,
}

/// The items of `src`, in order and never overlapping. Takes linear time and no recursion.
pub fn split(src: &[u8]) -> Vec<Item> {
    let mut splitter = Splitter {
        src,
        tokens: lexer::tokens(src),
        lines: LineCursor::new(src, 0, 1),
        items: Vec::new(),
        conditions: Vec::new(),
        unbalanced: false,
    };
    while let Some(token) = splitter.tokens.next_code() {
        match token.text(src) {
            _ if token.kind == TokenKind::DirectiveStart => splitter.directive(&token),
            // The brace closes `extern "C"` or a namespace.
            b";" | b"}" => {}
            _ => splitter.item(token),
        }
    }
    splitter.items
}

/// The item that holds the byte at `offset`.
pub fn at(items: &[Item], offset: usize) -> Option<&Item> {
    touching(items, offset..offset + 1).first()
}

/// The items that share a byte with `range`.
pub fn touching(items: &[Item], range: Range<usize>) -> &[Item] {
    let rest = &items[items.partition_point(|item| item.range.end <= range.start)..];
    &rest[..rest.partition_point(|item| item.range.start < range.end)]
}

struct Splitter<'a> {
    src: &'a [u8],
    tokens: Tokens<'a>,
    lines: LineCursor<'a>,
    items: Vec<Item>,
    /// The fixed outcomes of the conditionals that are open between items.
    conditions: Vec<Option<bool>>,
    /// A bracket was never closed, so layout now decides where groups end.
    unbalanced: bool,
}

/// What has been seen of an item, outside its brackets.
#[derive(Default)]
struct Head<'a> {
    previous: &'a [u8],
    /// Tokens other than storage classes and qualifiers; a group counts as one.
    length: usize,
    /// The first of those tokens.
    first: &'a [u8],
    starts_with_call: bool,
    has_parameters: bool,
    has_initializer: bool,
    /// A brace here would open a struct, union, enum or class.
    in_tag: bool,
}

impl<'a> Head<'a> {
    fn add(&mut self, text: &'a [u8]) {
        let keyword = keyword(text);
        match text {
            b"(" => {
                let is_attribute = self.in_tag && Macros::builtin().is_attribute(self.previous);
                self.starts_with_call |= self.length == 1 && self::keyword(self.first).is_none();
                self.has_parameters |= !is_attribute;
                self.in_tag = is_attribute;
            }
            b"=" if self.previous != b"operator" => self.has_initializer = true,
            b"*" | b"{" => self.in_tag = false,
            _ => self.in_tag |= keyword == Some(Keyword::Tag),
        }
        if !matches!(keyword, Some(Keyword::Storage | Keyword::Qualifier)) {
            if self.length == 0 {
                self.first = text;
            }
            self.length += 1;
        }
        self.previous = text;
    }

    fn brace_opens_body(&self) -> bool {
        self.has_parameters && !self.has_initializer && !self.in_tag
    }

    fn brace_opens_scope(&self) -> bool {
        self.first == b"namespace" || (self.length == 1 && self.first.starts_with(b"\"C"))
    }

    fn kind(&self) -> ItemKind {
        let is_call = self.starts_with_call && (self.length == 2 || self.has_initializer);
        let is_bare = self.length == 1 && keyword(self.first).is_none();
        if is_call || is_bare {
            ItemKind::MacroCall
        } else {
            ItemKind::Declaration
        }
    }
}

impl Splitter<'_> {
    fn push(&mut self, kind: ItemKind, range: Range<usize>) {
        let line = self.lines.line(range.start);
        self.items.push(Item { range, kind, line });
    }

    fn directive(&mut self, start: &Token) {
        let (directive, end) = Directive::read(self.src, start, &mut self.tokens);
        match directive {
            Directive::Define => self.push(ItemKind::Define, start.range.start..end),
            Directive::Include => self.push(ItemKind::Include, start.range.start..end),
            Directive::If(outcome) => {
                self.conditions.push(outcome);
                if outcome == Some(false) {
                    self.inactive(start.range.start);
                }
            }
            Directive::Else if self.conditions.last() == Some(&Some(true)) => {
                self.inactive(start.range.start);
            }
            Directive::Endif => _ = self.conditions.pop(),
            Directive::Else | Directive::Other => {}
        }
    }

    fn inactive(&mut self, start: usize) {
        let (closer, end) = skip_branch(self.src, &mut self.tokens);
        self.push(ItemKind::Inactive, start..end);
        if closer == Directive::Endif {
            self.conditions.pop();
        }
    }

    fn item(&mut self, first: Token) {
        let start = first.range.start;
        if first.text(self.src) == b"{" {
            let end = self.skip_group(b'{', b'}');
            return self.old_style_body(start..end);
        }
        let (mut head, mut token, mut end) = (Head::default(), first, start);
        loop {
            let text = token.text(self.src);
            if token.kind == TokenKind::DirectiveStart {
                self.inner_directive(&token);
            } else {
                end = match text {
                    b";" => return self.push(head.kind(), start..token.range.end),
                    b"}" => break,
                    b"{" if head.brace_opens_scope() => return,
                    b"{" if head.brace_opens_body() => {
                        let end = self.skip_group(b'{', b'}');
                        return self.push(ItemKind::Function, start..end);
                    }
                    b"{" => self.skip_group(b'{', b'}'),
                    b"(" => self.skip_group(b'(', b')'),
                    _ => token.range.end,
                };
                head.add(text);
                if self.ends_without_semicolon(&head, &token, end) {
                    return self.push(ItemKind::MacroCall, start..end);
                }
            }
            let Some(next) = self.tokens.next_code() else {
                break;
            };
            token = next;
        }
        self.push(head.kind(), start..end);
    }

    fn inner_directive(&mut self, start: &Token) {
        let (directive, _) = Directive::read(self.src, start, &mut self.tokens);
        match directive {
            Directive::If(Some(false)) => {
                let (closer, _) = skip_branch(self.src, &mut self.tokens);
                self.conditions
                    .extend((closer == Directive::Else).then_some(None));
            }
            Directive::If(_) => self.conditions.push(None),
            Directive::Else | Directive::Endif => {
                follow_first_branch(self.src, directive, &mut self.tokens);
                self.conditions.pop();
            }
            _ => {}
        }
    }

    /// Whether the item so far is a macro that stands for whole declarations.
    fn ends_without_semicolon(&self, head: &Head<'_>, last: &Token, end: usize) -> bool {
        if head.starts_with_call && head.has_initializer {
            // MACHINE_START(...) .name = value, MACHINE_END
            return head.previous.ends_with(b"_END") && self.starts_line(last.range.start);
        }
        let is_call = head.starts_with_call && head.length == 2 && head.previous == b"(";
        let is_bare = head.length == 1
            && last.kind == TokenKind::Identifier
            && is_upper_case(head.previous)
            && self.starts_line(last.range.start);
        if !(is_call || is_bare) || Macros::builtin().is_attribute(head.first) {
            return false;
        }
        let Some(next) = self.tokens.clone().next_code() else {
            return true;
        };
        let breaks = memchr::memchr_iter(b'\n', &self.src[end..next.range.start]).count();
        match next.kind {
            TokenKind::DirectiveStart => true,
            TokenKind::Identifier if is_call => breaks > 0,
            TokenKind::Identifier => breaks > 1 || (breaks == 1 && head.first.ends_with(b"_DECLS")),
            _ => false,
        }
    }

    fn starts_line(&self, offset: usize) -> bool {
        matches!(self.src[..offset], [] | [.., b'\n'] | [0xEF, 0xBB, 0xBF])
    }

    /// A body with no head: the items since the last parameter list were its K&R head.
    fn old_style_body(&mut self, body: Range<usize>) {
        let recent = self
            .items
            .iter()
            .enumerate()
            .rev()
            .take(MAX_OLD_STYLE_PARAMETERS);
        let head = recent
            .take_while(|(_, item)| {
                matches!(item.kind, ItemKind::Declaration | ItemKind::MacroCall)
            })
            .find(|(_, item)| lists_parameter_names(self.src, item));
        match head.map(|(index, _)| index) {
            Some(index) => {
                self.items.truncate(index + 1);
                self.items[index].range.end = body.end;
                self.items[index].kind = ItemKind::Function;
            }
            None => self.push(ItemKind::Function, body),
        }
    }

    /// Passes a group whose opening bracket has been read, and gives its end.
    fn skip_group(&mut self, open: u8, close: u8) -> usize {
        let (restart, open_conditions) = (self.tokens.clone(), self.conditions.len());
        let mut depth = 1_usize;
        while let Some(token) = self.tokens.next_structural([open, close]) {
            match (token.kind, self.src[token.range.start]) {
                (TokenKind::DirectiveStart, _) => self.inner_directive(&token),
                (_, b'}') if self.unbalanced && self.starts_line(token.range.start) => depth = 0,
                (_, byte) if byte == open => depth += 1,
                (_, byte) if byte == close => depth -= 1,
                _ => {}
            }
            if depth == 0 {
                return token.range.end;
            }
        }
        if self.unbalanced {
            return self.src.len();
        }
        self.conditions.truncate(open_conditions);
        (self.tokens, self.unbalanced) = (restart, true);
        self.skip_group(open, close)
    }
}

/// Whether the item has `name(a, b)` with no semicolon straight after it.
fn lists_parameter_names(src: &[u8], item: &Item) -> bool {
    let words = crate::words::read(src, item.range.clone());
    let Some(open) = words.iter().position(|word| word.is("(")) else {
        return false;
    };
    let close = words[open + 1..]
        .iter()
        .position(|word| !word.is_name() && !word.is(","));
    close.map(|length| open + 1 + length).is_some_and(|close| {
        words[close].is(")") && words.get(close + 1).is_none_or(|next| next.is_identifier())
    })
}
