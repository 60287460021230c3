//! The part of GNU make that decides what a module is made of: variables, conditionals, includes.

use std::cell::Cell;
use std::sync::Arc;

use prequel_reduce::file_name;
use prequel_syntax::includes::normalise;
use rustc_hash::FxHashMap;

use super::functions::{closing, split_outside, stem};
use super::{DOUBTFUL, UNKNOWN, likely_places};
use crate::Kernel;
use crate::driver::{Driver, folder_of, own_path, rooted};

/// How deeply includes and references to variables may be nested.
pub(super) const MAX_DEPTH: usize = 64;
/// How many bytes all expansions of one build file may produce.
const MAX_EXPANDED: usize = 64 << 20;

#[derive(Clone, Default)]
struct Variable {
    /// Each text that was assigned or appended, and whether that happened for certain.
    parts: Vec<(String, bool)>,
    /// Set with `:=`, so its parts are expanded already.
    is_simple: bool,
}

#[derive(Clone)]
pub(super) struct Make<'a> {
    driver: &'a Driver,
    pub paths: &'a [&'a str],
    /// The kernel's options, if it is configured.
    configuration: Option<Arc<FxHashMap<String, String>>>,
    variables: FxHashMap<String, Variable>,
    pub files_read: Vec<String>,
    /// What the rules make, as it is written.
    targets: Vec<String>,
    pub top: String,
    pub budget: Cell<usize>,
}

/// An open `ifeq`.
struct Condition {
    holds: Option<bool>,
    /// Whether an earlier branch was taken.
    earlier: Option<bool>,
}

impl<'a> Make<'a> {
    pub fn new(driver: &'a Driver, paths: &'a [&'a str], kernel: Option<&Kernel<'_>>) -> Self {
        let configuration = kernel
            .and_then(|kernel| kernel.file(".config"))
            .map(|text| {
                let text = String::from_utf8_lossy(&text);
                let options = text.lines().filter_map(|line| line.split_once('='));
                Arc::new(
                    options
                        .map(|(name, value)| (name.to_owned(), value.to_owned()))
                        .collect(),
                )
            });
        let mut make = Self {
            driver,
            paths,
            configuration,
            variables: FxHashMap::default(),
            files_read: Vec::new(),
            targets: Vec::new(),
            top: String::new(),
            budget: Cell::new(MAX_EXPANDED),
        };
        let version = kernel.and_then(Kernel::version).map(|it| it.numbers());
        let known = |at: usize| version.map_or(UNKNOWN.to_string(), |it| it[at].to_string());
        for (at, name) in ["VERSION", "PATCHLEVEL", "SUBLEVEL"]
            .into_iter()
            .enumerate()
        {
            make.set(name, &known(at));
        }
        for name in ["KERNELRELEASE", "KERNELVERSION"] {
            make.set(name, &format!("{}.{}.{}", known(0), known(1), known(2)));
        }
        for name in ["ARCH", "SRCARCH"] {
            make.set(
                name,
                kernel.map_or(&UNKNOWN.to_string(), |it| it.architecture()),
            );
        }
        // A makefile tests it to see that a compiler is about to run.
        make.set("NOSTDINC_FLAGS", "-nostdinc");
        make.set("srctree", ".");
        make.set("objtree", ".");
        make.set_from_commands();
        make
    }

    /// A module's own option is often set where make is called: `make CONFIG_FOO=m`.
    fn set_from_commands(&mut self) {
        for path in ["Makefile", "dkms.conf"] {
            let text = self.driver.text(path).unwrap_or_default();
            let lines = logical_lines(&text);
            let calls = lines
                .iter()
                .filter(|it| it.contains("MAKE") || it.contains("make "));
            for word in calls.flat_map(|line| line.split([' ', '\t', '"', '\''])) {
                if let Some((name, value @ ("y" | "m"))) = word.split_once('=') {
                    self.set(name, value);
                }
            }
        }
    }

    pub fn set(&mut self, name: &str, value: &str) {
        let parts = vec![(value.to_owned(), true)];
        (self.variables).insert(
            name.to_owned(),
            Variable {
                parts,
                is_simple: true,
            },
        );
    }

    pub fn read_as_kbuild(&mut self, file: &str, top: &str) {
        top.clone_into(&mut self.top);
        for name in ["M", "KBUILD_EXTMOD", "PWD", "CURDIR"] {
            self.set(name, &rooted(top));
        }
        for name in ["src", "obj"] {
            self.set(name, &rooted(folder_of(file)));
        }
        self.read(file, true, 0);
    }

    /// The words of these variables.
    pub fn words(&self, names: &[&str]) -> Vec<String> {
        let values: Vec<_> = names.iter().map(|name| self.value(name, &[], 0)).collect();
        values
            .iter()
            .flat_map(|it| it.split_whitespace())
            .map(str::to_owned)
            .collect()
    }

    /// The same, as a shell would pass them to the compiler.
    pub fn options(&self, names: &[&str]) -> Vec<String> {
        let words = self.words(names);
        shlex::split(&words.join(" ")).unwrap_or(words)
    }

    /// Whether a rule of the driver's own makes a file of this name, in any folder.
    pub fn has_rule_for(&self, path: &str) -> bool {
        let name = file_name(path);
        let makes = |target: &str| stem(file_name(target), '%', name).is_some();
        (self.targets.iter()).any(|it| self.expand(it, &[], 0).split_whitespace().any(makes))
    }

    fn read(&mut self, file: &str, certain: bool, depth: usize) {
        let is_new = depth < MAX_DEPTH && !self.files_read.iter().any(|read| read == file);
        let Some(text) = self.driver.text(file).filter(|_| is_new) else {
            return;
        };
        self.files_read.push(file.to_owned());
        let mut open: Vec<Condition> = Vec::new();
        let (mut lines, mut in_rule) = (logical_lines(&text).into_iter(), false);
        while let Some(line) = lines.next() {
            if in_rule && line.starts_with('\t') || line.trim().is_empty() {
                continue;
            }
            let (word, rest) = first_word(&line);
            if self.conditional(word, rest, &mut open) {
                continue;
            }
            let is_dead = open.iter().any(|it| it.holds == Some(false));
            let certain = certain && open.iter().all(|it| it.holds.is_some());
            match word {
                "define" => {
                    let body: Vec<_> = lines
                        .by_ref()
                        .take_while(|it| it.trim() != "endef")
                        .collect();
                    if !is_dead {
                        self.assign(first_word(rest).0, "=", &body.join(" "), certain);
                    }
                }
                _ if is_dead => {}
                "include" | "-include" | "sinclude" => {
                    self.set("MAKEFILE_LIST", &rooted(file));
                    for given in self.expand(rest, &[], 0).split_whitespace() {
                        let plain = given.replace(DOUBTFUL, "");
                        let found = likely_places(&plain, &self.top);
                        for path in found.iter().filter_map(|it| own_path(it)) {
                            self.read(
                                &normalise(path),
                                certain && !given.contains(DOUBTFUL),
                                depth + 1,
                            );
                        }
                    }
                }
                _ => {
                    self.set("MAKEFILE_LIST", &rooted(file));
                    let is_prefixed = matches!(word, "export" | "override");
                    in_rule = self.statement(if is_prefixed { rest } else { &line }, certain);
                }
            }
        }
    }

    /// Follows the line if it is part of a conditional, and says whether it is.
    fn conditional(&self, word: &str, rest: &str, open: &mut Vec<Condition>) -> bool {
        match word {
            "ifeq" | "ifneq" | "ifdef" | "ifndef" => open.push(Condition {
                holds: self.test(word, rest),
                earlier: Some(false),
            }),
            "else" => {
                let (word, rest) = first_word(rest);
                let own = if word.is_empty() {
                    Some(true)
                } else {
                    self.test(word, rest)
                };
                if let Some(last) = open.last_mut() {
                    last.earlier = match (last.earlier, last.holds) {
                        (Some(true), _) | (_, Some(true)) => Some(true),
                        (earlier, holds) => earlier.and(holds),
                    };
                    last.holds = match (last.earlier, own) {
                        (Some(true), _) | (_, Some(false)) => Some(false),
                        (earlier, own) => earlier.and(own),
                    };
                }
            }
            "endif" => drop(open.pop()),
            _ => return false,
        }
        true
    }

    fn test(&self, word: &str, operand: &str) -> Option<bool> {
        let expand = |text: &str| self.expand(text, &[], 0).trim().to_owned();
        let (left, right) = if word.ends_with("def") {
            (
                self.value(&expand(operand), &[], 0).trim().to_owned(),
                String::new(),
            )
        } else if operand.starts_with('(') {
            let sides = split_outside(&operand[1..closing(operand)?], 2);
            (expand(sides.first()?), expand(sides.get(1)?))
        } else {
            let mut sides = operand.split(['"', '\'']).skip(1).step_by(2);
            (expand(sides.next()?), expand(sides.next()?))
        };
        let is_vague = |text: &str| text.contains([UNKNOWN, DOUBTFUL]);
        let has_text =
            |text: &str| !text.contains(DOUBTFUL) && text.contains(|it| it != UNKNOWN && it != ' ');
        let differ = (left.is_empty() && has_text(&right)) || (right.is_empty() && has_text(&left));
        let equal = (differ || !(is_vague(&left) || is_vague(&right))).then_some(left == right)?;
        Some(equal == matches!(word, "ifeq" | "ifndef"))
    }

    /// Follows an assignment, and says whether the line starts a rule instead.
    fn statement(&mut self, line: &str, certain: bool) -> bool {
        let mut at = 0;
        while let Some(found) = line[at..].find(['$', ':', '=']) {
            at += found;
            let rest = &line[at..];
            if let Some(reference) = rest.strip_prefix('$') {
                at += 1 + closing(reference).unwrap_or(0);
                continue;
            }
            let Some(colons) = ["=", ":=", "::="]
                .iter()
                .position(|it| rest.starts_with(it))
            else {
                self.targets.push(line[..at].to_owned());
                return true;
            };
            let name = line[..at].trim_end_matches(['+', '?', '!']);
            let operator = if colons > 0 {
                ":="
            } else {
                &line[name.len()..=at]
            };
            self.assign(name, operator, rest[colons + 1..].trim(), certain);
            break;
        }
        false
    }

    fn assign(&mut self, written: &str, operator: &str, text: &str, mut certain: bool) {
        let mut name = self.expand(written, &[], 0).trim().to_owned();
        // An option of `obj-$(OPTION)` that these files never set is the module's own, and whoever
        // builds it sets that. For a second object it may as well be the kernel's.
        let option = written
            .trim()
            .trim_start_matches("obj-")
            .trim_matches(['$', '(', ')', '{', '}']);
        let is_unset = name == "obj-" && !self.variables.contains_key(option);
        let mut operator = operator;
        if let Some((list, ending)) = name.rsplit_once('-')
            && (is_unset || ending.contains([UNKNOWN, DOUBTFUL]))
        {
            let is_top = self
                .files_read
                .first()
                .is_some_and(|file| folder_of(file) == self.top);
            let is_first = is_top && list == "obj" && self.words(&["obj-m", "obj-y"]).is_empty();
            certain &= is_first;
            (name, operator) = (format!("{list}-y"), "+=");
        }
        let is_set = self.variables.contains_key(&name) || self.option(&name).is_some();
        let is_simple = match operator {
            "?=" if is_set => return,
            "+=" => self.variables.get(&name).is_some_and(|it| it.is_simple),
            operator => operator == ":=",
        };
        let text = match operator {
            "!=" => UNKNOWN.to_string(),
            _ if is_simple => self.expand(text, &[], 0),
            _ => text.to_owned(),
        };
        let variable = self.variables.entry(name).or_default();
        variable.is_simple = is_simple;
        if operator != "+=" {
            variable.parts.retain(|_| !certain);
            variable.parts.iter_mut().for_each(|part| part.1 = false);
        }
        variable.parts.push((text, certain));
    }

    fn option(&self, name: &str) -> Option<&String> {
        self.configuration.as_ref()?.get(name)
    }

    /// `locals` are the variables of the `foreach` and `call` that are being expanded.
    pub fn value(&self, name: &str, locals: &[(String, String)], depth: usize) -> String {
        if let Some((_, value)) = locals.iter().rfind(|(local, _)| local == name) {
            return value.clone();
        }
        let Some(variable) = self.variables.get(name) else {
            let is_open = self.configuration.is_none() && name.starts_with("CONFIG_");
            return match self.option(name) {
                None if is_open || name.contains([UNKNOWN, DOUBTFUL]) => UNKNOWN.to_string(),
                value => value.cloned().unwrap_or_default(),
            };
        };
        let parts = variable.parts.iter().map(|(text, certain)| {
            let text = if variable.is_simple {
                text.clone()
            } else {
                self.expand(text, locals, depth + 1)
            };
            if *certain { text } else { doubted(&text) }
        });
        parts.collect::<Vec<_>>().join(" ")
    }
}

pub(super) fn doubted(text: &str) -> String {
    let words = text
        .split_whitespace()
        .map(|word| format!("{DOUBTFUL}{word}"));
    words.collect::<Vec<_>>().join(" ")
}

fn first_word(line: &str) -> (&str, &str) {
    let line = line.trim();
    let (word, rest) = line.split_at(line.find([' ', '\t', '(']).unwrap_or(line.len()));
    (word, rest.trim())
}

/// The lines with their continuations joined, and without comments.
fn logical_lines(text: &[u8]) -> Vec<String> {
    let text = String::from_utf8_lossy(&prequel_syntax::decode(text)).replace('\r', "");
    let uncommented = |line: &str| {
        let mut marks = line.match_indices('#').map(|(at, _)| at);
        let end = marks.find(|at| !line[..*at].ends_with('\\'));
        line[..end.unwrap_or(line.len())].to_owned()
    };
    text.replace("\\\n", " ").lines().map(uncommented).collect()
}
