//! What each name means in one unit: only the declarations that its compiler reads count.

use std::cell::RefCell;
use std::rc::Rc;

use prequel_kernel::Found;
use prequel_syntax::condition::Environment;
use prequel_syntax::types::Definitions;
use prequel_syntax::{Declaration, DeclarationKind};
use rustc_hash::FxHashMap;

use super::own_macros::InForce;
use super::{Expanded, Reading, generated};

type Remembered<T> = RefCell<FxHashMap<String, Rc<T>>>;

/// The declarations of a name, or the members of a struct.
#[derive(Default)]
pub struct Resolution {
    pub own: Vec<Declaration>,
    /// Those in the lines of kernel headers that the unit may read.
    pub kernel: Vec<Found>,
    /// Those in headers that the unit does not include.
    pub unreached: Vec<Found>,
}

impl Resolution {
    pub fn visible(&self) -> impl Iterator<Item = &Declaration> {
        (self.own.iter()).chain(self.kernel.iter().map(|found| &found.declaration))
    }
}

pub struct Scope<'a> {
    pub reading: &'a Reading<'a>,
    pub unit: &'a str,
    files: Vec<&'a Expanded>,
    names: Remembered<Resolution>,
    structs: Remembered<Resolution>,
    generated: Remembered<Vec<Found>>,
}

impl<'a> Scope<'a> {
    /// The scope by which one of the driver's files is judged.
    pub fn of(reading: &'a Reading<'a>, path: &str) -> Option<Self> {
        let unit = &reading.files.get(path)?.unit;
        let read = reading
            .files
            .iter()
            .filter(|(_, file)| file.units.binary_search(unit).is_ok());
        Some(Self {
            reading,
            unit,
            files: read
                .filter_map(|(path, _)| reading.expanded(path))
                .collect(),
            names: RefCell::default(),
            structs: RefCell::default(),
            generated: RefCell::default(),
        })
    }

    pub fn name(&self, name: &str) -> Rc<Resolution> {
        self.resolve(&self.names, name, false)
    }

    pub fn members_of(&self, tag: &str) -> Rc<Resolution> {
        self.resolve(&self.structs, tag, true)
    }

    /// The member, also if a macro inside the struct makes it. It is listed once for each
    /// undecided branch that has it.
    pub fn members_called(&self, tag: &str, name: &str) -> Vec<Declaration> {
        let is_wanted = |it: &&Declaration| it.name == name && it.is_member_of(tag);
        let members = self.members_of(tag);
        let mut found: Vec<_> = members.visible().filter(is_wanted).cloned().collect();
        if found.is_empty() && members.own.is_empty() {
            let made = self.generated(tag);
            found.extend(
                made.iter()
                    .map(|it| &it.declaration)
                    .filter(is_wanted)
                    .cloned(),
            );
        }
        found
    }

    /// `key` may be the `outer.member` that stands for a struct with no tag.
    fn generated(&self, key: &str) -> Rc<Vec<Found>> {
        let name = key.split('.').next().unwrap_or(key);
        let make = || Rc::new(generated::declarations(self.reading, self.unit, name));
        Rc::clone(
            self.generated
                .borrow_mut()
                .entry(name.to_owned())
                .or_insert_with(make),
        )
    }

    pub fn may_be_macro(&self, name: &str) -> bool {
        let Reading {
            view,
            own_macros: own,
            ..
        } = self.reading;
        let meaning = |at_end| InForce { at_end, own }.meaning(name).is_defined();
        view.macros(self.unit)
            .is_some_and(|at_end| meaning(at_end) != Some(false))
    }

    /// Whether the name can stand in code as a value, a type or a macro.
    pub fn knows(&self, name: &str) -> bool {
        self.may_be_macro(name) || self.name(name).visible().any(is_ordinary)
    }

    /// Whether a macro of the kernel declares a name that no declaration shows.
    pub fn generates(&self, name: &str) -> bool {
        let made = self.generated(name);
        made.iter()
            .any(|it| it.declaration.name == name && is_ordinary(&it.declaration))
    }

    /// Whether the body of a struct, union or enum is in sight.
    pub fn is_complete(&self, tag: &str) -> bool {
        self.name(tag).visible().any(is_tag) || self.members_of(tag).visible().next().is_some()
    }

    fn resolve(&self, known: &Remembered<Resolution>, key: &str, members: bool) -> Rc<Resolution> {
        if let Some(resolution) = known.borrow().get(key) {
            return Rc::clone(resolution);
        }
        let Reading { kernel, view, .. } = self.reading;
        let own = self
            .files
            .iter()
            .filter_map(|file| file.declared.get(key))
            .flatten();
        let own = own.filter(|own| (own.declaration.kind == DeclarationKind::Member) == members);
        let mut resolution = Resolution {
            own: own.map(|own| own.declaration.clone()).collect(),
            ..Resolution::default()
        };
        for found in if members {
            kernel.members(key)
        } else {
            kernel.declared(key)
        } {
            if !view.reaches(self.unit, &found.path) {
                resolution.unreached.push(found);
            } else if view.reads_line(self.unit, &found.path, found.declaration.line) != Some(false)
            {
                resolution.kernel.push(found);
            }
        }
        if members && resolution.visible().next().is_none() {
            let made = self.generated(key);
            resolution.kernel.extend(
                made.iter()
                    .filter(|it| it.declaration.is_member_of(key))
                    .cloned(),
            );
        }
        let resolution = Rc::new(resolution);
        known
            .borrow_mut()
            .insert(key.to_owned(), Rc::clone(&resolution));
        resolution
    }
}

pub fn is_tag(declaration: &Declaration) -> bool {
    matches!(
        declaration.kind,
        DeclarationKind::Struct | DeclarationKind::Enum
    )
}

/// The table of macros knows better than a declaration whether one is defined.
pub fn is_ordinary(declaration: &Declaration) -> bool {
    !is_tag(declaration)
        && !matches!(
            declaration.kind,
            DeclarationKind::Macro | DeclarationKind::Member
        )
}

/// Nothing, if undecided conditionals leave declarations of several types.
fn unambiguous<'d>(found: impl Iterator<Item = &'d Declaration>) -> Option<Declaration> {
    let found: Vec<_> = found.collect();
    let (first, others) = found.split_first()?;
    let agrees = |other: &&Declaration| other.text == first.text || other.ty() == first.ty();
    others.iter().all(agrees).then(|| (*first).clone())
}

impl Definitions for Scope<'_> {
    fn lookup(&self, name: &str) -> Vec<Declaration> {
        let resolution = self.name(name);
        let own = || resolution.own.iter().filter(|it| is_ordinary(it));
        let found = match own().next() {
            Some(_) => unambiguous(own()),
            None => unambiguous(resolution.visible().filter(|it| is_ordinary(it))),
        };
        found.into_iter().collect()
    }

    fn member(&self, tag: &str, name: &str) -> Option<Declaration> {
        unambiguous(self.members_called(tag, name).iter())
    }

    fn members(&self, tag: &str) -> Vec<Declaration> {
        self.members_of(tag).visible().cloned().collect()
    }
}
