//! Picks the functions worth parsing: those that use the watched API, and their callers.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Definition, FunctionId, GlobalId, Program};
use crate::indicators::{joins_signals, names_the_api};
use crate::source::{File, FunctionOutline, Kind, Lexeme, Macro, NameFilter};
use crate::vocabulary::TELLING_WORDS;

/// In lexemes; about 3,000 lines.
const SMALL_PACKAGE: usize = 20_000;
/// In a larger package, callers are added a level at a time while they come to no more than one
/// in this many of its lexemes. Direct callers are always added.
const AFFORDABLE_SHARE: usize = 10;
const MAX_LEVELS: usize = 8;
/// A large function that is called this often, such as a logger that can use the network, would
/// draw in the whole package. Its callers are left out.
const HUB_CALLS: usize = 24;
const HUB_SIZE: usize = 150;
const MAX_MACRO_NESTING: usize = 8;

#[derive(Default)]
pub struct Relevance<'a> {
    /// The functions that use the API themselves, or through macros.
    pub users: Vec<FunctionId>,
    /// Those and their callers, outermost first.
    pub functions: Vec<FunctionId>,
    /// The variables whose initial values name the API.
    pub globals: Vec<GlobalId>,
    /// The API, and the functions, variables and macros that lead to it.
    pub names: FxHashSet<&'a str>,
    /// Functions with a caller that is not followed, or with no caller at all.
    pub entries: FxHashSet<FunctionId>,
    /// Functions that nothing names, in a package that is a program.
    pub unused: FxHashSet<FunctionId>,
    /// Functions that nothing names, other than `main`.
    pub uncalled: FxHashSet<FunctionId>,
    /// Whether the package is so small that nothing needs to be spared.
    pub is_small: bool,
    chosen: Vec<bool>,
    telling_words: NameFilter,
}

struct Names<'s, 'a> {
    set: &'s FxHashSet<&'a str>,
    filter: NameFilter,
}

impl<'s, 'a> Names<'s, 'a> {
    fn new(set: &'s FxHashSet<&'a str>) -> Self {
        let filter = set.iter().copied().collect();
        Self { set, filter }
    }

    /// The positions of the set's names in this part of a file's code.
    fn within(&self, file: &File<'a>, range: Range<usize>) -> impl Iterator<Item = usize> {
        (file.names.places(&self.filter, range)).filter(|&at| self.set.contains(file.word(at)))
    }

    /// The same, in the bodies of its macros.
    fn within_macros<'f>(&self, file: &'f File<'a>) -> impl Iterator<Item = (&'f Macro, usize)> {
        (file.places_in_macros(&self.filter))
            .filter(|(it, at)| self.set.contains(file.spelling(&it.body[*at])))
    }
}

impl<'a> Relevance<'a> {
    pub fn of(program: &Program<'a>) -> Self {
        let package: usize = program.files.iter().map(|file| file.code.len()).sum();
        let api = &program.api;
        let mut relevance = Self {
            is_small: package <= SMALL_PACKAGE,
            telling_words: TELLING_WORDS.iter().copied().collect(),
            names: (program.watched.difference(&api.general))
                .chain(
                    api.methods
                        .iter()
                        .chain(&api.qualified)
                        .chain(&api.general_constants),
                )
                .copied()
                .collect(),
            chosen: vec![false; program.functions.len()],
            ..Self::default()
        };
        relevance.add_aliases(program);
        relevance.users = relevance.users_of(program, &relevance.names);
        relevance.add_users_of_strings(program);
        let affordable = if relevance.is_small {
            package
        } else {
            package / AFFORDABLE_SHARE
        };
        let (mut level, mut spent) = (relevance.users.clone(), 0);
        for depth in 0..MAX_LEVELS {
            spent += level
                .iter()
                .map(|&id| program.functions[id].code().len())
                .sum::<usize>();
            if level.is_empty() || (depth > 1 && spent > affordable) {
                break;
            }
            let hubs = hubs(program, &level);
            // The users of the names so far have been found already.
            let mut news = FxHashSet::default();
            for id in level {
                relevance.chosen[id] = true;
                relevance.functions.push(id);
                let name = program.functions[id].outline.name;
                if !hubs.contains(name) || relevance.names.contains(name) {
                    news.insert(name);
                }
            }
            // Macros that lead to a variable are first looked for here.
            news.extend(
                relevance
                    .globals
                    .iter()
                    .map(|&id| program.globals[id].outline.name)
                    .filter(|_| depth == 0),
            );
            relevance.names.extend(&news);
            let news = relevance.add_macros(program, news);
            level = relevance.users_of(program, &news);
        }
        relevance.functions.reverse();
        relevance.find_entries(program);
        relevance
    }

    pub(super) fn speaks_of_api(&self, function: &Definition<FunctionOutline>) -> bool {
        function.places(&self.telling_words).next().is_some()
    }

    pub fn holds(&self, id: FunctionId) -> bool {
        self.chosen[id]
    }

    fn add_users_of_strings(&mut self, program: &Program<'a>) {
        let strings = &program.api.general_strings;
        if strings.is_empty() {
            return;
        }
        let names_one = |&id: &FunctionId| {
            let function = &program.functions[id];
            let mut texts = function.code().iter().filter(|it| it.kind == Kind::String);
            texts.any(|it| strings.contains(&function.file.spelling(it).trim_matches('"')))
        };
        self.users
            .extend((0..program.functions.len()).filter(names_one));
        self.users.sort_unstable();
        self.users.dedup();
    }

    fn add_aliases(&mut self, program: &Program<'a>) {
        self.add_macros(program, self.names.clone());
        let names = Names::new(&self.names);
        let uses_api = |&id: &GlobalId| {
            let global = &program.globals[id];
            let Range { start, end } = global.outline.declaration;
            let value = (start..end).find(|&at| global.file.code[at].symbol == b'=');
            value.is_some_and(|at| mentions(program, &self.chosen, &names, global.file, at..end))
        };
        self.globals = (0..program.globals.len()).filter(uses_api).collect();
        (self.names).extend(
            self.globals
                .iter()
                .map(|&id| program.globals[id].outline.name),
        );
    }

    /// Adds the macros that lead to these names, and gives both.
    fn add_macros(
        &mut self,
        program: &Program<'a>,
        mut all: FxHashSet<&'a str>,
    ) -> FxHashSet<&'a str> {
        let mut latest = all.clone();
        for _ in 0..MAX_MACRO_NESTING {
            let names = Names::new(&latest);
            let mut found = FxHashSet::default();
            for file in program.files.iter().filter(|it| it.may_have(&names.filter)) {
                found.extend(
                    names
                        .within_macros(file)
                        .map(|(it, _)| file.spelling(&it.name)),
                );
            }
            found.retain(|it| self.names.insert(it));
            if found.is_empty() {
                break;
            }
            all.extend(&found);
            latest = found;
        }
        all
    }

    /// Those that are not chosen yet.
    fn users_of(&self, program: &Program<'a>, names: &FxHashSet<&'a str>) -> Vec<FunctionId> {
        let names = Names::new(names);
        let files = Vec::from_iter(program.files.iter().map(|it| it.may_have(&names.filter)));
        let joins = |&id: &FunctionId| {
            let function = &program.functions[id];
            !self.chosen[id]
                && files[function.file.number as usize]
                && mentions(
                    program,
                    &self.chosen,
                    &names,
                    function.file,
                    function.range(),
                )
        };
        (0..program.functions.len()).filter(joins).collect()
    }

    fn find_entries(&mut self, program: &Program<'a>) {
        let chosen_names = self
            .functions
            .iter()
            .map(|&id| program.functions[id].outline.name)
            .collect();
        let names = Names::new(&chosen_names);
        // For each name that is used, whether all its users are followed.
        let mut followed: FxHashMap<&str, bool> = FxHashMap::default();
        let mut note = |file: &File<'a>, code: &[Lexeme], at: usize, is_followed: bool| {
            let is_call = code.get(at + 1).is_some_and(|next| next.symbol == b'(');
            *followed.entry(file.spelling(&code[at])).or_insert(true) &= is_followed && is_call;
        };
        let is_read = Vec::from_iter(program.files.iter().map(|it| it.may_have(&names.filter)));
        let functions = (program.functions.iter().zip(&self.chosen))
            .map(|(it, &chosen)| (it.file, it.range(), chosen));
        let globals =
            (program.globals.iter()).map(|it| (it.file, it.outline.declaration.clone(), false));
        for (file, range, is_followed) in functions.chain(globals) {
            if is_read[file.number as usize] {
                (names.within(file, range)).for_each(|at| note(file, &file.code, at, is_followed));
            }
        }
        for file in program
            .files
            .iter()
            .filter(|it| is_read[it.number as usize])
        {
            (names.within_macros(file)).for_each(|(it, at)| note(file, &it.body, at, true));
        }
        let has_main = program.has_main();
        for &id in &self.functions {
            let outline = program.functions[id].outline;
            let users = followed.get(outline.name);
            if users != Some(&true) {
                self.entries.insert(id);
            }
            if users.is_none() && outline.name != "main" && outline.class != Some(outline.name) {
                self.uncalled.insert(id);
            }
            // Large programs have plug-ins, and the loader calls constructors.
            let is_free = outline.class.is_none()
                && outline.name != "main"
                && (outline.is_static || self.is_small);
            let is_loaded = || {
                program.functions[id]
                    .file
                    .text
                    .as_str()
                    .contains("(constructor")
            };
            if users.is_none() && has_main && is_free && !is_loaded() {
                self.unused.insert(id);
            }
        }
    }
}

fn mentions<'a>(
    program: &Program,
    chosen: &[bool],
    names: &Names<'_, 'a>,
    file: &File<'a>,
    range: Range<usize>,
) -> bool {
    let (code, start) = (&file.code[range.clone()], range.start);
    names.within(file, range).map(|at| at - start).any(|at| {
        let name = file.spelling(&code[at]);
        let called = code.get(at + 1).is_some_and(|next| next.symbol == b'(');
        let member = at > 0 && matches!(file.spelling(&code[at - 1]), "." | "->");
        // A method of the package counts only once it is known to lead to the API.
        let is_own = |&id: &FunctionId| program.functions[id].outline.class.is_none() || chosen[id];
        let mut namesakes = program.function_names.get(name).into_iter().flatten();
        if program.watched.contains(name) && !namesakes.any(is_own) {
            names_the_api(file.text.as_str(), code, at)
        } else if joins_signals(file.text.as_str(), &code[at..]) {
            false
        } else if program.api.qualified.contains(name) && !program.function_names.contains_key(name)
        {
            at > 1 && program.api.is_qualified(file.spelling(&code[at - 2]), name)
        } else {
            called || !member
        }
    })
}

fn hubs<'a>(program: &Program<'a>, among: &[FunctionId]) -> FxHashSet<&'a str> {
    let functions = among.iter().map(|&id| &program.functions[id]);
    let large = functions
        .filter(|it| it.code().len() > HUB_SIZE)
        .map(|it| it.outline.name)
        .collect();
    let names = Names::new(&large);
    let mut calls: FxHashMap<&str, usize> = FxHashMap::default();
    for file in program.files.iter().filter(|it| it.may_have(&names.filter)) {
        for at in names.within(file, 0..file.code.len()) {
            *calls.entry(file.spelling(&file.code[at])).or_default() += 1;
        }
    }
    calls
        .into_iter()
        .filter_map(|(name, count)| (count > HUB_CALLS).then_some(name))
        .collect()
}
