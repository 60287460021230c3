//! Variables, members and heap blocks, and what a run finds in them.

use rustc_hash::FxHashMap;

use super::Trial;
use super::runs::{BY_OPTION, Held, Operand, Run, Runs, Slot};
use super::values::{Atom, Open, Taint, Value};
use crate::program::GlobalId;
use crate::source::Site;
use crate::tree::{Expr, Stmt};

const MAX_MEMBER_DEPTH: u8 = 8;
/// With more runs than this in one expression, a variable's alternatives are no longer told apart.
const MAX_SPLIT_RUNS: usize = 96;

pub type CellId = u32;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Cell<'a> {
    /// By the depth of its call, and its declaration.
    Local(usize, Site, &'a str),
    Global(GlobalId),
    /// A name that the package does not declare.
    Named(&'a str),
    /// An option that is looked up by a string.
    Key(&'a str),
    /// A block or a result, by the call that gave it and that call's caller.
    Made(Site, Site),
    /// What an unknown pointer points at.
    Behind(CellId),
    Member(CellId, &'a str),
    /// What was last stored in any member of this name.
    Latest(&'a str),
}

struct Entry<'a> {
    cell: Cell<'a>,
    /// The variable or block that it is part of.
    whole: CellId,
    depth: u8,
    has_members: bool,
}

#[derive(Default)]
pub struct Cells<'a> {
    entries: Vec<Entry<'a>>,
    ids: FxHashMap<Cell<'a>, CellId>,
}

impl<'a> Cells<'a> {
    pub fn id(&mut self, cell: Cell<'a>) -> CellId {
        if let Some(&id) = self.ids.get(&cell) {
            return id;
        }
        let id = self.entries.len() as CellId;
        let (whole, depth) = match cell {
            Cell::Member(outer, _) | Cell::Behind(outer)
                if self.entry(outer).depth > MAX_MEMBER_DEPTH =>
            {
                return self.id(Cell::Named(""));
            }
            Cell::Member(outer, _) => {
                self.entries[outer as usize].has_members = true;
                (self.entry(outer).whole, self.entry(outer).depth + 1)
            }
            Cell::Behind(pointer) => (id, self.entry(pointer).depth + 1),
            _ => (id, 0),
        };
        self.entries.push(Entry {
            cell,
            whole,
            depth,
            has_members: false,
        });
        self.ids.insert(cell, id);
        id
    }

    fn entry(&self, id: CellId) -> &Entry<'a> {
        &self.entries[id as usize]
    }

    pub fn get(&self, id: CellId) -> Cell<'a> {
        self.entry(id).cell
    }

    fn whole(&self, id: CellId) -> Cell<'a> {
        self.get(self.entry(id).whole)
    }

    pub fn has_members(&self, id: CellId) -> bool {
        self.entry(id).has_members
    }

    /// The depth of the call whose local variable it is, or is part of.
    pub fn owner(&self, id: CellId) -> Option<usize> {
        match self.whole(id) {
            Cell::Local(depth, ..) => Some(depth),
            _ => None,
        }
    }

    fn is_within(&self, id: CellId, outer: CellId) -> bool {
        matches!(self.get(id), Cell::Member(it, _) if it == outer || self.is_within(it, outer))
    }

    pub fn is_behind(&self, id: CellId, pointer: CellId) -> bool {
        self.whole(id) == Cell::Behind(pointer)
    }

    /// Whether it was reached by an unknown pointer, and so may be any member of its name.
    fn is_vague(&self, id: CellId) -> bool {
        matches!(self.whole(id), Cell::Behind(_) | Cell::Named(_))
    }

    fn is_member_named(&self, id: CellId, name: &str) -> bool {
        matches!(self.get(id), Cell::Member(_, it) if it == name)
    }
}

pub fn unknown<'a>(name: CellId) -> Value<'a> {
    let mut open = Open::ANY;
    open.name = Some(name);
    Atom::Open(open).into()
}

impl<'p, 'a> Trial<'p, 'a> {
    /// The object that a pointer leads to.
    pub(super) fn target(&mut self, pointer: Operand<'a>) -> Option<CellId> {
        match pointer.value.atom {
            Atom::Address(cell) => Some(cell),
            Atom::Open(Open {
                name: Some(name), ..
            }) => Some(self.cells.id(Cell::Behind(name))),
            Atom::Open(_) => pointer.origin.map(|it| self.cells.id(Cell::Behind(it))),
            _ => None,
        }
    }

    /// An argument, or what it points at if that says more.
    pub(super) fn meant(&mut self, run: &Run<'a>, argument: Operand<'a>) -> Value<'a> {
        let target = self.target(argument).and_then(|it| run.slot(it));
        let held = target.map(|it| it.held.summary());
        held.filter(|it| it.matters() || it.atom == Atom::Foreign)
            .unwrap_or(argument.value)
    }

    /// Replaces the place on top of each stack with what it holds, in one run for each alternative.
    pub(super) fn load(&mut self, runs: Runs<'a>) -> Runs<'a> {
        let splits = self.splits && runs.len() < MAX_SPLIT_RUNS;
        let mut loaded = Vec::with_capacity(runs.len());
        for mut run in runs {
            let place = run.pop();
            let Some(cell) = place.origin else {
                run.stack.push(place);
                loaded.push(run);
                continue;
            };
            let held = self.held(&run, cell);
            if !splits || matches!(held, Held::One(_)) {
                let is_exact = matches!(held, Held::One(_));
                let origin = place.origin.filter(|_| is_exact || !self.splits);
                run.stack.push(Operand {
                    value: held.summary(),
                    origin,
                    mask: 0,
                });
                loaded.push(run);
                continue;
            }
            for (value, share) in held.alternatives() {
                let mut one = run.clone();
                one.weight *= share;
                if share < BY_OPTION {
                    one.departure = Some(cell);
                }
                one.hold(cell, self.passed_over, Held::One(value));
                one.stack.push(Operand { value, ..place });
                loaded.push(one);
            }
        }
        loaded
    }

    pub(super) fn held(&mut self, run: &Run<'a>, cell: CellId) -> Held<'a> {
        let Slot { age, held, .. } = run
            .slot(cell)
            .cloned()
            .unwrap_or_else(|| self.unwritten(run, cell));
        let is_shared = matches!(self.cells.get(cell), Cell::Member(..) | Cell::Global(_));
        match held {
            Held::One(value) if age < self.passed_over && is_shared => self.aged(cell, age, value),
            held => held,
        }
    }

    /// What a run holds in a cell that it has not written.
    pub(super) fn unwritten(&mut self, run: &Run<'a>, cell: CellId) -> Slot<'a> {
        let slot = |age, held| Slot { cell, age, held };
        let now = self.passed_over;
        if let Cell::Member(_, name) = self.cells.get(cell) {
            let latest = self.cells.id(Cell::Latest(name));
            let latest = run.slot(latest).filter(|_| {
                self.cells.is_vague(cell)
                    || self.cells.owner(cell).is_none()
                    || self.has_vague_writes
            });
            if let Some(latest) = latest.filter(|it| it.held.summary().matters()) {
                return slot(now, latest.held.clone());
            }
            // A callback finds the program's own data by way of the library.
            let mut namesakes = run
                .slots
                .iter()
                .filter(|it| self.cells.is_member_named(it.cell, name));
            if self.in_callback
                && self.cells.is_vague(cell)
                && let (Some(only), None) = (namesakes.next(), namesakes.next())
            {
                return slot(only.age, only.held.clone());
            }
            let mut outer = cell;
            while let Cell::Member(it, _) = self.cells.get(outer) {
                outer = it;
                match run.slot(outer) {
                    Some(it) if it.held == Held::One(Atom::Zeroed.into()) => {
                        return match self.options.is_array(name) {
                            Some(false) => slot(it.age, Held::One(Atom::Int(0).into())),
                            Some(true) => slot(now, Held::One(Atom::POSITIVE.into())),
                            None => slot(now, Held::One(unknown(cell))),
                        };
                    }
                    Some(_) => return slot(now, self.by_default(cell)),
                    None => {}
                }
            }
        }
        match self.initial(cell) {
            Some(value) => slot(0, Held::One(value.into())),
            None => slot(now, self.by_default(cell)),
        }
    }

    /// The value that a global, or a member of one, starts with.
    fn initial(&mut self, cell: CellId) -> Option<Atom<'a>> {
        let Cell::Global(global) = self.cells.whole(cell) else {
            return None;
        };
        let definition = &self.program.globals[global];
        let Stmt::Declare(variables) = self.program.declaration(global)?.body.first()? else {
            return None;
        };
        let variable = variables
            .iter()
            .find(|it| it.name == definition.outline.name)?;
        let file = definition.file.number;
        match (self.cells.get(cell), &variable.value) {
            _ if variable.is_array && cell == self.cells.entry(cell).whole => None,
            // A class may have a constructor.
            (Cell::Member(..), None) if !definition.file.is_c() => None,
            (Cell::Member(_, name), _) if self.options.is_array(name) != Some(false) => None,
            (_, None) => Some(Atom::Int(0)),
            (Cell::Global(_), Some(value)) => self.constant(value, file),
            (Cell::Member(outer, name), Some(Expr::List(items)))
                if outer == self.cells.entry(cell).whole && !variable.is_array =>
            {
                let members = self.program.members(variable.type_name);
                let mut named = (items.iter().enumerate()).map(|(at, (designator, item))| {
                    (designator.or(members.get(at).copied()), item)
                });
                match named.clone().find(|(it, _)| *it == Some(name)) {
                    Some((_, item)) => self.constant(item, file),
                    None => named.all(|(it, _)| it.is_some()).then_some(Atom::Int(0)),
                }
            }
            _ => None,
        }
    }

    /// A value that some code which was passed over may have changed since.
    fn aged(&mut self, cell: CellId, age: u32, value: Value<'a>) -> Held<'a> {
        let is_constant = matches!(
            value.atom,
            Atom::Int(_) | Atom::Symbol(_) | Atom::Text(_) | Atom::Function(_)
        );
        if value.matters() || value.is_assumed || !is_constant {
            return Held::One(value);
        }
        let Some(writes) = self.writes_of(cell) else {
            return Held::One(value);
        };
        let usual = if matches!(value.atom, Atom::Text(_)) {
            Some(1)
        } else {
            value.atom.number()
        };
        let is_seen =
            |function| (self.starts_at_main || age > 0) && self.entered.contains(&function);
        match writes.after(usual, is_seen) {
            None => Held::One(value),
            Some(Some(default)) => Held::usually(default),
            Some(None) => Held::One(unknown(cell)),
        }
    }

    fn by_default(&mut self, cell: CellId) -> Held<'a> {
        let default = match self.cells.get(cell) {
            Cell::Member(_, name) | Cell::Named(name) => self.options.default_of_member(name),
            _ => None,
        };
        default.map_or(Held::One(unknown(cell)), Held::usually)
    }

    /// Where an option gets its default.
    pub(super) fn default_site(&self, cell: CellId) -> Option<Site> {
        let written = || self.writes_of(cell)?.default_site;
        match self.cells.get(cell) {
            Cell::Local(_, site, _) => Some(site),
            Cell::Global(global) => written().or_else(|| {
                let global = &self.program.globals[global];
                Some(
                    global
                        .file
                        .site(&global.file.code[global.outline.declaration.start]),
                )
            }),
            Cell::Named(name) => self.options.writes_of_member(name).default_site,
            Cell::Key(key) => Some(self.options.row_of_key(key)?.1),
            _ => written(),
        }
    }

    fn writes_of(&self, cell: CellId) -> Option<std::rc::Rc<super::options::Writes>> {
        match self.cells.get(cell) {
            Cell::Global(global) => Some(self.options.writes_of_global(global)),
            Cell::Member(_, name) => Some(self.options.writes_of_member(name)),
            _ => None,
        }
    }

    pub(super) fn store(&mut self, run: &mut Run<'a>, cell: CellId, value: Value<'a>) {
        self.is_shared |= value.atom.is_own() && !matches!(self.cells.get(cell), Cell::Local(..));
        if self.cells.has_members(cell) {
            run.forget(|it| self.cells.is_within(it.cell, cell));
        }
        if let Cell::Member(_, name) = self.cells.get(cell) {
            let (is_vague, latest) = (self.cells.is_vague(cell), self.cells.id(Cell::Latest(name)));
            // Another pointer may lead to the same member.
            let namesakes = run.slots.iter().map(|it| it.cell).filter(|&it| {
                it != cell
                    && self.cells.is_member_named(it, name)
                    && (is_vague || self.cells.is_vague(it))
            });
            for other in Vec::from_iter(namesakes) {
                let old = run.slot(other).map_or(Value::ANY, |it| it.held.summary());
                let is_same = self.in_callback || value.taint == Taint::Verdict || old == value;
                if is_same || !old.atom.is_own() {
                    run.hold(
                        other,
                        self.passed_over,
                        Held::One(if is_same { value } else { unknown(other) }),
                    );
                }
            }
            self.has_vague_writes |= is_vague && value.matters();
            if value.matters() {
                run.hold(latest, self.passed_over, Held::One(value));
            } else if value.atom != Atom::Int(0)
                || run
                    .slot(latest)
                    .is_some_and(|it| !it.held.summary().atom.is_own())
            {
                run.forget(|it| it.cell == latest);
            }
        }
        run.hold(cell, self.passed_over, Held::One(value));
    }

    /// Stores a value, or the whole struct that it was read from.
    pub(super) fn copy(&mut self, run: &mut Run<'a>, cell: CellId, source: Operand<'a>) {
        let from = source
            .origin
            .filter(|&it| self.cells.has_members(it) && it != cell);
        let members = (run.slots.iter()).filter_map(|it| match self.cells.get(it.cell) {
            Cell::Member(outer, name) if Some(outer) == from => Some((name, it.clone())),
            _ => None,
        });
        let members = if from.is_some() {
            members.collect()
        } else {
            Vec::new()
        };
        self.store(run, cell, source.value);
        for (name, slot) in members {
            run.hold(self.cells.id(Cell::Member(cell, name)), slot.age, slot.held);
        }
    }

    /// For an object that unknown code has been given. The trial's own objects stay what they are.
    pub(super) fn blur(&mut self, run: &mut Run<'a>, cell: CellId, taint: Taint) {
        if run.slot(cell).is_some_and(|it| {
            matches!(
                it.held.summary().atom,
                Atom::Context | Atom::Connection | Atom::Foreign
            )
        }) {
            return;
        }
        run.forget(|it| self.cells.is_within(it.cell, cell) && !it.held.summary().matters());
        run.hold(
            cell,
            self.passed_over,
            Held::One(Value {
                taint,
                ..unknown(cell)
            }),
        );
    }

    pub(super) fn merged(&mut self, runs: Runs<'a>) -> Runs<'a> {
        if runs.len() < 2 {
            return runs;
        }
        let (count, slots) = (runs.len(), runs[0].slots.len());
        self.steps += count * count / 32;
        if self.steps > self.budget {
            self.is_exhausted = true;
            return Vec::new();
        }
        let runs = super::runs::merged(runs, |run, cell| {
            let slot = self.unwritten(run, cell);
            match slot.age < self.passed_over {
                true => Slot {
                    cell,
                    age: self.passed_over,
                    held: self.held(run, cell),
                },
                false => slot,
            }
        });
        self.steps += (count - runs.len()) * slots / 8;
        runs
    }
}
