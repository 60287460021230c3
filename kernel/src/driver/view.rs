//! A driver as the compiler reads it for one kernel.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Mutex};

use prequel_syntax::Version;
use prequel_syntax::condition::{self, Environment, Meaning, version_macros};
use prequel_syntax::includes::SearchPath;
use prequel_syntax::preprocessor::{
    Binding, Files, Liveness, MacroTable, Missing, Pool, Preprocessed, Source, preprocess,
};
use rayon::prelude::*;

use super::units::Unit;
use super::{Driver, File, own_path, predefined, rooted};
use crate::Kernel;
use crate::memo::{Memo, locked};

/// Kbuild includes these in every unit.
const FORCED: [&str; 2] = ["include/linux/kconfig.h", "include/linux/compiler_types.h"];

pub struct View {
    units: BTreeMap<String, Read>,
    files: BTreeMap<String, Seen>,
}

/// What became of one unit.
struct Read {
    result: Preprocessed,
    certain: bool,
    warnings_are_errors: bool,
}

/// What became of one of the driver's files, in all units together.
struct Seen {
    file: Arc<File>,
    source: Arc<Source>,
    liveness: Liveness,
    units: Vec<String>,
}

/// All that a unit can include.
struct Reachable<'a> {
    driver: &'a Driver,
    kernel: &'a Kernel<'a>,
    /// The headers of other packages, which only a real build's options lead to.
    elsewhere: Memo<Option<Arc<Source>>>,
}

impl Files for Reachable<'_> {
    fn open(&self, path: &str) -> Option<Arc<Source>> {
        let build = self.driver.build.as_ref();
        match own_path(path) {
            Some(own) => {
                let generated = || build?.generated.get(own).cloned();
                Some(self.driver.file(own).or_else(generated)?.source(path))
            }
            None if path.starts_with('/') => self.elsewhere.get(path, || {
                build.filter(|_| std::path::Path::new(path).is_file())?;
                Some(File::new(std::fs::read(path).ok()?).source(path))
            }),
            None => Files::open(self.kernel, path),
        }
    }
}

impl Reachable<'_> {
    fn read(&self, path: &str, unit: &Unit, predefined: &MacroTable) -> Preprocessed {
        let mut macros = predefined.clone();
        macros.lacks_own_definitions = unit.flags.incomplete;
        for binding in &unit.flags.bindings {
            macros.bind(binding.clone());
        }
        for (name, &is_defined) in &self.driver.assumed {
            macros.bind(match is_defined {
                true => Binding::opaque(name),
                false => Binding::undefined(name),
            });
        }
        let mut search: SearchPath = self.kernel.search_path().clone();
        // A real command line has the kernel's folders too, in their place among the driver's.
        search
            .folders
            .retain(|folder| !unit.flags.folders.contains(folder));
        search.folders.extend(unit.flags.folders.iter().cloned());
        let rooted = rooted(path);
        let forced = FORCED
            .into_iter()
            .chain(unit.flags.forced.iter().map(String::as_str));
        let sources: Vec<_> = forced
            .chain([&*rooted])
            .filter_map(|it| self.open(it))
            .collect();
        preprocess(&sources, macros, &search, self)
    }
}

impl Driver {
    /// Preprocesses every unit against `kernel`, or against the headers of the learnt build.
    pub fn view(&self, kernel: &Kernel<'_>) -> View {
        let kernel = self
            .build
            .as_ref()
            .and_then(|it| it.kernel())
            .unwrap_or(kernel);
        let reachable = Reachable {
            driver: self,
            kernel,
            elsewhere: Memo::default(),
        };
        let predefined = predefined::macros_of(kernel);
        let pool = Mutex::new(Pool::default());
        let read = |(path, unit): (String, Unit)| {
            let result = reachable.read(&path, &unit, &predefined);
            (path, unit, locked(&pool).add(result))
        };
        let units: Vec<_> = self
            .plan(Some(kernel))
            .units
            .into_par_iter()
            .map(read)
            .collect();
        let restore = std::mem::take(&mut *locked(&pool)).close();
        let whole = |(path, unit, pooled): (String, Unit, _)| {
            let read = Read {
                result: restore(pooled),
                certain: unit.certain,
                warnings_are_errors: unit.flags.warnings_are_errors,
            };
            (path, read)
        };
        let units: BTreeMap<_, _> = units.into_iter().map(whole).collect();
        let mut files = BTreeMap::<String, Seen>::new();
        for (unit, read) in &units {
            for (path, reached) in &read.result.reached {
                let liveness = &reached.liveness;
                if let Some(own) = own_path(path)
                    && let Some(file) = self.file(own)
                {
                    let seen = files.entry(own.to_owned()).or_insert_with(|| Seen {
                        source: file.source(path),
                        file,
                        liveness: liveness.clone(),
                        units: Vec::new(),
                    });
                    seen.liveness.merge(liveness);
                    seen.units.push(unit.clone());
                }
            }
        }
        View { units, files }
    }
}

impl View {
    /// The units that this kernel's configuration does not rule out, sorted.
    pub fn units(&self) -> Vec<String> {
        self.units.keys().cloned().collect()
    }

    /// The driver's own files that a unit reaches, sorted.
    pub fn files(&self) -> Vec<String> {
        self.files.keys().cloned().collect()
    }

    /// The file with spaces for its dead branches and for the directives of decided conditionals.
    /// Every offset and line number stays as it was. `None` for a file that is not reached.
    pub fn live(&self, path: &str) -> Option<Vec<u8>> {
        let seen = self.files.get(path)?;
        Some((seen.liveness).live_text(&seen.source.directives, &seen.file.readable()))
    }

    /// The bodies of the file's branches that are dead, and of those that are undecided.
    pub fn dead_and_doubtful(&self, path: &str) -> [Vec<Range<usize>>; 2] {
        let of = |seen: &Seen| seen.liveness.dead_and_doubtful(&seen.source.directives);
        self.files.get(path).map(of).unwrap_or_default()
    }

    /// The units that read a file, sorted.
    pub fn units_of(&self, path: &str) -> Vec<String> {
        self.files
            .get(path)
            .map_or_else(Vec::new, |seen| seen.units.clone())
    }

    /// The paths of the kernel's headers that a unit may include, in no order.
    pub fn headers(&self, unit: &str) -> Vec<String> {
        let reached = self
            .result(unit)
            .into_iter()
            .flat_map(|it| it.reached.keys());
        reached
            .filter(|path| own_path(path).is_none())
            .map(|path| path.to_string())
            .collect()
    }

    /// Whether a unit may include a header, given by its path in the kernel.
    pub fn reaches(&self, unit: &str, header: &str) -> bool {
        self.result(unit)
            .is_some_and(|it| it.reached.contains_key(header))
    }

    /// As [`Self::live`], for a header of the kernel as one unit reads it.
    pub fn live_header(&self, unit: &str, kernel: &Kernel<'_>, header: &str) -> Option<Vec<u8>> {
        let reached = self.result(unit)?.reached.get(header)?;
        Some((reached.liveness).live_text(&reached.source.directives, &kernel.file(header)?))
    }

    /// Whether a unit reads a line of a kernel header. `None` if that is undecided.
    pub fn reads_line(&self, unit: &str, header: &str, line: u32) -> Option<bool> {
        let Some(reached) = self.result(unit)?.reached.get(header) else {
            return Some(false);
        };
        let live = reached.liveness.is_live(&reached.source.directives, line);
        live.filter(|live| reached.certain || !live)
    }

    /// Whether a unit is certain to be compiled, and to read one of the driver's files.
    pub fn certainly_reads(&self, unit: &str, path: &str) -> bool {
        let read = self.units.get(unit).filter(|read| read.certain);
        let reached = read.and_then(|read| read.result.reached.get(&*rooted(path)));
        reached.is_some_and(|reached| reached.certain)
    }

    /// Whether a unit is compiled with `-Werror`, by its own options or the kernel's.
    pub fn warnings_are_errors(&self, unit: &str) -> bool {
        self.units
            .get(unit)
            .is_some_and(|read| read.warnings_are_errors)
            || self.is_macro(unit, "CONFIG_WERROR")
    }

    /// Whether a name is known to be a macro at the end of a unit.
    pub fn is_macro(&self, unit: &str, name: &str) -> bool {
        self.meaning(unit, name).is_defined() == Some(true)
    }

    /// What a name means at the end of a unit.
    pub fn meaning(&self, unit: &str, name: &str) -> Meaning<'_> {
        let binding = self.macros(unit).map(|macros| macros.meaning(name));
        binding.unwrap_or(Meaning::Unknown)
    }

    /// The macros at the end of a unit.
    pub fn macros(&self, unit: &str) -> Option<&MacroTable> {
        self.result(unit).map(|result| &result.macros)
    }

    /// Evaluates a condition at the end of a unit, as if the kernel had this version.
    pub fn holds(&self, unit: &str, condition: &str, version: Option<Version>) -> Option<bool> {
        let environment = AtVersion {
            version: version.map(version_macros).unwrap_or_default(),
            macros: self.macros(unit)?,
        };
        condition::evaluate(condition, &environment)
    }

    /// The offset and text of each name in the file's conditions that were evaluated.
    pub fn tested_names(&self, path: &str) -> Vec<(usize, String)> {
        let of = |it: &Seen| (it.liveness).tested_names(&it.source.directives, &it.file.readable());
        self.files.get(path).map(of).unwrap_or_default()
    }

    /// The `#include` lines of the driver that find nothing in a unit.
    pub fn missing(&self, unit: &str) -> Vec<Missing> {
        let all = self.result(unit).into_iter().flat_map(|it| &it.missing);
        let relative = |missing: &Missing| {
            let from = own_path(&missing.from)?.into();
            Some(Missing {
                from,
                ..missing.clone()
            })
        };
        all.filter_map(relative).collect()
    }

    /// The driver's `#error` lines that a unit is certain to read, each with its file.
    pub fn errors(&self, unit: &str) -> Vec<(String, Range<usize>)> {
        let all = self.result(unit).into_iter().flat_map(|it| &it.errors);
        all.filter_map(|(path, line)| Some((own_path(path)?.to_owned(), line.clone())))
            .collect()
    }

    fn result(&self, unit: &str) -> Option<&Preprocessed> {
        self.units.get(unit).map(|read| &read.result)
    }
}

struct AtVersion<'a> {
    version: Vec<condition::Macro>,
    macros: &'a MacroTable,
}

impl Environment for AtVersion<'_> {
    fn meaning(&self, name: &str) -> Meaning<'_> {
        match self.version.meaning(name) {
            Meaning::Unknown => self.macros.meaning(name),
            overridden => overridden,
        }
    }
}
