//! A package as a whole: what each name refers to, and trees on demand.

mod calls;
mod relevance;
mod unparsed;

use std::cell::{OnceCell, RefCell};
use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub use calls::WrittenCall;
pub use relevance::Relevance;

use crate::indicators::names_the_api;
use crate::libraries::Api;
use crate::report::{Evidence, Problem};
use crate::source::{
    Enumerator, File, FunctionOutline, Kind, Lexeme, Macro, NameFilter, Site, VariableOutline,
};
use crate::tree::{self, Function, MAX_DEPTH};
use crate::vocabulary;

/// Longer macros are expanded only if they lead to the API; most of them are for logging.
const SHORT_MACRO: usize = 40;

pub type FunctionId = usize;
pub type GlobalId = usize;
type ByName<'a, T> = FxHashMap<&'a str, SmallVec<[T; 1]>>;

pub struct Definition<'a, T> {
    pub file: &'a File<'a>,
    pub outline: &'a T,
    tree: OnceCell<Option<Box<Function<'a>>>>,
    speaks_of_api: OnceCell<bool>,
}

pub struct Program<'a> {
    pub files: &'a [File<'a>],
    pub functions: Vec<Definition<'a, FunctionOutline<'a>>>,
    pub globals: Vec<Definition<'a, VariableOutline<'a>>>,
    /// The API functions that some rule asks about.
    pub watched: FxHashSet<&'static str>,
    pub api: Api,
    pub relevance: Relevance<'a>,
    function_names: ByName<'a, FunctionId>,
    global_names: ByName<'a, GlobalId>,
    macros: ByName<'a, (&'a File<'a>, &'a Macro)>,
    typedefs: FxHashMap<&'a str, &'a str>,
    enumerators: FxHashMap<&'a str, &'a Enumerator<'a>>,
    too_deep: RefCell<Vec<Site>>,
}

impl<'a> Definition<'a, FunctionOutline<'a>> {
    pub fn site(&self) -> Site {
        self.file.site(&self.file.code[self.outline.name_at])
    }

    /// Its parameters and body.
    pub fn code(&self) -> &'a [Lexeme] {
        &self.file.code[self.range()]
    }

    fn range(&self) -> Range<usize> {
        self.outline.parameters_at..self.outline.body.end
    }

    /// The positions in its file at which it may have one of these names.
    fn places(&self, names: &NameFilter) -> impl Iterator<Item = usize> {
        self.file.names.places(names, self.range())
    }

    /// From its parameters up to its body.
    pub fn header(&self) -> &'a [Lexeme] {
        &self.file.code[self.outline.parameters_at..self.outline.body.start]
    }

    pub fn words(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let file = self.file;
        let names = self.code().iter().filter(|it| it.kind == Kind::Name);
        names.map(move |it| file.spelling(it))
    }
}

impl<'a> Program<'a> {
    pub fn new(files: &'a [File<'a>], mut watched: FxHashSet<&'static str>) -> Self {
        let api = Api::of(files);
        watched.extend(&api.functions);
        let functions = definitions(files, |file| &file.outline.functions);
        let globals = definitions(files, |file| &file.outline.variables);
        let macros = files.iter().flat_map(|file| {
            (file.macros.iter()).map(move |it| (file.spelling(&it.name), (file, it)))
        });
        let outlines = || files.iter().map(|file| &file.outline);
        let enumerators = outlines().flat_map(|it| &it.enumerators);
        let mut program = Self {
            files,
            function_names: by_name(
                functions.len(),
                functions.iter().map(|it| it.outline.name).zip(0..),
            ),
            global_names: by_name(
                globals.len(),
                globals.iter().map(|it| it.outline.name).zip(0..),
            ),
            macros: by_name(
                files.iter().map(|it| it.macros.len()).sum::<usize>() / 2,
                macros,
            ),
            typedefs: outlines()
                .flat_map(|it| it.typedefs.iter().copied())
                .collect(),
            enumerators: enumerators.map(|(name, value)| (*name, value)).collect(),
            functions,
            globals,
            watched,
            api,
            relevance: Relevance::default(),
            too_deep: RefCell::default(),
        };
        program.relevance = Relevance::of(&program);
        program
    }

    /// The functions that `name` may mean in `from`: where a package holds several programs,
    /// those whose files are nearest.
    pub fn functions_named(
        &self,
        name: &str,
        from: u32,
        wanted: impl Fn(&FunctionOutline) -> bool,
    ) -> Vec<FunctionId> {
        let all = self.function_names.get(name).into_iter().flatten().copied();
        let fitting = all.filter(|&id| wanted(self.functions[id].outline));
        self.nearest(fitting, from, |id| {
            let function = &self.functions[id];
            (function.file, function.outline.is_static)
        })
    }

    pub fn global_named(&self, name: &str, from: u32) -> Option<GlobalId> {
        let all = self.global_names.get(name)?.iter().copied();
        let place = |id: GlobalId| (self.globals[id].file, self.globals[id].outline.is_static);
        self.nearest(all, from, place).pop()
    }

    /// Those that lead to the API come first. The API's own names are never replaced.
    pub fn macros_named(&self, name: &str, from: u32) -> Vec<(&'a File<'a>, &'a Macro)> {
        let Some(all) = self.macros.get(name) else {
            return Vec::new();
        };
        if self.watched.contains(name) || vocabulary::constant(name).is_some() {
            return Vec::new();
        }
        let mut found = self.nearest(all.iter().copied(), from, |(file, _)| (file, true));
        let leads_to_api = |(file, it): &(&File, &Macro)| {
            (it.body.iter()).any(|word| self.relevance.names.contains(file.spelling(word)))
        };
        found.retain(|it| it.1.body.len() <= SHORT_MACRO || leads_to_api(it));
        if found.len() > 1 {
            found.sort_by_key(|it| !leads_to_api(it));
        }
        found
    }

    /// Of one macro's definitions, one for each TLS library that they call.
    pub fn back_ends<'m>(
        &self,
        definitions: &[(&'m File<'a>, &'m Macro)],
    ) -> Vec<(&'m File<'a>, &'m Macro)> {
        let [(_, first), _, ..] = definitions else {
            return Vec::new();
        };
        let arity = |it: &Macro| it.parameters.as_ref().map(Vec::len);
        let mut seen = FxHashSet::default();
        let is_new = |(file, it): &(&File, &Macro)| {
            let mut described = it
                .body
                .iter()
                .flat_map(|word| self.api.described(file.spelling(word)));
            arity(it) == arity(first)
                && described
                    .next()
                    .is_some_and(|(library, _)| seen.insert(&library.name))
        };
        definitions.iter().copied().filter(is_new).collect()
    }

    /// `place` gives a candidate's file, and whether only that file and its includers see it.
    fn nearest<T: Copy>(
        &self,
        candidates: impl Iterator<Item = T>,
        from: u32,
        place: impl Fn(T) -> (&'a File<'a>, bool),
    ) -> Vec<T> {
        let here = self.files[from as usize].text.path;
        let (mut best, mut found) = (0, Vec::new());
        for candidate in candidates {
            let (file, private) = place(candidate);
            let shared = here
                .bytes()
                .zip(file.text.path.bytes())
                .take_while(|(a, b)| a == b);
            let closeness = match file.number == from {
                true => usize::MAX,
                false if private && !file.is_header() => continue,
                false => shared.filter(|&(byte, _)| byte == b'/').count(),
            };
            if closeness > best {
                best = closeness;
                found.clear();
            }
            if closeness == best {
                found.push(candidate);
            }
        }
        found
    }

    /// For a name that `##` has made.
    pub fn known_name(&self, name: &str) -> Option<&'a str> {
        (self.watched.get(name).copied())
            .or_else(|| crate::libraries::constant_name(name))
            .or_else(|| self.function_names.get_key_value(name).map(|(it, _)| *it))
            .or_else(|| self.macros.get_key_value(name).map(|(it, _)| *it))
    }

    /// Whether it has a `main`, and so is not only a library.
    pub fn has_main(&self) -> bool {
        self.function_names.contains_key("main")
    }

    /// The tag behind a typedef, so that both name one type.
    pub fn tag(&self, type_name: &'a str) -> &'a str {
        self.typedefs.get(type_name).unwrap_or(&type_name)
    }

    pub fn enumerator(&self, name: &str) -> Option<&'a Enumerator<'a>> {
        self.enumerators.get(name).copied()
    }

    /// Whether a function names an address or a constant of the API.
    pub fn speaks_of_api(&self, id: FunctionId) -> bool {
        let function = &self.functions[id];
        *function
            .speaks_of_api
            .get_or_init(|| self.relevance.speaks_of_api(function))
    }

    pub fn tree(&self, id: FunctionId) -> Option<&Function<'a>> {
        let Definition {
            file,
            outline,
            tree,
            ..
        } = &self.functions[id];
        let parse = || {
            let body = tree::expand(self, file, &file.code[outline.body.clone()]);
            let header = tree::expand(self, file, self.functions[id].header());
            let parsed = tree::parse_function(&header, &body, !file.is_c());
            let Some(function) = parsed else {
                self.too_deep.borrow_mut().push(self.functions[id].site());
                return None;
            };
            let result = &file.code[outline.start..outline.name_at];
            let returns_bool = result.iter().any(|it| file.spelling(it) == "bool");
            Some(Box::new(Function {
                returns_bool,
                ..function
            }))
        };
        tree.get_or_init(parse).as_deref()
    }

    pub fn declaration(&self, id: GlobalId) -> Option<&Function<'a>> {
        let Definition {
            file,
            outline,
            tree,
            ..
        } = &self.globals[id];
        let parse = || {
            let mut tokens = tree::expand(self, file, &file.code[outline.declaration.clone()]);
            if let Some((text, first)) = outline.record.zip(tokens.first().copied()) {
                tokens.insert(
                    0,
                    tree::Token {
                        kind: Kind::Name,
                        text,
                        ..first
                    },
                );
            }
            tree::parse_function(&[], &tokens, !file.is_c()).map(Box::new)
        };
        tree.get_or_init(parse).as_deref()
    }

    /// Whether it is like `static int mode = SSL_VERIFY_NONE;`, and its file never changes it.
    pub fn is_fixed_setting(&self, id: GlobalId) -> bool {
        let Definition { file, outline, .. } = self.globals[id];
        let [.., name, _, value] = &file.code[outline.declaration.clone()] else {
            return false;
        };
        let value = file.spelling(value);
        let is_setting = outline.is_static
            && !file.is_header()
            && value.contains('_')
            && vocabulary::constant(value).is_some();
        let changes = |around: &[Lexeme]| {
            let [before, word, after] = [0, 1, 2].map(|at| file.spelling(&around[at]));
            let assigns = after.ends_with('=') && tree::compare(after, 0, 0).is_none();
            word == outline.name && around[1].start != name.start && (assigns || before == "&")
        };
        is_setting && !file.code.windows(3).any(changes)
    }

    /// Each use of one of these watched names in an expression, whether or not it is reached.
    pub fn references(&self, names: &[&str]) -> Vec<tree::Token<'a>> {
        let functions = self.relevance.users.iter().filter_map(|&id| self.tree(id));
        let globals = self
            .relevance
            .globals
            .iter()
            .filter_map(|&id| self.declaration(id));
        let tokens = functions.chain(globals).flat_map(|it| &it.names);
        tokens
            .filter(|it| names.contains(&it.text))
            .copied()
            .collect()
    }

    /// False for a name that is only taken as a pointer, or that comes from a macro.
    pub fn is_called(&self, name: &tree::Token) -> bool {
        let code = &self.files[name.site.file as usize].code;
        let after = code.partition_point(|it| it.start <= name.site.offset);
        name.site == name.written && code.get(after).is_some_and(|it| it.symbol == b'(')
    }

    /// The first place where code or a macro has one of these API names.
    pub fn first_mention(&self, names: &[&str]) -> Option<Site> {
        let filter: NameFilter = names.iter().copied().collect();
        self.files
            .iter()
            .filter(|it| it.may_have(&filter))
            .find_map(|file| {
                let named = |code: &[Lexeme], at: usize| {
                    (names.contains(&file.spelling(&code[at]))
                        && names_the_api(file.text.as_str(), code, at))
                    .then(|| file.site(&code[at]))
                };
                let mut in_macros = file.places_in_macros(&filter);
                (file.places(&filter).find_map(|at| named(&file.code, at)))
                    .or_else(|| in_macros.find_map(|(it, at)| named(&it.body, at)))
            })
    }

    /// As [`Self::first_mention`] for watched names, but only within functions, and quicker.
    pub fn first_use(&self, names: &[&str]) -> Option<Site> {
        let filter: NameFilter = names.iter().copied().collect();
        self.relevance.users.iter().find_map(|&id| {
            let function = &self.functions[id];
            let (file, mut places) = (function.file, function.places(&filter));
            Some(file.site(&file.code[places.find(|&at| names.contains(&file.word(at)))?]))
        })
    }

    pub fn function_at(&self, site: Site) -> Option<&Definition<'a, FunctionOutline<'a>>> {
        self.function_id_at(site).map(|id| &self.functions[id])
    }

    pub fn function_id_at(&self, site: Site) -> Option<FunctionId> {
        let id = self
            .functions
            .partition_point(|it| it.site() <= site)
            .checked_sub(1)?;
        let function = &self.functions[id];
        (function.file.site(function.code().last()?) >= site).then_some(id)
    }

    /// The names of a struct's first members, as far as they are plain.
    pub fn members(&self, type_name: &'a str) -> Vec<&'a str> {
        let tag = self.tag(type_name);
        let found = self.files.iter().find_map(|file| {
            let (_, open) = file.outline.records.iter().find(|(it, _)| *it == tag)?;
            Some((file, &file.code[open + 1..]))
        });
        let Some((file, code)) = found else {
            return Vec::new();
        };
        let plain = code
            .windows(2)
            .take_while(|it| !b"{}([:".contains(&it[0].symbol) && !it[0].is_marker());
        let names = plain.filter(|it| b",;=".contains(&it[1].symbol) && it[0].kind == Kind::Name);
        names.map(|it| file.spelling(&it[0])).collect()
    }

    pub fn evidence(&self, site: Site, note: &str) -> Evidence {
        self.files[site.file as usize]
            .text
            .evidence(site.offset, note)
    }

    pub fn problems(&self) -> Vec<Problem> {
        let problem = |site: Site, message: String| {
            let Evidence { file, line, .. } = self.evidence(site, "");
            Problem {
                path: format!("{file}:{line}"),
                message,
            }
        };
        let too_deep = self.too_deep.take().into_iter().map(|it| {
            problem(
                it,
                format!("this function nests more than {MAX_DEPTH} deep; not checked"),
            )
        });
        let unparsed = self.unparsed().into_iter().map(|it| {
            problem(
                it,
                "the code here could not be parsed, and may not have been checked".into(),
            )
        });
        too_deep.chain(unparsed).collect()
    }
}

fn definitions<'a, T>(
    files: &'a [File<'a>],
    part: impl Fn(&'a File<'a>) -> &'a Vec<T>,
) -> Vec<Definition<'a, T>> {
    let each = |file| {
        part(file).iter().map(move |outline| Definition {
            file,
            outline,
            tree: OnceCell::new(),
            speaks_of_api: OnceCell::new(),
        })
    };
    files.iter().flat_map(each).collect()
}

/// `count` is a guess at the number of names, which spares the table most of its growing.
fn by_name<'a, T>(count: usize, entries: impl Iterator<Item = (&'a str, T)>) -> ByName<'a, T> {
    let mut map = ByName::with_capacity_and_hasher(count, Default::default());
    for (name, entry) in entries {
        map.entry(name).or_default().push(entry);
    }
    map
}
