//! Runs tree-sitter on masked code, and copies its tree with the real words as leaves.

use std::cell::RefCell;
use std::sync::LazyLock;

use crate::tree::{Field, NodeKind};
use tree_sitter::{Language, Parser, TreeCursor};

use super::build::Builder;
use crate::mask::{self, Code, Masked, Meaning};

/// Whoever walks a tree may recurse. What lies deeper counts as a parse error.
const MAX_TREE_DEPTH: usize = 1000;

static LANGUAGE: LazyLock<Language> = LazyLock::new(|| tree_sitter_c::LANGUAGE.into());

/// The grammar's kinds and fields by their ids.
static KINDS: LazyLock<Vec<NodeKind>> = LazyLock::new(|| {
    let kind = |id| match LANGUAGE.node_kind_for_id(id) {
        Some(name) if LANGUAGE.node_kind_is_named(id) => NodeKind::named(name),
        _ => NodeKind::Token,
    };
    (0..LANGUAGE.node_kind_count() as u16).map(kind).collect()
});
static FIELDS: LazyLock<Vec<Option<Field>>> = LazyLock::new(|| {
    (0..=LANGUAGE.field_count() as u16)
        .map(|id| LANGUAGE.field_name_for_id(id).map(Field::named))
        .collect()
});

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new({
        let mut parser = Parser::new();
        parser.set_language(&LANGUAGE).expect("the grammar suits the library");
        parser
    });
}

/// One run of the grammar, being copied.
struct Source<'s, 'a> {
    code: Code<'a>,
    masked: &'s Masked,
    piece: usize,
    copied: Option<usize>,
}

impl Builder<'_> {
    pub fn graft(&mut self, code: Code<'_>, masked: &Masked) {
        let mut source = Source {
            code,
            masked,
            piece: 0,
            copied: None,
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
            .unwrap_or(NodeKind::Error);
        let in_wrapping = node.start_byte() < source.masked.prefix;
        source.advance_to(node.start_byte());
        if kind == NodeKind::Error || node.is_missing() || self.open.len() > MAX_TREE_DEPTH {
            self.fail(source.position());
            if kind != NodeKind::Error || self.open.len() > MAX_TREE_DEPTH {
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
        if node.child_count() == 0 || kind == NodeKind::StringLiteral {
            return self.copy_leaf(source, kind, node.is_named(), field);
        }
        self.open(kind, field);
        self.copy_children(cursor, source);
        self.close();
    }

    fn copy_leaf(
        &mut self,
        source: &mut Source<'_, '_>,
        kind: NodeKind,
        is_named: bool,
        field: Option<Field>,
    ) {
        // While it recovers from an error, the grammar may cut one piece into several leaves.
        if source.copied.replace(source.piece) == Some(source.piece) {
            return;
        }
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
                    self.nodes[parent].kind = *kind;
                }
            }
            Meaning::Filler => {}
        }
    }

    /// Whether a node of this kind is only there because of how its parent was masked.
    fn is_scaffolding(&self, kind: NodeKind) -> bool {
        match kind {
            NodeKind::ParenthesizedExpression => {
                self.nodes[self.parent()].kind == NodeKind::IteratorStatement
            }
            NodeKind::InitDeclarator => {
                self.nodes[self.parent()].kind == NodeKind::MacroDeclaration
            }
            _ => false,
        }
    }

    fn holds_directives(&self) -> bool {
        let parent = self.parent();
        match self.nodes[parent].kind {
            NodeKind::TranslationUnit => true,
            NodeKind::CompoundStatement
            | NodeKind::CaseStatement
            | NodeKind::FieldDeclarationList
            | NodeKind::EnumeratorList => self.nodes.len() > parent + 1,
            _ => false,
        }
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
