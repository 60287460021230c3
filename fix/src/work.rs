//! One fix in the making: a private copy of the driver's files, and what the fix still asks for.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::mem::take;
use std::ops::Range;
use std::sync::Arc;

use prequel_kernel::Api;
use prequel_kernel::Kernel;
use prequel_syntax::types::{Declared, Definitions, Scope};
use prequel_syntax::{Declaration, DeclarationKind, ItemKind, Node, Tree, declarations};
use rustc_hash::FxHashSet;

use crate::code::edit::{self, Edit};
use crate::code::function::{Function, static_keyword};
use crate::code::source::Source;
use crate::code::{tokens, uses};
use crate::smpl::Smpl;

/// Why a way does not fit a driver, in a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal(pub String);

impl<T: Into<String>> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self(reason.into())
    }
}

pub(crate) type Made<T = ()> = Result<T, Refusal>;

/// Where a use of the API starts: a position in [`Work::files`], and an offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Spot {
    pub file: usize,
    pub offset: usize,
}

impl Spot {
    /// The name that starts here, in the tree of its item.
    pub fn in_tree(self, tree: &Tree) -> Node<'_> {
        tree.node_at(self.offset..self.offset + 1)
    }
}

/// A [`Spot`] that follows its code through edits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mark(usize);

pub struct Work<'w> {
    pub api: &'w Api,
    pub old: &'w Kernel<'w>,
    pub new: &'w Kernel<'w>,
    /// The user picked this way, so it may lose something.
    pub is_chosen: bool,
    /// The user wrote or picked this way, and is told why each of its rules does not match.
    pub explains_misses: bool,
    pub files: Vec<Source>,
    pub build_files: BTreeMap<String, Vec<u8>>,
    /// For each file, the lines at which the issue was reported.
    pub reported: Vec<Vec<Range<u32>>>,
    pub wants: Wants,
    marks: Vec<Spot>,
    own: OnceCell<Arc<Declared>>,
}

/// What a fix needs beside its edits.
#[derive(Clone, Default)]
pub struct Wants {
    /// Kernel names that a file now uses, whose headers it must reach.
    pub names: Vec<(usize, Api)>,
    /// Headers that a file must include, above this offset.
    pub headers: Vec<(Spot, String)>,
    /// Code for the compatibility header, which stands in for the API.
    pub carried: Option<String>,
    /// The edits only put this name for the API's, so one definition can serve old kernels.
    pub alias: Option<String>,
    /// The old kernel takes the edits too.
    pub suits_old: bool,
    /// The edits are to `#if` lines, which decide what else is live.
    pub changes_tests: bool,
    /// Functions of the driver that the new kernel no longer calls.
    pub unused: Vec<String>,
    /// What a person should look at.
    pub checks: Vec<String>,
    pub smpl: Vec<String>,
}

fn is_ordinary(declaration: &Declaration) -> bool {
    use DeclarationKind::{Enumerator, Function, Macro, Typedef, Variable};
    matches!(
        declaration.kind,
        Function | Macro | Typedef | Enumerator | Variable
    )
}

impl<'w> Work<'w> {
    pub fn new(
        api: &'w Api,
        [old, new]: [&'w Kernel<'w>; 2],
        is_chosen: bool,
        files: Vec<Source>,
        build_files: BTreeMap<String, Vec<u8>>,
        reported: Vec<Vec<Range<u32>>>,
    ) -> Self {
        Self {
            api,
            old,
            new,
            is_chosen,
            explains_misses: is_chosen,
            marks: Vec::new(),
            files,
            build_files,
            reported,
            wants: Wants::default(),
            own: OnceCell::new(),
        }
    }

    /// Runs a step that is about an API, which need not be the migration's own.
    pub fn about<T>(&mut self, api: &Api, step: impl FnOnce(&mut Work) -> T) -> T {
        let reported = |lines: &Vec<Range<u32>>| {
            if api == self.api {
                lines.clone()
            } else {
                Vec::new()
            }
        };
        let mut inner = Work {
            api,
            reported: self.reported.iter().map(reported).collect(),
            files: take(&mut self.files),
            build_files: take(&mut self.build_files),
            wants: take(&mut self.wants),
            marks: take(&mut self.marks),
            own: OnceCell::new(),
            ..*self
        };
        let result = step(&mut inner);
        (self.files, self.build_files) = (inner.files, inner.build_files);
        (self.wants, self.marks, self.own) = (inner.wants, inner.marks, OnceCell::new());
        result
    }

    pub fn mark(&mut self, spot: Spot) -> Mark {
        self.marks.push(spot);
        Mark(self.marks.len() - 1)
    }

    pub fn spot(&self, mark: Mark) -> Spot {
        self.marks[mark.0]
    }

    /// What the driver's live code declares.
    fn own(&self) -> &Arc<Declared> {
        self.own.get_or_init(|| {
            let all = self.files.iter().flat_map(|file| file.declared().all());
            Arc::new(all.cloned().collect())
        })
    }

    /// Runs `read` with the declarations that a file sees: its own, the driver's, the kernels'.
    pub fn typed<T>(&self, file: usize, read: impl FnOnce(&dyn Definitions) -> T) -> T {
        let (of_driver, of_file) = (
            || self.own().clone(),
            || self.files[file].declared().clone(),
        );
        let driver = Scope::new(&of_driver, &[self.old, self.new]);
        read(&Scope::new(&of_file, &[&driver]))
    }

    pub fn own_declarations(&self, name: &str) -> Vec<Declaration> {
        self.own()
            .named(name)
            .filter(|it| is_ordinary(it))
            .cloned()
            .collect()
    }

    pub fn is_reported(&self, spot: Spot) -> bool {
        let lines = &self.reported[spot.file];
        !lines.is_empty() && {
            let line = self.files[spot.file].line(spot.offset);
            lines.iter().any(|lines| lines.contains(&line))
        }
    }

    /// The start of the first reported line in each file that has one.
    pub fn first_reports(&self) -> Vec<Spot> {
        let first = |(file, lines): (usize, &Vec<Range<u32>>)| {
            let line = lines.iter().map(|lines| lines.start).min()?;
            let offset = self.files[file].lines().offset(line);
            Some(Spot { file, offset })
        };
        self.reported.iter().enumerate().filter_map(first).collect()
    }

    /// Every live use of the API, in order.
    pub fn spots(&self) -> Vec<Spot> {
        self.spots_of(self.api)
    }

    /// Every live use of the API itself, or of a member that its change bears on.
    pub fn spots_of(&self, api: &Api) -> Vec<Spot> {
        let name = api.name();
        let mut found = Vec::new();
        for (file, source) in self.files.iter().enumerate() {
            if !tokens::mentions(source.live(), name)
                || api == self.api && self.has_own_version(file)
            {
                continue;
            }
            self.typed(file, |definitions| {
                for tree in source.trees_with(name) {
                    let all = uses::of(api, &tree, definitions);
                    // A report on a line that has a sure use says nothing of the driver's own namesake.
                    let is_explained = |line| {
                        all.iter().any(|it| it.is_sure && it.name.line() == line)
                            && (self.own().named(name)).any(|it| it.kind == DeclarationKind::Member)
                    };
                    for usage in &all {
                        let offset = usage.name.range().start;
                        let spot = Spot { file, offset };
                        if usage.is_sure
                            || api == self.api
                                && self.is_reported(spot)
                                && !is_explained(usage.name.line())
                            || self.has_no_namesake(api)
                        {
                            found.push(spot);
                        }
                    }
                }
            });
        }
        found
    }

    /// Whether the name in this file means a function or macro that the driver defines.
    fn has_own_version(&self, file: usize) -> bool {
        let name = self.api.name();
        let defines = |source: &Source| {
            source.items_with(name).any(|item| {
                matches!(item.kind, ItemKind::Function | ItemKind::Define)
                    && declarations::of_item(source.live(), item)
                        .iter()
                        .any(|own| own.name == name)
            })
        };
        let is_seen =
            |(other, source): &(usize, &Source)| *other == file || !source.path.ends_with(".c");
        matches!(self.api, Api::Name(_))
            && self.reported[file].is_empty()
            && self
                .files
                .iter()
                .enumerate()
                .filter(is_seen)
                .any(|(_, source)| defines(source))
    }

    /// Whether no other struct has a member of the API's name.
    fn has_no_namesake(&self, api: &Api) -> bool {
        let is_other = |found: &Declaration| {
            found.kind == DeclarationKind::Member && found.container.as_deref() != api.container()
        };
        let name = api.name();
        !self.own().named(name).any(is_other)
            && !self
                .old
                .members_named(name)
                .iter()
                .any(|found| is_other(&found.declaration))
    }

    pub fn tree_at(&self, spot: Spot) -> Made<Arc<Tree>> {
        let tree = self.files[spot.file].tree_at(spot.offset);
        tree.ok_or_else(|| format!("{} could not be read as C.", self.place(spot)).into())
    }

    pub fn place(&self, spot: Spot) -> String {
        self.files[spot.file].place(spot.offset)
    }

    /// The definition and prototypes of the function that `name` means in a file.
    pub fn declarations_of_function(&self, name: &str, from: usize) -> Vec<(usize, Tree)> {
        let in_file = |file: usize| {
            let trees = self.files[file].trees_with(name);
            let declaring = trees.filter(|tree| Function::named(tree, name).is_some());
            declaring.map(|tree| (file, tree)).collect::<Vec<_>>()
        };
        let is_static = |(_, tree): &(usize, Tree)| static_keyword(tree.root()).is_some();
        let own = in_file(from);
        let is_defined = own
            .iter()
            .any(|(_, tree)| Function::named(tree, name).is_some_and(|own| own.body.is_some()));
        if is_defined && own.iter().any(is_static) {
            return own;
        }
        let mut all: Vec<_> = (0..self.files.len()).flat_map(in_file).collect();
        if all
            .iter()
            .any(|found| !is_static(found) && self.files[found.0].path.ends_with(".c"))
        {
            all.retain(|found| !is_static(found) || found.0 == from);
        }
        all
    }

    pub fn edit(&mut self, file: usize, edits: &mut [Edit]) -> Made {
        if !edits.is_empty() && !self.files[file].edit(edits) {
            return Err(format!("Two edits to {} would overlap.", self.files[file].path).into());
        }
        let marks = self.marks.iter_mut().filter(|spot| spot.file == file);
        edit::shift(marks.map(|spot| &mut spot.offset).collect(), edits);
        Ok(())
    }

    /// Makes edits that were all worked out from the files as they are now.
    pub fn edit_all(&mut self, edits: Vec<(usize, Edit)>) -> Made {
        let (mut by_file, mut known) = (BTreeMap::<usize, Vec<Edit>>::new(), FxHashSet::default());
        for (file, edit) in edits.into_iter().filter(|it| known.insert(it.clone())) {
            by_file.entry(file).or_default().push(edit);
        }
        by_file
            .into_iter()
            .try_for_each(|(file, mut edits)| self.edit(file, &mut edits))
    }

    /// Notes the kernel's names in new code, so that their headers are included.
    pub fn now_uses(&mut self, file: usize, code: &str) {
        let words = tokens::of(code.as_bytes());
        let locals = Source::whole("", code.as_bytes()).local_names();
        let is_needed = |(at, api): &(usize, Api)| match api {
            // A pointer to a struct needs no definition of it.
            Api::Tag(_) => words.get(at + 1).is_none_or(|next| !next.is("*")),
            _ => !locals.iter().any(|local| local == api.name()),
        };
        let names = uses::globals(&words).into_iter().filter(is_needed);
        self.wants.names.extend(names.map(|(_, api)| (file, api)));
    }

    pub fn ask_to_check(&mut self, sentence: String) {
        let checks = &mut self.wants.checks;
        checks.extend((!checks.contains(&sentence)).then_some(sentence));
    }

    pub fn record(&mut self, rule: &Smpl) {
        let (rule, rules) = (rule.to_string(), &mut self.wants.smpl);
        rules.extend((!rules.contains(&rule)).then_some(rule));
    }
}
