//! Compile tests, which Kbuild runs to find out which form of an API a kernel has.

use std::collections::BTreeMap;

use prequel_kernel::included_as;
use prequel_syntax::types::resolve;
use prequel_syntax::{Declaration, DeclarationKind, Type};

use super::habits::relative;
use super::{Draft, GuardError, Task, Work};
use crate::code::{edit, includes, tokens};
use crate::migration::{Api, Trouble};

pub const TESTS_FILE: &str = "compat-tests.c";
const TESTS_HEAD: &str =
    "/* Compile tests. The build defines HAVE_X if this file compiles with TEST_HAVE_X. */";
const RUNNER: &str = "compat-test = ";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Probe {
    /// The macro that is defined where the test compiles.
    pub name: String,
    code: String,
    pub passes_on_new: bool,
}

impl Probe {
    pub fn new(task: &Task, work: &Work) -> Option<Self> {
        let (api, trouble) = (work.api, task.migration.trouble);
        let (name, test, passes_on_new) = match (trouble, api) {
            (Trouble::Unreached, _) | (_, Api::Header(_)) => {
                let (header, is_in_new) = telling_header(task, work)?;
                (header.to_owned(), format!("#include <{header}>"), is_in_new)
            }
            (Trouble::Namespace, _) | (_, Api::BuildVariable(_) | Api::Warning(_)) => return None,
            (Trouble::Clash, _) => (api.to_string(), exists(api), true),
            _ => match api.declarations(work.new).first() {
                Some(now) => changed(work, &now.declaration)?,
                None => (api.to_string(), exists(api), false),
            },
        };
        let name = name
            .to_ascii_uppercase()
            .replace(|letter: char| !letter.is_ascii_alphanumeric(), "_");
        let includes = if test.starts_with("#include") {
            "#include <linux/module.h>\n".to_owned()
        } else {
            include_lines(task, work)
        };
        Some(Self {
            name: format!("HAVE_{name}"),
            code: includes + &test,
            passes_on_new,
        })
    }

    pub fn is_in(&self, tests: &[u8]) -> bool {
        tokens::mentions(tests, &format!("TEST_{}", self.name))
    }

    /// Adds the test to the tests file, and the line that runs it to each Kbuild file.
    pub fn install(
        &self,
        draft: &Draft,
        files: &mut BTreeMap<String, Vec<u8>>,
    ) -> Result<(), GuardError> {
        let place = draft.tests_file();
        let empty = || {
            let licence = draft.habits.licence_line();
            format!("// {licence}\n{TESTS_HEAD}\n#include <linux/version.h>\n").into()
        };
        let mut tests = draft.text(&place).unwrap_or_else(empty);
        if memchr::memmem::find(&tests, TESTS_HEAD.as_bytes()).is_none() {
            return Err(GuardError::TestsFileExists(TESTS_FILE));
        }
        if !self.is_in(&tests) {
            tests.extend(format!("\n#ifdef TEST_{}\n{}\n#endif\n", self.name, self.code).bytes());
        }
        let mut kbuilds = (files.iter_mut().filter(|(_, text)| is_kbuild(text))).peekable();
        kbuilds.peek().ok_or(GuardError::NoKbuildFile)?;
        for (path, text) in kbuilds {
            self.add_to_kbuild(text, &relative(path, &place));
        }
        files.insert(place, tests);
        Ok(())
    }

    fn add_to_kbuild(&self, text: &mut Vec<u8>, tests: &str) {
        let newline = edit::line_ending(text);
        let line = format!("ccflags-y += $(call compat-test,{})", self.name);
        if memchr::memmem::find(text, line.as_bytes()).is_some() {
            return;
        }
        if memchr::memmem::find(text, RUNNER.as_bytes()).is_none() {
            // With no test chosen the file must compile, or every answer would be a false "no".
            let runner = format!(
                "\n# Ask the compiler which form of an API this kernel has.\n\
                 ifneq ($(if $(filter %.clean,$(MAKEFILE_LIST)),,$(NOSTDINC_FLAGS)),)\n\
                 {RUNNER}$(shell $(CC) $(NOSTDINC_FLAGS) $(LINUXINCLUDE) $(KBUILD_CPPFLAGS) \\\n\
                 \t$(KBUILD_CFLAGS) -DKBUILD_MODNAME='\"test\"' -DMODULE -DTEST_$(1) -w -fsyntax-only \\\n\
                 \t'$(src)/{tests}' >/dev/null 2>&1 && echo -D$(1))\n\
                 $(if $(call compat-test,NONE),,$(error {TESTS_FILE} is missing or cannot be compiled))\n\
                 endif\n"
            );
            text.extend(runner.replace('\n', newline).bytes());
        }
        let start = memchr::memmem::find(text, RUNNER.as_bytes()).unwrap_or(0);
        let end = memchr::memmem::find(&text[start..], b"\nendif")
            .map_or(text.len(), |at| start + at + 1);
        text.splice(end..end, format!("{line}{newline}").into_bytes());
    }
}

/// The header that tells the two kernels apart, and whether it is the new one that has it.
pub fn telling_header<'w>(task: &Task, work: &'w Work) -> Option<(&'w str, bool)> {
    match (task.migration.trouble, work.api) {
        (Trouble::Unreached, _) => Some((&work.wants.headers.first()?.1, true)),
        (_, Api::Header(header)) => Some((header, false)),
        _ => None,
    }
}

/// Whether a build file is one that can run the tests.
pub fn is_kbuild(text: &[u8]) -> bool {
    memchr::memmem::find(text, b"obj-").is_some()
}

fn object(api: &Api) -> String {
    match api {
        Api::Member { container, name } => format!("((struct {container} *)0)->{name}"),
        _ => api.name().to_owned(),
    }
}

fn exists(api: &Api) -> String {
    let object = object(api);
    match api {
        Api::Tag(_) => format!("int test = sizeof({api});"),
        // A bit-field has no type to take, but it can be negated.
        Api::Member { .. } => format!("int test = sizeof(({object}, 0));"),
        _ => format!("#ifndef {object}\nextern __typeof__({object}) *test;\n#endif"),
    }
}

/// A test for a name that both kernels have.
fn changed(work: &Work, now: &Declaration) -> Option<(String, String, bool)> {
    let (api, object) = (work.api, object(work.api));
    let was = api
        .declarations(work.old)
        .into_iter()
        .next()
        .map(|found| found.declaration);
    if was
        .as_ref()
        .is_some_and(|was| was.signature() == now.signature())
        && now.kind == DeclarationKind::Macro
    {
        return None;
    }
    if now.kind == DeclarationKind::Macro {
        let count = now
            .text
            .split_once('(')?
            .1
            .trim_end_matches(')')
            .split_terminator(',')
            .count();
        let call = format!("{object}({})", vec!["x"; count].join(", "));
        let test = format!(
            "#ifndef {object}\n#error\n#endif\n#define QUOTE(...) #__VA_ARGS__\n\
             #define EXPAND(...) QUOTE(__VA_ARGS__)\nconst char *test = EXPAND({call});"
        );
        return Some((format!("changed_{api}"), test, true));
    }
    let (old, new) = (was.and_then(|was| was.ty()), now.ty()?);
    if matches!(new, Type::Const(_)) && !matches!(old, Some(Type::Const(_))) {
        let test = format!("void test(void);\nvoid test(void) {{ {object} = {object}; }}");
        return Some((format!("writable_{api}"), test, false));
    }
    // A typedef may be spelt the same and mean another type, and then the test spells it out. Others
    // stay, since a struct with no tag has no other name.
    let (old, new) = match old {
        Some(old) if old == new => (Some(resolve(old, work.old)), resolve(new, work.new)),
        old => (old, new),
    };
    let test = format!(
        "_Static_assert(__builtin_types_compatible_p(__typeof__({object}),\n\t{new}), \"\");"
    );
    (old.as_ref() != Some(&new)).then(|| (format!("changed_{api}"), test, true))
}

/// What the files that use the API include, as far as every kernel has it.
fn include_lines(task: &Task, work: &Work) -> String {
    let is_relevant = |(at, file): &(usize, &crate::code::source::Source)| {
        !work.reported[*at].is_empty() || file.path.ends_with(".h")
    };
    let included = work
        .files
        .iter()
        .enumerate()
        .filter(is_relevant)
        .flat_map(|(_, file)| includes::of(file));
    let mut paths = vec!["linux/module.h".to_owned()];
    paths.extend(
        included
            .filter(|include| include.is_system)
            .map(|include| include.path),
    );
    paths.retain(|path| task.all_old_have(path) && work.new.header(path).is_some());
    // The driver reaches a header that is gone only on the old kernel, where the test must pass.
    let homes = work
        .api
        .declarations(work.old)
        .into_iter()
        .map(|found| included_as(&found.path).to_owned());
    paths.extend(
        homes
            .filter(|home| work.new.header(home).is_none() && !work.api.is_in(work.new))
            .take(1),
    );
    let mut lines: Vec<String> = Vec::new();
    for line in paths.iter().map(|path| format!("#include <{path}>\n")) {
        lines.extend((!lines.contains(&line)).then_some(line));
    }
    lines.concat()
}
