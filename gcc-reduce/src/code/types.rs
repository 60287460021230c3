//! Which struct a member belongs to, and which names are the driver's own.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use prequel_syntax::types::{self, Definitions, FileDefinitions, NoDefinitions};
use prequel_syntax::{Declaration, DeclarationKind, Macros, Tree, Type, declarations, decode};
use rustc_hash::FxHashMap;

use super::{CodeFile, Site};
use crate::sources::Sources;

/// A folder with more headers than this is a kernel tree, whose headers are not the driver's.
const MAX_OWN_HEADERS: usize = 2000;

type ByName = FxHashMap<String, Vec<Declaration>>;

pub struct Types<'a> {
    sources: &'a Sources,
    kernel: &'a dyn Definitions,
    own_headers: OnceCell<ByName>,
    own_files: RefCell<FxHashMap<String, Rc<ByName>>>,
}

/// The driver's headers, and then the kernel's.
impl Definitions for Types<'_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        let mut found = self.own_headers().get(name).cloned().unwrap_or_default();
        found.extend(self.kernel.lookup(name));
        found
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        self.kernel.members(tag)
    }
}

impl<'a> Types<'a> {
    pub fn new(sources: &'a Sources, kernel: Option<&'a dyn Definitions>) -> Self {
        Self {
            sources,
            kernel: kernel.unwrap_or(&NoDefinitions),
            own_headers: OnceCell::new(),
            own_files: RefCell::default(),
        }
    }

    /// Whether the file, or a header of the driver, declares `name` as one of these kinds.
    pub fn is_own(&self, file: &CodeFile, name: &str, kinds: &[DeclarationKind]) -> bool {
        let declares = |known: &ByName| {
            let mut found = known.get(name).into_iter().flatten();
            found.any(|declaration| kinds.contains(&declaration.kind))
        };
        file.is_whole && (declares(&self.declared_in(file)) || declares(self.own_headers()))
    }

    /// The struct of the member that is accessed or initialised here.
    pub fn container(&self, member: Site<'_>) -> Option<String> {
        let file = member.file;
        if !file.is_whole {
            return None;
        }
        let tree = Tree::parse(&file.text, &file.items[member.item_number()], Macros::builtin());
        let parent = tree.node_at(member.word().bytes.clone()).parent()?;
        let definitions = FileDefinitions::new(&file.text, self);
        if parent.kind() != "field_expression" {
            return types::initialized_struct(parent, &definitions);
        }
        let object = types::type_of(parent.field("argument")?, &definitions)?;
        tag_behind(object, &definitions)
    }

    /// The struct that has the last member of `path`, which starts in a `struct root`.
    pub fn container_along(&self, root: &str, path: &[&str]) -> Option<String> {
        let (_, outer) = path.split_last()?;
        outer.iter().try_fold(root.to_owned(), |tag, member| {
            tag_behind(self.member(&tag, member)?.ty()?, self)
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

    fn own_headers(&self) -> &ByName {
        self.own_headers.get_or_init(|| {
            let headers = || self.sources.c_files().filter(|file| file.ends_with(".h"));
            let is_driver = headers().count() <= MAX_OWN_HEADERS;
            let texts = headers().filter(|_| is_driver).filter_map(|file| self.sources.read(file));
            by_name(texts.flat_map(|text| declarations::of_file(&decode(&text))))
        })
    }

    fn declared_in(&self, file: &CodeFile) -> Rc<ByName> {
        let mut files = self.own_files.borrow_mut();
        let known = files.entry(file.name.clone());
        Rc::clone(known.or_insert_with(|| Rc::new(by_name(declarations::of_file(&file.text)))))
    }
}

fn by_name(declarations: impl IntoIterator<Item = Declaration>) -> ByName {
    let mut known = ByName::default();
    for declaration in declarations {
        known.entry(declaration.name.clone()).or_default().push(declaration);
    }
    known
}

/// The tag of a struct, or of the struct that a pointer or an array leads to.
fn tag_behind(ty: Type, definitions: &dyn Definitions) -> Option<String> {
    let resolved = types::resolve(ty, definitions);
    let innermost = std::iter::successors(Some(&resolved), |ty| ty.target()).last()?;
    innermost.tag().map(str::to_owned)
}
