//! Runs tree-sitter on masked code, and copies its tree with the real words as leaves.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use tree_sitter::{Language, Parser, TreeCursor};

use super::Tree;
use super::branches::{self, Branches, nesting};
use super::node::NodeData;
use crate::lexer::TokenKind;
use crate::macros::Macros;
use crate::mask::{self, Code, Fragment, Masked, Meaning};
use crate::words::Word;

/// Limits that keep time and stack bounded. An item beyond one counts as a parse error.
const MAX_ITEM_BYTES: usize = 16 << 20;
const MAX_BRACKET_DEPTH: usize = 128;
const MAX_TREE_DEPTH: usize = 1000;

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| tree_sitter_c::LANGUAGE.into());

/// The grammar's names by id. Asking tree-sitter each time would measure and check a C string.
static KINDS: LazyLock<Vec<&'static str>> = LazyLock::new(|| {
    let ids = 0..LANGUAGE.node_kind_count() as u16;
    ids.map(|id| LANGUAGE.node_kind_for_id(id).unwrap_or(ERROR))
        .collect()
});
static FIELDS: LazyLock<Vec<Option<&'static str>>> = LazyLock::new(|| {
    (0..=LANGUAGE.field_count() as u16)
        .map(|id| LANGUAGE.field_name_for_id(id))
        .collect()
});

const ERROR: &str = "ERROR";

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&LANGUAGE).expect("the grammar suits the library");
        parser
    });
}

pub(super) struct Builder<'a> {
    pub src: &'a [u8],
    pub macros: &'a Macros,
    range: Range<usize>,
    nodes: Vec<NodeData>,
    /// The nodes that are still getting children, outermost first.
    open: Vec<usize>,
    /// The directives still to be placed, last first.
    pub directives: Vec<Range<usize>>,
    pub error: Option<usize>,
    has_unread_branches: bool,
}

/// One run of the grammar, being copied.
struct Source<'s, 'a> {
    code: Code<'a>,
    masked: &'s Masked,
    piece: usize,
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
        builder.open("translation_unit", None);
        builder
    }

    pub fn finish(mut self, line: u32) -> Tree {
        let length = if self.range.len() > MAX_ITEM_BYTES {
            0
        } else {
            self.range.len()
        };
        (self.nodes[0].end, self.nodes[0].next) = (length as u32, self.nodes.len() as u32);
        Tree {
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
    pub fn words(&mut self, code: Code<'_>, fragment: Fragment, field: Option<&'static str>) {
        let first = self.nodes.len();
        match (code.words, nesting(code.words)) {
            ([], _) => {}
            (_, Some(0..=MAX_BRACKET_DEPTH)) => self.island(code, 0..code.words.len(), fragment),
            ([start, ..], Some(_)) => {
                self.fail(start.start);
                self.open(ERROR, None);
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

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn rewind(&mut self, length: usize, error: Option<usize>) {
        self.nodes.truncate(length);
        self.error = error;
    }

    pub fn fail(&mut self, offset: usize) {
        self.error.get_or_insert(offset);
    }

    fn island(&mut self, code: Code<'_>, range: Range<usize>, fragment: Fragment) {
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
    fn set_fields(&mut self, mut first: usize, field: Option<&'static str>) {
        while let Some(node) = self.nodes.get_mut(first) {
            node.field = field;
            first = node.next as usize;
        }
    }

    fn graft(&mut self, code: Code<'_>, masked: &Masked) {
        let mut source = Source {
            code,
            masked,
            piece: 0,
        };
        let Some(parsed) = PARSER.with_borrow_mut(|parser| parser.parse(&masked.text, None)) else {
            return self.fail(source.position());
        };
        let mut cursor = parsed.walk();
        self.copy_children(&mut cursor, &mut source);
        if parsed.root_node().has_error() {
            self.fail(source.position());
        }
    }

    fn copy_children(&mut self, cursor: &mut TreeCursor<'_>, source: &mut Source<'_, '_>) {
        if !cursor.goto_first_child() {
            return;
        }
        self.copy(cursor, source);
        while cursor.goto_next_sibling() {
            self.copy(cursor, source);
        }
        cursor.goto_parent();
    }

    fn copy(&mut self, cursor: &mut TreeCursor<'_>, source: &mut Source<'_, '_>) {
        let node = cursor.node();
        let kind = KINDS
            .get(usize::from(node.kind_id()))
            .copied()
            .unwrap_or(ERROR);
        let in_wrapping = node.start_byte() < source.masked.prefix;
        source.advance_to(node.start_byte());
        if kind == ERROR || node.is_missing() || self.open.len() > MAX_TREE_DEPTH {
            self.fail(source.position());
            if kind != ERROR || self.open.len() > MAX_TREE_DEPTH {
                return;
            }
        }
        if in_wrapping || self.is_scaffolding(kind) {
            return self.copy_children(cursor, source);
        }
        if !self.directives.is_empty() && self.holds_directives() {
            self.place_directives(source.position());
        }
        let field = cursor
            .field_id()
            .and_then(|id| FIELDS[usize::from(id.get())]);
        if node.child_count() == 0 || kind == "string_literal" {
            return self.copy_leaf(source, kind, node.is_named(), field);
        }
        self.open(kind, field);
        self.copy_children(cursor, source);
        self.close();
    }

    fn copy_leaf(
        &mut self,
        source: &Source<'_, '_>,
        kind: &'static str,
        is_named: bool,
        field: Option<&'static str>,
    ) {
        match &source.masked.pieces[source.piece].meaning {
            Meaning::Word { index, kind: own } => {
                self.leaf(
                    &source.code.words[*index],
                    own.unwrap_or(kind),
                    is_named,
                    field,
                );
            }
            Meaning::Island(range, fragment) => {
                let first = self.nodes.len();
                self.island(source.code, range.clone(), *fragment);
                self.set_fields(first, field);
            }
            Meaning::Marker(kind) => {
                if let [_, .., parent] = self.open[..] {
                    self.nodes[parent].kind = kind;
                }
            }
            Meaning::Filler => {}
        }
    }

    fn parent(&self) -> usize {
        self.open.last().copied().unwrap_or(0)
    }

    /// Whether a node of this kind is only there because of how its parent was masked.
    fn is_scaffolding(&self, kind: &str) -> bool {
        match kind {
            "parenthesized_expression" => self.nodes[self.parent()].kind == "iterator_statement",
            "init_declarator" => self.nodes[self.parent()].kind == "macro_declaration",
            _ => false,
        }
    }

    fn holds_directives(&self) -> bool {
        let parent = self.parent();
        match self.nodes[parent].kind {
            "translation_unit" => true,
            "compound_statement"
            | "case_statement"
            | "field_declaration_list"
            | "enumerator_list" => self.nodes.len() > parent + 1,
            _ => false,
        }
    }

    /// The end of the last word in the tree.
    pub fn reached(&self) -> usize {
        let last = self.nodes.iter().rev().find(|node| node.end > 0);
        self.range.start + last.map_or(0, |node| node.end as usize)
    }

    pub fn open(&mut self, kind: &'static str, field: Option<&'static str>) {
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
        if matches!(node.kind, "iterator_statement" | "macro_declaration") {
            let mut children = self.nodes[id..]
                .iter_mut()
                .filter(|node| node.parent == id as u32);
            if let Some(call) =
                children.find(|node| matches!(node.kind, "call_expression" | "identifier"))
            {
                call.field = Some("call");
            }
        }
    }

    /// Adds a word that the grammar has not seen.
    pub fn token(&mut self, word: &Word<'_>, field: Option<&'static str>) {
        let (kind, is_named) = match (word.kind, word.text) {
            (TokenKind::Identifier, _) => ("identifier", true),
            (TokenKind::Number, _) => ("number_literal", true),
            (TokenKind::HeaderName, [b'<', ..]) => ("system_lib_string", true),
            (TokenKind::HeaderName | TokenKind::String, _) => ("string_literal", true),
            (_, text) => (
                KINDS
                    .iter()
                    .copied()
                    .find(|kind| kind.as_bytes() == text)
                    .unwrap_or(ERROR),
                false,
            ),
        };
        self.leaf(word, kind, is_named, field);
    }

    pub fn leaf(
        &mut self,
        word: &Word<'_>,
        kind: &'static str,
        is_named: bool,
        field: Option<&'static str>,
    ) {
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

impl Source<'_, '_> {
    fn advance_to(&mut self, offset: usize) {
        let pieces = &self.masked.pieces;
        while pieces
            .get(self.piece + 1)
            .is_some_and(|next| next.offset <= offset)
        {
            self.piece += 1;
        }
    }

    /// The offset in the file of the current piece, or of the next one that is real.
    fn position(&self) -> usize {
        let real = |piece: &mask::Piece| match &piece.meaning {
            Meaning::Word { index, .. } => Some(*index),
            Meaning::Island(range, _) => Some(range.start),
            Meaning::Filler | Meaning::Marker(_) => None,
        };
        let (before, after) = self.masked.pieces.split_at(self.piece);
        let index = after.iter().chain(before.iter().rev()).find_map(real);
        self.code.words[index.unwrap_or(0)].start
    }
}
