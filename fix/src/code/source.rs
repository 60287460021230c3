//! One file, together with the part of it that the compiler reads.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock};

use prequel_syntax::types::Declared;
use prequel_syntax::{Field, Item, ItemKind, LineIndex, Macros, Tree, items};

use super::edit::{self, Edit};
use super::tokens;

/// `live` has the length and lines of `text`, with spaces for what the preprocessor drops. Trees
/// are parsed from `live`, and their offsets serve for both.
#[derive(Clone, Debug)]
pub struct Source {
    pub path: String,
    /// Each way is tried on a copy of all files, so copies share what is known of them.
    content: Arc<Content>,
}

#[derive(Debug, Default)]
struct Content {
    text: Vec<u8>,
    live: Vec<u8>,
    items: OnceLock<Vec<Item>>,
    lines: OnceLock<LineIndex>,
    declared: OnceLock<Arc<Declared>>,
    /// Uses come in the order of the file, so one tree serves many in a row.
    latest_tree: Mutex<Option<Arc<Tree>>>,
}

impl Source {
    pub fn new(path: &str, text: Vec<u8>, live: Vec<u8>) -> Self {
        Self {
            path: path.to_owned(),
            content: Arc::new(Content {
                text,
                live,
                ..Content::default()
            }),
        }
    }

    /// A file of which every branch counts.
    pub fn whole(path: &str, text: &[u8]) -> Self {
        Self::new(path, text.to_vec(), text.to_vec())
    }

    pub fn text(&self) -> &[u8] {
        &self.content.text
    }

    pub fn live(&self) -> &[u8] {
        &self.content.live
    }

    pub fn items(&self) -> &[Item] {
        self.content
            .items
            .get_or_init(|| items::split(&self.content.live))
    }

    pub fn lines(&self) -> &LineIndex {
        self.content
            .lines
            .get_or_init(|| LineIndex::new(self.live()))
    }

    pub fn declared(&self) -> &Arc<Declared> {
        let read = || Declared::in_file(self.live(), Macros::builtin()).into();
        self.content.declared.get_or_init(read)
    }

    pub fn parse(&self, item: &Item) -> Tree {
        Tree::parse(&self.content.live, item, Macros::builtin())
    }

    /// The items that mention a name.
    pub fn items_with<'s>(&'s self, name: &'s str) -> impl Iterator<Item = &'s Item> {
        let mut last = None;
        tokens::occurrences(&self.content.live, name)
            .filter_map(|offset| items::at(self.items(), offset))
            .filter(|item| !matches!(item.kind, ItemKind::Inactive | ItemKind::Include))
            .filter(move |item| last.replace(item.range.start) != Some(item.range.start))
    }

    pub fn trees_with<'s>(&'s self, name: &'s str) -> impl Iterator<Item = Tree> {
        self.items_with(name).map(|item| self.parse(item))
    }

    pub fn tree_at(&self, offset: usize) -> Option<Arc<Tree>> {
        let item = items::at(self.items(), offset)?;
        let mut latest = self.content.latest_tree.lock().ok()?;
        latest.take_if(|tree| tree.root().range().start != item.range.start);
        Some(
            latest
                .get_or_insert_with(|| self.parse(item).into())
                .clone(),
        )
    }

    /// The names of the parameters and variables of its functions.
    pub fn local_names(&self) -> Vec<String> {
        let functions = self
            .items()
            .iter()
            .filter(|it| it.kind == ItemKind::Function);
        let declared = |tree: Tree| -> Vec<String> {
            let names = tree.root().leaves();
            names
                .filter(|it| it.field_name() == Some(Field::Declarator))
                .map(tokens::show)
                .collect()
        };
        functions
            .flat_map(|item| declared(self.parse(item)))
            .collect()
    }

    pub fn line(&self, offset: usize) -> u32 {
        self.lines().line(offset)
    }

    /// `file:line`, for messages.
    pub fn place(&self, offset: usize) -> String {
        format!("{}:{}", self.path, self.line(offset))
    }

    /// Whether the preprocessor drops something in this range.
    pub fn hides(&self, range: Range<usize>) -> bool {
        self.content.text[range.clone()] != self.content.live[range]
    }

    /// Makes the edits, whose text is live and has `\n` for a line break. False if they conflict.
    #[must_use]
    pub fn edit(&mut self, edits: &mut [Edit]) -> bool {
        if edit::line_ending(&self.content.text) != "\n" {
            for edit in edits.iter_mut() {
                let lines = edit.text.split(|&byte| byte == b'\n');
                let bare = lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line));
                edit.text = bare.collect::<Vec<_>>().join(&b"\r\n"[..]);
            }
        }
        let both =
            edit::apply(&self.content.text, edits).zip(edit::apply(&self.content.live, edits));
        both.map(|(text, live)| *self = Self::new(&self.path, text, live))
            .is_some()
    }
}
