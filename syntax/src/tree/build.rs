//! Puts a tree together, node by node in preorder.

use std::ops::Range;

use super::Tree;
use super::branches::{self, Branches, nesting};
use super::node::NodeData;
use crate::lexer::TokenKind;
use crate::macros::Macros;
use crate::mask::{self, Code, Fragment};
use crate::tree::{Field, NodeKind};
use crate::words::Word;

/// Limits that keep time and stack bounded. An item beyond one counts as a parse error.
const MAX_ITEM_BYTES: usize = 16 << 20;
const MAX_BRACKET_DEPTH: usize = 128;

pub(super) struct Builder<'a> {
    pub src: &'a [u8],
    pub macros: &'a Macros,
    range: Range<usize>,
    pub nodes: Vec<NodeData>,
    /// The nodes that are still getting children, outermost first.
    pub open: Vec<usize>,
    /// The directives still to be placed, last first.
    pub directives: Vec<Range<usize>>,
    pub error: Option<usize>,
    has_unread_branches: bool,
}

impl<'a> Builder<'a> {
    pub fn new(src: &'a [u8], range: Range<usize>, macros: &'a Macros) -> Self {
        let mut builder = Self {
            src,
            macros,
            range,
            nodes: Vec::new(),
            open: Vec::new(),
            directives: Vec::new(),
            error: None,
            has_unread_branches: false,
        };
        builder.open(NodeKind::TranslationUnit, None);
        builder
    }

    pub fn finish(mut self, line: u32) -> Tree {
        let length = if self.range.len() > MAX_ITEM_BYTES {
            0
        } else {
            self.range.len()
        };
        (self.nodes[0].end, self.nodes[0].next) = (length as u32, self.nodes.len() as u32);
        let is_declaration = |id: &u32| self.nodes[*id as usize].kind == NodeKind::Declaration;
        Tree {
            declarations: (0..self.nodes.len() as u32)
                .filter(is_declaration)
                .collect(),
            nodes: self.nodes,
            text: self.src[self.range.start..][..length].into(),
            offset: self.range.start,
            line,
            error: self.error,
            has_unread_branches: self.has_unread_branches,
        }
    }

    /// Parses the builder's whole range.
    pub fn code(&mut self, fragment: Fragment, branches: Branches) {
        if self.range.len() > MAX_ITEM_BYTES {
            return self.fail(self.range.start);
        }
        let reading = branches::read(self.src, self.range.clone(), branches);
        self.directives = reading.directives.into_iter().rev().collect();
        self.has_unread_branches = reading.dropped_branches;
        let code = Code {
            src: self.src,
            words: &reading.words,
            macros: self.macros,
            in_define: false,
        };
        self.words(code, fragment, None);
        self.place_directives(usize::MAX);
        if self.error.is_some() && reading.joined_branches {
            self.rewind(1, None);
            self.code(fragment, Branches::First);
        }
    }

    /// Parses all of `code`, whatever the state of its brackets.
    pub fn words(&mut self, code: Code<'_>, fragment: Fragment, field: Option<Field>) {
        let first = self.nodes.len();
        match (code.words, nesting(code.words)) {
            ([], _) => {}
            (_, Some(0..=MAX_BRACKET_DEPTH)) => self.island(code, 0..code.words.len(), fragment),
            ([start, ..], Some(_)) => {
                self.fail(start.start);
                self.open(NodeKind::Error, None);
                code.words.iter().for_each(|word| self.token(word, None));
                self.close();
            }
            ([start, ..], None) => {
                self.graft(code, &mask::verbatim(code, fragment));
                self.fail(start.start);
            }
        }
        self.set_fields(first, field);
    }

    pub fn rewind(&mut self, length: usize, error: Option<usize>) {
        self.nodes.truncate(length);
        self.error = error;
    }

    pub fn fail(&mut self, offset: usize) {
        self.error.get_or_insert(offset);
    }

    pub fn island(&mut self, code: Code<'_>, range: Range<usize>, fragment: Fragment) {
        match &code.words[range.clone()] {
            // Most macros are one number.
            [only]
                if fragment == Fragment::Expression
                    && (only.is_name() || only.kind == TokenKind::Number) =>
            {
                self.token(only, None);
            }
            _ => self.graft(code, &mask::mask(code, range, fragment)),
        }
    }

    /// Gives a field to the siblings from the node `first` on.
    pub fn set_fields(&mut self, mut first: usize, field: Option<Field>) {
        while let Some(node) = self.nodes.get_mut(first) {
            node.field = field;
            first = node.next as usize;
        }
    }

    pub fn parent(&self) -> usize {
        self.open.last().copied().unwrap_or(0)
    }

    /// The end of the last word in the tree.
    pub fn reached(&self) -> usize {
        let last = self.nodes.iter().rev().find(|node| node.end > 0);
        self.range.start + last.map_or(0, |node| node.end as usize)
    }

    pub fn open(&mut self, kind: NodeKind, field: Option<Field>) {
        let (id, parent) = (self.nodes.len(), self.parent() as u32);
        self.nodes.push(NodeData {
            kind,
            field,
            is_named: true,
            start: 0,
            end: 0,
            parent,
            next: 0,
        });
        self.open.push(id);
    }

    /// A node spans its words. One that got none is dropped.
    pub fn close(&mut self) {
        let Some(id) = self.open.pop() else { return };
        let (start, end) = match &self.nodes[id + 1..] {
            [] => return self.nodes.truncate(id),
            under @ [first, ..] => (first.start, under[under.len() - 1].end),
        };
        let next = self.nodes.len() as u32;
        let node = &mut self.nodes[id];
        (node.start, node.end, node.next) = (start, end, next);
        if matches!(
            node.kind,
            NodeKind::IteratorStatement | NodeKind::MacroDeclaration
        ) {
            let mut children = self.nodes[id..]
                .iter_mut()
                .filter(|node| node.parent == id as u32);
            if let Some(call) = children
                .find(|node| matches!(node.kind, NodeKind::CallExpression | NodeKind::Identifier))
            {
                call.field = Some(Field::Call);
            }
        }
    }

    /// Adds a word that the grammar has not seen.
    pub fn token(&mut self, word: &Word<'_>, field: Option<Field>) {
        let (kind, is_named) = match (word.kind, word.text) {
            (TokenKind::Identifier, _) => (NodeKind::Identifier, true),
            (TokenKind::Number, _) => (NodeKind::NumberLiteral, true),
            (TokenKind::HeaderName, [b'<', ..]) => (NodeKind::SystemLibString, true),
            (TokenKind::HeaderName | TokenKind::String, _) => (NodeKind::StringLiteral, true),
            _ => (NodeKind::Token, false),
        };
        self.leaf(word, kind, is_named, field);
    }

    pub fn leaf(&mut self, word: &Word<'_>, kind: NodeKind, is_named: bool, field: Option<Field>) {
        let (start, end) = (
            (word.start - self.range.start) as u32,
            (word.end() - self.range.start) as u32,
        );
        let (parent, next) = (self.parent() as u32, self.nodes.len() as u32 + 1);
        self.nodes.push(NodeData {
            kind,
            field,
            is_named,
            start,
            end,
            parent,
            next,
        });
    }
}
