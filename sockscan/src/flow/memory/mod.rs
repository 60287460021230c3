//! Variables, struct members and heap blocks, with the values that they may hold.

mod branches;
mod members;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use branches::Arm;
use members::Stores;

use super::{Value, Values};
use crate::program::GlobalId;

const MAX_MEMBER_DEPTH: u8 = 6;

pub type ObjectId = u32;
/// A chain of calls.
pub type Context = u32;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Object<'a> {
    /// By its function's walk, its name and the depth of its block.
    Local(Context, &'a str, u32),
    Global(GlobalId),
    /// A static local, or a name that the package does not declare.
    Named(u32, &'a str),
    Heap(Context),
    /// Whatever an unknown pointer to this type points at. The type may be unknown too.
    Any(&'a str),
    Member(ObjectId, &'a str),
}

struct Cell<'a> {
    object: Object<'a>,
    values: Values<'a>,
    /// The walk whose local variable it is, or is part of.
    owner: Option<Context>,
    type_name: &'a str,
    is_array: bool,
    is_constant: bool,
    depth: u8,
    members: Vec<ObjectId>,
}

#[derive(Default)]
pub struct Memory<'a> {
    cells: Vec<Cell<'a>>,
    /// For each walk.
    locals: Vec<SmallVec<[ObjectId; 4]>>,
    shared: FxHashMap<Object<'a>, ObjectId>,
    by_member: FxHashMap<&'a str, Stores<'a>>,
    /// Earlier values of locals, for undoing the arm of a branch.
    history: Vec<(ObjectId, Values<'a>)>,
    news: bool,
}

impl<'a> Memory<'a> {
    fn cell(&self, id: ObjectId) -> &Cell<'a> {
        &self.cells[id as usize]
    }

    pub fn object(&mut self, object: Object<'a>) -> ObjectId {
        let id = self.cells.len() as ObjectId;
        let (owner, depth) = match object {
            Object::Local(context, ..) => (Some(context), 0),
            Object::Member(whole, _) if self.cell(whole).depth >= MAX_MEMBER_DEPTH => return whole,
            Object::Member(whole, _) => (self.cell(whole).owner, self.cell(whole).depth + 1),
            _ => (None, 0),
        };
        // Most objects are locals. Each has few siblings, and those were made at about the same time.
        let siblings = match object {
            Object::Local(context, ..) => {
                let count = self.locals.len().max(context as usize + 1);
                self.locals.resize_with(count, Default::default);
                Some(&self.locals[context as usize][..])
            }
            Object::Member(whole, _) if owner.is_some() => Some(&self.cell(whole).members[..]),
            _ => None,
        };
        let known = match siblings {
            Some(ids) => ids.iter().find(|&&it| self.cell(it).object == object),
            None => self.shared.get(&object),
        };
        if let Some(&known) = known {
            return known;
        }
        match object {
            Object::Local(context, ..) => self.locals[context as usize].push(id),
            Object::Member(whole, _) => self.cells[whole as usize].members.push(id),
            _ => {}
        }
        if owner.is_none() {
            self.shared.insert(object, id);
        }
        self.cells.push(Cell {
            object,
            values: Values::default(),
            owner,
            type_name: "",
            is_array: false,
            is_constant: false,
            depth,
            members: Vec::new(),
        });
        id
    }

    /// A member's `type_name` is that of its struct.
    pub fn member(&mut self, whole: ObjectId, name: &'a str, type_name: &'a str) -> ObjectId {
        let id = self.object(Object::Member(whole, name));
        if !type_name.is_empty() {
            self.cells[id as usize].type_name = type_name;
        }
        id
    }

    pub fn describe(
        &mut self,
        id: ObjectId,
        type_name: &'a str,
        is_array: bool,
        is_constant: bool,
    ) {
        let cell = &mut self.cells[id as usize];
        (cell.type_name, cell.is_array, cell.is_constant) = (type_name, is_array, is_constant);
    }

    /// The declared type of a variable; empty for anything else.
    pub fn type_of(&self, id: ObjectId) -> &'a str {
        match self.cell(id).object {
            Object::Member(..) => "",
            _ => self.cell(id).type_name,
        }
    }

    pub fn is_array(&self, id: ObjectId) -> bool {
        self.cell(id).is_array
    }

    pub fn has_members(&self, id: ObjectId) -> bool {
        self.cell(id)
            .members
            .iter()
            .any(|&it| !self.cell(it).values.is_empty())
    }

    pub fn is_local(&self, id: ObjectId) -> bool {
        self.cell(id).owner.is_some()
    }

    /// A member that was never assigned is as its struct is: cleared, or filled in by the API.
    fn own(&self, id: ObjectId) -> Values<'a> {
        let cell = self.cell(id);
        match cell.object {
            Object::Member(whole, _) if cell.values.is_empty() => {
                let inherited = |it| match it {
                    Value::Cleared | Value::Output(_) => it,
                    _ => Value::Unknown,
                };
                match self.own(whole) {
                    values if values.is_empty() => Values::unknown(),
                    values => values.iter().map(inherited).collect(),
                }
            }
            _ => cell.values.clone(),
        }
    }

    /// Code that is not walked may change anything that is not local, so that is never certain.
    pub fn load(&self, id: ObjectId) -> Values<'a> {
        let cell = self.cell(id);
        let mut values = self.own(id).or_unknown();
        if cell.owner.is_none() && !cell.is_constant {
            values.add(Value::Unknown);
        }
        if let Object::Member(_, name) = cell.object
            && values.is_uncertain()
            && (!values.has_handle() || self.is_summary(id))
            && let Some(stores) = self.by_member.get(name)
        {
            values.unite(&stores.seen_from(cell.type_name));
        }
        values
    }

    fn is_summary(&self, id: ObjectId) -> bool {
        match self.cell(id).object {
            Object::Member(whole, _) => self.is_summary(whole),
            object => matches!(object, Object::Any(_)),
        }
    }

    /// With `replace`, a local loses what it held before, in its members too.
    pub fn store(&mut self, id: ObjectId, values: &Values<'a>, replace: bool) {
        let cell = &mut self.cells[id as usize];
        if cell.owner.is_none() {
            for value in values.iter() {
                self.news |= cell.values.add(value) && value.event().is_some();
            }
        } else if replace && !cell.is_array {
            self.reset(id, values.clone());
        } else {
            let mut all = self.own(id);
            all.unite(values);
            self.set(id, all);
        }
        self.note_handles(id, values);
    }

    fn note_handles(&mut self, id: ObjectId, values: &Values<'a>) {
        let Cell {
            object: Object::Member(_, name),
            type_name,
            ..
        } = *self.cell(id)
        else {
            return;
        };
        if values.has_handle() {
            self.news |= self
                .by_member
                .entry(name)
                .or_default()
                .add(type_name, values);
        }
    }

    pub fn reset(&mut self, id: ObjectId, values: Values<'a>) {
        self.set(id, values);
        for at in 0..self.cell(id).members.len() {
            self.reset(self.cell(id).members[at], Values::default());
        }
    }

    /// Changes a local's own values, and not its members'.
    pub fn set(&mut self, id: ObjectId, values: Values<'a>) {
        let old = &mut self.cells[id as usize].values;
        if *old != values {
            self.history.push((id, std::mem::replace(old, values)));
        }
    }

    /// For a local that something out of sight may have changed.
    pub fn blur(&mut self, id: ObjectId) {
        if self.is_local(id) {
            if !self.cell(id).values.is_empty() && !self.cell(id).values.is_uncertain() {
                self.set(id, self.own(id).with(Value::Unknown));
            }
            for at in 0..self.cell(id).members.len() {
                self.blur(self.cell(id).members[at]);
            }
        }
    }

    fn holds_anything(&self, id: ObjectId) -> bool {
        let cell = self.cell(id);
        !cell.values.is_empty() || cell.members.iter().any(|&it| self.holds_anything(it))
    }

    /// Copies the members of one struct to another.
    pub fn copy_members(&mut self, from: ObjectId, to: ObjectId, replace: bool) {
        for source in self.cell(from).members.clone() {
            if let Cell {
                object: Object::Member(_, name),
                type_name,
                ..
            } = *self.cell(source)
                && self.holds_anything(source)
            {
                let target = self.member(to, name, type_name);
                if !self.cell(source).values.is_empty() {
                    self.store(target, &self.load(source), replace);
                }
                if target != to {
                    self.copy_members(source, target, replace);
                }
            }
        }
    }

    /// An object's values, under the name "", and those of its assigned members at any depth.
    pub fn contents(&self, id: ObjectId, found: &mut Vec<(&'a str, Values<'a>)>) {
        let before = found.len();
        self.assigned_members(id, found);
        found.push(("", self.load(id)));
        // A struct that a function returned by value.
        for copy in self.cell(id).values.addresses() {
            self.assigned_members(copy, found);
        }
        // The `sa` of a union is filled in through its siblings.
        if let Object::Member(whole, _) = self.cell(id).object
            && found.len() == before + 1
            && self.cell(id).values.is_empty()
        {
            self.assigned_members(whole, found);
        }
    }

    fn assigned_members(&self, id: ObjectId, found: &mut Vec<(&'a str, Values<'a>)>) {
        for &member in &self.cell(id).members {
            let cell = self.cell(member);
            if let (Object::Member(_, name), false) = (cell.object, cell.values.is_empty()) {
                let shared = cell.owner.is_none().then_some(Value::Unknown);
                let mut values = cell.values.clone();
                values.extend(shared);
                found.push((name, values));
            }
            self.assigned_members(member, found);
        }
    }

    /// Whether a handle has reached a new shared place since this was last asked.
    pub fn take_news(&mut self) -> bool {
        std::mem::take(&mut self.news)
    }
}
