//! Finds what a variable, a member or a key of a configuration is when the user says nothing.
//!
//! It goes by names alone, over all the writes in the package. One that is neither plainly a
//! default nor the user's leaves the value unknown.

mod stated;
mod writes;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::flow::Value;
use crate::program::{FunctionId, GlobalId, Program};
use crate::source::{Enumerator, File, Kind, Lexeme, Site, integer, name_hash};
use crate::vocabulary::{self, has_part, is_named_as_option};

/// A name that is written more often than this is no option.
const MAX_WRITES: usize = 24;
const MAX_ROW: usize = 60;

#[derive(Clone, Copy, PartialEq)]
enum Write {
    Default(i64),
    /// The user's value, or else this one.
    Option(i64),
    ByUser,
    /// By the user, or by a default that the table may have.
    ByTable,
    Unclear,
}

pub struct Writes {
    all: Vec<(Option<FunctionId>, Write)>,
    is_option: bool,
    is_global: bool,
    pub default_site: Option<Site>,
}

/// A name that is assigned to, or whose address is taken: its hash and its position.
type Mention = (u16, u32);
/// A member's name, or a global and its name.
type Variable<'a> = (&'a str, Option<GlobalId>);

pub struct Options<'p, 'a> {
    program: &'p Program<'a>,
    /// For each file, once a name has been looked for there.
    mentions: Vec<OnceCell<Vec<Mention>>>,
    known: RefCell<FxHashMap<Variable<'a>, Rc<Writes>>>,
    arrays: RefCell<FxHashMap<&'a str, Option<bool>>>,
    arguments: RefCell<FxHashMap<(FunctionId, usize), Option<i64>>>,
    keys: RefCell<FxHashMap<&'a str, Option<(i64, Site)>>>,
}

impl Writes {
    /// What a constant has become, after the functions that were not seen. None if it stays, and
    /// otherwise its default, if that shows.
    pub fn after(
        &self,
        value: Option<i64>,
        is_seen: impl Fn(FunctionId) -> bool,
    ) -> Option<Option<i64>> {
        let unseen = self
            .all
            .iter()
            .filter(|(it, _)| !it.is_some_and(&is_seen))
            .map(|(_, it)| *it);
        let others = Vec::from_iter(unseen.filter(|&it| Some(it) != value.map(Write::Default)));
        let is_stated = value != Some(0) || self.all.iter().any(|(_, it)| *it == Write::Default(0));
        others.first()?;
        Some(match defaults(&others)[..] {
            _ if others.contains(&Write::Unclear) => None,
            [] if others.contains(&Write::ByTable) && !is_stated => None,
            [default] if value == Some(0) && (self.is_option || self.is_global) => Some(default),
            [default] if Some(default) == value => value,
            [] => value,
            _ => value.filter(|_| !self.is_global),
        })
    }

    fn default(&self) -> Option<i64> {
        let all = Vec::from_iter(self.all.iter().map(|(_, it)| *it));
        let is_settable = all
            .iter()
            .any(|it| matches!(it, Write::ByUser | Write::Option(_)));
        match defaults(&all)[..] {
            _ if all.contains(&Write::Unclear) => None,
            [default] if self.is_option || is_settable => Some(default),
            [] if self.is_option && is_settable && !all.contains(&Write::ByTable) => Some(0),
            _ => None,
        }
    }
}

fn defaults(writes: &[Write]) -> Vec<i64> {
    let mut all = Vec::from_iter(writes.iter().filter_map(|it| {
        if let Write::Default(it) | Write::Option(it) = it {
            Some(*it)
        } else {
            None
        }
    }));
    all.sort_unstable();
    all.dedup();
    all
}

impl<'p, 'a> Options<'p, 'a> {
    pub fn new(program: &'p Program<'a>) -> Self {
        Self {
            program,
            mentions: program.files.iter().map(|_| OnceCell::new()).collect(),
            known: RefCell::default(),
            arrays: RefCell::default(),
            arguments: RefCell::default(),
            keys: RefCell::default(),
        }
    }

    pub fn default_of_member(&self, name: &'a str) -> Option<i64> {
        (self.program.relevance.is_small || is_named_as_option(name))
            .then(|| self.writes_of_member(name).default())?
    }

    /// Whether a member of this name is an array, which is never null. None if only some are.
    pub fn is_array(&self, name: &'a str) -> Option<bool> {
        let find = || {
            let mut kinds = Vec::from_iter(self.program.files.iter().flat_map(|file| {
                let is_declared = move |&at: &usize| {
                    matches!(file.word(at + 1), "[" | ";")
                        && self
                            .program
                            .function_id_at(file.site(&file.code[at]))
                            .is_none()
                };
                let declared = file.places_of(name).filter(is_declared);
                declared.map(move |at| file.word(at + 1) == "[")
            }));
            kinds.dedup();
            (kinds.len() < 2).then(|| kinds == [true])
        };
        *self.arrays.borrow_mut().entry(name).or_insert_with(find)
    }

    pub fn writes_of_member(&self, name: &'a str) -> Rc<Writes> {
        self.writes(name, None)
    }

    pub fn writes_of_global(&self, global: GlobalId) -> Rc<Writes> {
        self.writes(self.program.globals[global].outline.name, Some(global))
    }

    fn writes(&self, name: &'a str, global: Option<GlobalId>) -> Rc<Writes> {
        if let Some(known) = self.known.borrow().get(&(name, global)) {
            return known.clone();
        }
        let with = |all, default_site| {
            Rc::new(Writes {
                all,
                is_option: is_named_as_option(name),
                is_global: global.is_some(),
                default_site,
            })
        };
        // Members that are copied from each other must not be asked about for ever.
        self.known
            .borrow_mut()
            .insert((name, global), with(vec![(None, Write::Unclear)], None));
        let hash = name_hash(name);
        let definition = global.map(|it| &self.program.globals[it]);
        let home = definition
            .filter(|it| it.outline.is_static && !it.file.is_header())
            .map(|it| it.file.number);
        let files = self
            .program
            .files
            .iter()
            .filter(|it| it.names.may_hold(hash) && home.is_none_or(|home| home == it.number));
        let same = files.flat_map(|file| {
            let mentions =
                self.mentions[file.number as usize].get_or_init(|| writes::mentions(file));
            mentions
                .iter()
                .filter(move |it| it.0 == hash)
                .map(move |it| (file, it.1 as usize))
        });
        let places = same.filter(|&(file, at)| {
            let is_member =
                matches!(file.word(at.wrapping_sub(1)), "." | "->") || file.word(at + 1) == ")";
            file.word(at) == name
                && if global.is_some() {
                    !is_member || file.word(at + 1) == ")"
                } else {
                    is_member || !file.is_c()
                }
        });
        let places = Vec::from_iter(places.take(MAX_WRITES + 1));
        let (mut all, mut stated, mut passed_on) = (Vec::new(), None, None);
        for &(file, at) in places.iter().filter(|_| places.len() <= MAX_WRITES) {
            let site = file.site(&file.code[at]);
            let function = self.program.function_id_at(site);
            let write = self.write_at(file, at, function.map(|it| &self.program.functions[it]));
            match write {
                Some(Write::Default(_)) => stated = stated.or(Some(site)),
                Some(Write::Option(_)) => passed_on = passed_on.or(Some(site)),
                _ => {}
            }
            all.extend(write.map(|it| (function, it)));
        }
        let in_macro = || {
            self.program
                .files
                .iter()
                .filter(|it| it.names.may_hold(hash))
                .any(|file| {
                    file.macros.iter().any(|it| {
                        it.body.windows(2).any(|it| {
                            it[0].hash() == hash
                                && file.spelling(&it[0]) == name
                                && is_assignment(file, &it[1])
                        })
                    })
                })
        };
        if places.len() > MAX_WRITES || (global.is_some() && in_macro()) {
            all.push((None, Write::Unclear));
        }
        // Other programs may set a library's variable.
        if definition.is_some_and(|it| {
            !it.outline.is_static
                && !self.program.has_main()
                && it.file.word(it.outline.declaration.start) != "const"
        }) {
            all.push((None, Write::ByUser));
        }
        let writes = with(all, stated.or(passed_on));
        self.known
            .borrow_mut()
            .insert((name, global), writes.clone());
        writes
    }

    /// Whether the package compares something with a constant of this value that is named for a
    /// bad certificate.
    pub fn is_tested_as_distrust(&self, number: i64) -> bool {
        let is_test = |file: &File<'a>, at: usize| {
            matches!(file.word(at - 1), "==" | "!=")
                && has_part(file.word(at), &["cert", "verif", "trust"])
                && self.constant(file, &file.code[at..=at]) == Some(number)
        };
        let tests = |file: &File<'a>| {
            let is_after_operator = |&at: &usize| {
                file.code[at - 1].kind == Kind::Punct && file.code[at - 1].symbol == 0
            };
            (1..file.code.len())
                .filter(is_after_operator)
                .any(|at| is_test(file, at))
        };
        !(-1..=1).contains(&number) && self.program.files.iter().any(tests)
    }

    fn constant(&self, file: &File<'a>, value: &[Lexeme]) -> Option<i64> {
        let word = match value {
            [minus, number] if minus.symbol == b'-' => {
                return integer(file.spelling(number)).map(|it| -it);
            }
            [text] if text.kind == Kind::String => {
                return Some(i64::from(file.spelling(text) != "\"\""));
            }
            [only] => file.spelling(only),
            [.., colons, last] if file.spelling(colons) == "::" && value.len() < 8 => {
                file.spelling(last)
            }
            _ => return None,
        };
        let by_macro = || match self.program.macros_named(word, file.number)[..] {
            [(file, it)] if it.body.len() == 1 => integer(file.spelling(&it.body[0])),
            _ => None,
        };
        match self.program.enumerator(word) {
            Some(&Enumerator::Number(number)) => Some(number),
            _ => integer(word)
                .or_else(|| vocabulary::constant(word).and_then(Value::number))
                .or_else(by_macro),
        }
    }
}

fn is_assignment(file: &File, lexeme: &Lexeme) -> bool {
    lexeme.symbol == b'='
        || (lexeme.kind == Kind::Punct
            && lexeme.symbol == 0
            && matches!(
                file.spelling(lexeme),
                "|=" | "&=" | "^=" | "+=" | "-=" | "++" | "--"
            ))
}

/// Up to the bracket that closes around it, or the end of the statement or, if asked, a comma.
fn rest_of(code: &[Lexeme], stops_at_comma: bool) -> &[Lexeme] {
    let mut depth = 0;
    let length = code.iter().take(MAX_ROW).take_while(|it| {
        depth += i32::from(b"({".contains(&it.symbol)) - i32::from(b")}".contains(&it.symbol));
        depth >= 0 && it.symbol != b';' && !(stops_at_comma && depth == 0 && it.symbol == b',')
    });
    &code[..length.count()]
}
