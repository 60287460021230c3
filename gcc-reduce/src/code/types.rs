//! Which struct a member belongs to, and which names are the driver's own.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use prequel_syntax::types::{self, Declared, Definitions, Scope};
use prequel_syntax::{
    Declaration, DeclarationKind, Field, Macros, NodeKind, Tree, Type, declarations, decode,
};
use rustc_hash::FxHashMap;

use super::{CodeFile, DriverWord};
use crate::sources::Sources;

/// A folder with more headers than this is a kernel tree, whose headers are not the driver's.
const MAX_OWN_HEADERS: usize = 2000;

pub fn declared_in_headers(sources: &Sources) -> Arc<Declared> {
    let headers = || sources.c_files().filter(|file| file.ends_with(".h"));
    let is_driver = headers().count() <= MAX_OWN_HEADERS;
    let texts = headers()
        .filter(|_| is_driver)
        .filter_map(|file| sources.read(file));
    Arc::new(
        texts
            .flat_map(|text| declarations::of_file(&decode(&text)))
            .collect(),
    )
}

pub struct Types<'a> {
    /// The driver's headers, and then the kernel's.
    headers: &'a Scope<'a>,
    kernel: &'a dyn Definitions,
    scopes: RefCell<FxHashMap<&'a str, Rc<Scope<'a>>>>,
    /// Messages come in the order of the file, so one tree serves many in a row.
    latest_tree: RefCell<Option<(DriverWord<'a>, Tree)>>,
}

impl<'a> Types<'a> {
    pub fn new(headers: &'a Scope<'a>, kernel: &'a dyn Definitions) -> Self {
        Self {
            headers,
            kernel,
            scopes: RefCell::default(),
            latest_tree: RefCell::default(),
        }
    }

    /// Whether the file, or a header of the driver, declares `name` as one of these kinds.
    pub fn is_own(&self, file: &'a CodeFile, name: &str, kinds: &[DeclarationKind]) -> bool {
        let in_file = self.scope(file);
        let mut found = in_file
            .own()
            .named(name)
            .chain(self.headers.own().named(name));
        file.is_whole && found.any(|declaration| kinds.contains(&declaration.kind))
    }

    /// The struct of the member that is accessed or initialised here.
    pub fn container(&self, member: DriverWord<'a>) -> Option<String> {
        let file = member.file;
        if !file.is_whole {
            return None;
        }
        let mut latest = self.latest_tree.borrow_mut();
        latest.take_if(|(known, _)| !known.item().contains(member));
        let item = &file.items[member.item_number()];
        let (_, tree) = latest
            .get_or_insert_with(|| (member, Tree::parse(&file.text, item, Macros::builtin())));
        let parent = tree.node_at(member.word().bytes.clone()).parent()?;
        let definitions = &*self.scope(file);
        if parent.kind() != NodeKind::FieldExpression {
            return types::initialized_struct(parent, definitions);
        }
        tag_behind(
            types::type_of(parent.field(Field::Argument)?, definitions)?,
            definitions,
        )
    }

    /// The struct that has the last member of `path`, which starts in a `struct root`.
    pub fn container_along(&self, root: &str, path: &[&str]) -> Option<String> {
        let (_, outer) = path.split_last()?;
        outer.iter().try_fold(root.to_owned(), |tag, member| {
            tag_behind(self.headers.member(&tag, member)?.ty()?, self.headers)
        })
    }

    /// The one struct of the kernel that has such a member, of this type if one is given.
    pub fn only_container(&self, member: &str, spelling: Option<&str>) -> Option<String> {
        let wanted = spelling.and_then(Type::parse);
        let fits = |found: &Declaration| {
            found.kind == DeclarationKind::Member && (wanted.is_none() || found.ty() == wanted)
        };
        let found = self.kernel.lookup(member).into_iter().filter(fits);
        let mut containers = found.filter_map(|declaration| declaration.container);
        let first = containers.next()?;
        containers.all(|other| other == first).then_some(first)
    }

    fn scope(&self, file: &'a CodeFile) -> Rc<Scope<'a>> {
        let mut scopes = self.scopes.borrow_mut();
        Rc::clone(
            scopes
                .entry(&file.name)
                .or_insert_with(|| Rc::new(Scope::of_file(&file.text, self.headers))),
        )
    }
}

/// The tag of a struct, or of the struct that a pointer or an array leads to.
fn tag_behind(ty: Type, definitions: &dyn Definitions) -> Option<String> {
    let resolved = types::resolve(ty, definitions);
    let innermost = std::iter::successors(Some(&resolved), |ty| ty.target()).last()?;
    innermost.tag().map(str::to_owned)
}
