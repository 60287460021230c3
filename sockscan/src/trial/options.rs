//! Finds what a variable, a member or a key of a configuration is when the user says nothing.
//!
//! It goes by names alone, over all the writes in the package. One that is neither plainly a
//! default nor the user's leaves the value unknown.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::flow::Value;
use crate::program::{Definition, FunctionId, GlobalId, Program};
use crate::source::{Enumerator, File, FunctionOutline, Kind, Lexeme, integer, name_hash};
use crate::vocabulary::{self, Names, has_part, is_named_as_option};

/// A name that is written more often than this is no option.
const MAX_WRITES: usize = 24;
const MAX_ROW: usize = 60;
/// A function with one of these reads the command line, the environment or a configuration.
const READERS: Names = &[
    "argv",
    "optarg",
    "getopt",
    "getopt_long",
    "getenv",
    "strcmp",
    "strcasecmp",
    "strncmp",
    "strncasecmp",
];
/// Parts of the names of such functions, and of those that give things their first values.
const PARSERS: Names = &[
    "parse", "opt", "arg", "conf", "cmd", "command", "load", "read",
];
const STARTERS: Names = &["init", "new", "default", "create", "alloc", "reset"];
/// The rows of `getopt_long`, popt and GLib hold no default.
const PLAIN_ROWS: Names = &["noargument", "requiredargument", "poptarg", "goptionarg"];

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
    keys: RefCell<FxHashMap<&'a str, Option<i64>>>,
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
            keys: RefCell::default(),
        }
    }

    pub fn default_of_member(&self, name: &'a str) -> Option<i64> {
        (self.program.relevance.is_small || is_named_as_option(name))
            .then(|| self.writes_of_member(name).default())?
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
        let with = |all| {
            Rc::new(Writes {
                all,
                is_option: is_named_as_option(name),
                is_global: global.is_some(),
            })
        };
        // Members that are copied from each other must not be asked about for ever.
        self.known
            .borrow_mut()
            .insert((name, global), with(vec![(None, Write::Unclear)]));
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
            let mentions = self.mentions[file.number as usize].get_or_init(|| mentions(file));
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
        let mut all = Vec::new();
        for &(file, at) in places.iter().filter(|_| places.len() <= MAX_WRITES) {
            let function = self.program.function_id_at(file.site(&file.code[at]));
            all.extend(
                self.write_at(file, at, function.map(|it| &self.program.functions[it]))
                    .map(|it| (function, it)),
            );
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
        let writes = with(all);
        self.known
            .borrow_mut()
            .insert((name, global), writes.clone());
        writes
    }

    /// None if it changes nothing.
    fn write_at(
        &self,
        file: &'a File<'a>,
        at: usize,
        function: Option<&Definition<'a, FunctionOutline<'a>>>,
    ) -> Option<Write> {
        let operator = file.word(at + 1);
        let is_initialiser = matches!(operator, "(" | "{");
        if !is_initialiser && !is_assignment(file, &file.code[at + 1]) {
            return Some(self.by_address(file, at, function.is_some()));
        }
        let value = rest_of(&file.code[at + 2..], true);
        let constant = self
            .constant(file, value)
            .filter(|_| operator == "=" || is_initialiser);
        let Some(function) = function else {
            return Some(constant.map_or(Write::Unclear, Write::Default));
        };
        let previous = file.code[at - 1];
        if previous.kind == Kind::Name && file.spelling(&previous) != "else" {
            // A local variable of the same name.
            return None;
        }
        let name = function.outline.name;
        let is_starter = has_part(name, STARTERS) || function.outline.class == Some(name);
        let is_setter = !is_starter
            && (is_named_as_option(name)
                || has_part(name, &["set", "enable", "disable"])
                    && !has_part(name, &["setup", "settings"]));
        let reads = || {
            function.words().any(|it| READERS.contains(&it))
                || (has_part(name, PARSERS) && !is_starter)
        };
        let before = file
            .code
            .get(function.outline.body.start..at)
            .unwrap_or_default();
        let depth: i32 = before
            .iter()
            .map(|it| i32::from(it.symbol == b'{') - i32::from(it.symbol == b'}'))
            .sum();
        let start = before
            .iter()
            .rposition(|it| b";{}".contains(&it.symbol))
            .map_or(0, |it| it + 1);
        let is_guarded = before[start..]
            .iter()
            .any(|it| matches!(file.spelling(it), "if" | "else" | "case" | "default"));
        let is_designator = file.word(at - 1) == "." && b"{,".contains(&file.code[at - 2].symbol);
        let is_conditional = !is_designator && (depth > 1 || is_guarded);
        Some(match constant {
            _ if is_setter && self.is_called_for_user(name) => Write::ByUser,
            _ if is_setter => Write::Unclear,
            Some(default) if !is_conditional => Write::Default(default),
            _ if is_conditional && reads() => Write::ByUser,
            Some(default)
                if is_starter && !is_guarded && depth == 2 && is_after_allocation(file, before) =>
            {
                Write::Default(default)
            }
            Some(_) => Write::Unclear,
            None => return self.computed(file, file.word(at), value, function),
        })
    }

    /// Whether the package calls a setter, if at all, only as it reads the user's options.
    fn is_called_for_user(&self, setter: &str) -> bool {
        let hash = name_hash(setter);
        let functions = self
            .program
            .functions
            .iter()
            .filter(|it| it.file.names.may_hold(hash));
        functions.into_iter().all(|function| {
            let calls = function
                .code()
                .iter()
                .any(|it| it.hash() == hash && function.file.spelling(it) == setter);
            !calls
                || function.outline.name == setter
                || function.words().any(|it| READERS.contains(&it))
        })
    }

    /// A write of something other than a constant: a copy, a parameter or a look-up.
    fn computed(
        &self,
        file: &'a File<'a>,
        name: &str,
        value: &[Lexeme],
        function: &Definition<'a, FunctionOutline<'a>>,
    ) -> Option<Write> {
        let last = value.last().map_or("", |it| file.spelling(it));
        let key = value
            .iter()
            .position(|it| it.kind == Kind::String && is_named_as_option(file.spelling(it)));
        let default = match (value, key) {
            ([.., arrow, _], _)
                if matches!(file.spelling(arrow), "." | "->")
                    && value.len() < 8
                    && value[0].kind == Kind::Name =>
            {
                if last == name && self.program.global_named(name, file.number).is_none() {
                    return None;
                }
                self.default_of_member(last)
            }
            ([_], _) => {
                let parameters =
                    rest_of(&function.header()[1..], false).split(|it| it.symbol == b',');
                let position = parameters
                    .into_iter()
                    .position(|it| it.iter().any(|it| file.spelling(it) == last));
                let id = self.program.function_id_at(function.site());
                position
                    .zip(id)
                    .and_then(|(at, id)| self.default_argument(id, at))
            }
            (_, Some(at)) => {
                let fallback = value
                    .get(at + 2..)
                    .map(|it| rest_of(it, true))
                    .filter(|it| it.len() == 1 && file.spelling(&it[0]) != "NULL");
                let in_table = self.default_of_key(file.spelling(&value[at]).trim_matches('"'));
                in_table.or_else(|| self.constant(file, fallback?))
            }
            _ if value
                .iter()
                .any(|it| matches!(file.spelling(it), "optarg" | "argv")) =>
            {
                return Some(Write::ByUser);
            }
            _ => None,
        };
        Some(default.map_or(Write::Unclear, Write::Option))
    }

    fn by_address(&self, file: &'a File<'a>, at: usize, is_in_function: bool) -> Write {
        let start = at.saturating_sub(MAX_ROW);
        let mut depth = 0;
        let open = file.code[start..at].iter().rposition(|it| {
            depth += i32::from(it.symbol == b')') - i32::from(it.symbol == b'(');
            it.symbol == b'{' || it.symbol == b';' || (is_in_function && depth < 0)
        });
        let row = rest_of(&file.code[open.map_or(start, |it| start + it + 1)..], false);
        match self.stated_default(file, row) {
            _ if !row.iter().any(|it| it.kind == Kind::String) => Write::Unclear,
            _ if row.iter().any(|it| has_part(file.spelling(it), PLAIN_ROWS)) => Write::ByUser,
            Some(default) => Write::Option(default),
            None => Write::ByTable,
        }
    }

    /// The one yes or no in a row of a table.
    fn stated_default(&self, file: &File, row: &[Lexeme]) -> Option<i64> {
        let mut answers =
            row.iter()
                .filter_map(|it| match &*file.spelling(it).to_ascii_lowercase() {
                    "\"yes\"" | "\"on\"" | "\"true\"" | "\"1\"" | "true" | "cfg_true" => Some(1),
                    "\"no\"" | "\"off\"" | "\"false\"" | "\"0\"" | "false" | "cfg_false" => Some(0),
                    _ => None,
                });
        let first = answers.next()?;
        answers.all(|it| it == first).then_some(first)
    }

    /// From the rows and the calls that have the key.
    pub fn default_of_key(&self, key: &'a str) -> Option<i64> {
        *self
            .keys
            .borrow_mut()
            .entry(key)
            .or_insert_with(|| self.find_default_of_key(key))
    }

    fn find_default_of_key(&self, key: &str) -> Option<i64> {
        let ends = [key, key.rsplit('.').next()?].map(|it| format!("\"{it}\""));
        let mut found = Vec::new();
        let finder = memchr::memmem::Finder::new(&ends[1].as_bytes()[1..]);
        for file in self.program.files {
            for offset in finder.find_iter(file.text.as_str().as_bytes()) {
                let at = file.code.partition_point(|it| it.end as usize <= offset);
                // A call that sets the key gives no default.
                let is_setter = file.word(at.wrapping_sub(1)) == "("
                    && has_part(file.word(at.wrapping_sub(2)), &["set"])
                    && !has_part(file.word(at.wrapping_sub(2)), &["settings", "default"]);
                if is_setter || !ends.iter().any(|it| it == file.word(at)) {
                    continue;
                }
                let row = rest_of(&file.code[at..], false);
                let head = file.code[at.saturating_sub(MAX_ROW / 4)..at]
                    .iter()
                    .chain(row);
                let is_boolean = head
                    .filter(|it| it.kind == Kind::Name)
                    .any(|it| has_part(file.spelling(it), &["bool"]));
                let number = row
                    .iter()
                    .rfind(|it| it.kind == Kind::Number)
                    .and_then(|it| integer(file.spelling(it)));
                found.extend(
                    self.stated_default(file, row)
                        .or(number.filter(|it| is_boolean && *it < 2)),
                );
            }
        }
        found.dedup();
        (found.len() == 1).then(|| found[0])
    }

    /// From the declaration of a C++ function, which its definition does not repeat.
    pub fn default_argument(&self, id: FunctionId, position: usize) -> Option<i64> {
        let function = &self.program.functions[id];
        let stem = |file: &File<'a>| {
            file.text
                .path
                .rsplit('/')
                .next()
                .and_then(|it| it.split('.').next())
        };
        let hash = name_hash(function.outline.name);
        let arity = rest_of(&function.header()[1..], false)
            .split(|it| it.symbol == b',')
            .count();
        let near = self
            .program
            .files
            .iter()
            .filter(|it| !function.file.is_c() && stem(it) == stem(function.file));
        near.into_iter().find_map(|file| {
            let named = (0..file.code.len()).filter(|&at| {
                file.code[at].hash() == hash
                    && file.word(at) == function.outline.name
                    && file.word(at + 1) == "("
            });
            named.into_iter().find_map(|at| {
                let parameters = Vec::from_iter(
                    rest_of(&file.code[at + 2..], false).split(|it| it.symbol == b','),
                );
                let parameter = parameters
                    .get(position)
                    .filter(|_| parameters.len() == arity)?;
                let value = &parameter[parameter.iter().position(|it| it.symbol == b'=')? + 1..];
                self.constant(file, value)
            })
        })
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

/// Whether the innermost block is like `if (made) {`.
fn is_after_allocation(file: &File, before: &[Lexeme]) -> bool {
    let open = before.iter().rposition(|it| it.symbol == b'{').unwrap_or(0);
    let condition = before[..open]
        .iter()
        .rev()
        .take_while(|it| file.spelling(it) != "if")
        .take(12);
    condition.clone().count() < 6
        || condition
            .into_iter()
            .any(|it| has_part(file.spelling(it), &["alloc", "null"]))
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

fn mentions(file: &File) -> Vec<Mention> {
    let mut found = Vec::new();
    let (code, is_c) = (&file.code, file.is_c());
    let mut note = |at: usize| {
        found.extend(
            code.get(at)
                .filter(|it| it.kind == Kind::Name && at > 1 && at + 2 < code.len())
                .map(|it| (it.hash(), at as u32)),
        )
    };
    for at in 1..code.len() {
        match code[at].symbol {
            _ if code[at].kind != Kind::Punct => {}
            b'&' if !matches!(code[at - 1].kind, Kind::Name | Kind::Number) => {
                let mut last = at + 1 + usize::from(file.word(at + 1) == "(");
                while matches!(file.word(last + 1), "." | "->") {
                    last += 2;
                }
                note(last);
            }
            b')' if at > 5
                && code[at - 2].symbol == b','
                && (4..7).any(|back| at >= back && file.word(at - back).contains("offset")) =>
            {
                note(at - 1)
            }
            // A member's initialiser in C++.
            b'}' if !is_c && at > 3 && code[at - 2].symbol == b'{' => note(at - 3),
            _ if is_assignment(file, &code[at]) => note(at - 1),
            _ => {}
        }
    }
    for function in file
        .outline
        .functions
        .iter()
        .filter(|it| it.class == Some(it.name))
    {
        let listed = (function.parameters_at + 1..function.body.start)
            .filter(|&at| code[at].symbol == b'(' && b":,".contains(&code[at - 2].symbol));
        listed.for_each(|at| note(at - 1));
    }
    found
}
