//! Learns from the command lines of a verbose build what the compiler really read.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use prequel_indexer::Unwatched;
use prequel_reduce::Sources;
use prequel_syntax::includes::normalise;

use super::flags::Flags;
use super::units::Unit;
use super::{Driver, File, rooted};
use crate::Kernel;

#[derive(Clone, Default)]
pub(super) struct Build {
    pub units: BTreeMap<String, Unit>,
    /// The files that the build made in its copy of the driver.
    pub generated: BTreeMap<String, Arc<File>>,
    headers: Option<PathBuf>,
    kernel: Arc<OnceLock<Option<Kernel<'static>>>>,
}

impl Build {
    pub fn kernel(&self) -> Option<&Kernel<'static>> {
        let open = || Kernel::open(self.headers.as_ref()?.to_str()?, &Unwatched).ok();
        self.kernel.get_or_init(open).as_ref()
    }
}

/// One run of the compiler on kernel code.
struct Command<'a> {
    words: Vec<String>,
    /// The folders that make had entered by then, the latest last.
    entered: &'a [PathBuf],
}

/// A C file that a build compiled as kernel code.
pub struct Compilation {
    pub source: PathBuf,
    /// The folder of the kernel that it was compiled for, if the log shows that.
    pub kernel: Option<PathBuf>,
}

/// Reads the log of a build with `KBUILD_VERBOSE=1` that ran in `folder`.
pub fn compilations(log: &[u8], folder: &Path) -> Vec<Compilation> {
    let mut found = Vec::new();
    for_each_command(log, &real(folder), |command| {
        found.extend(command.source().map(|source| Compilation {
            source,
            kernel: command.kernel_folder(),
        }));
    });
    found
}

fn for_each_command(log: &[u8], folder: &Path, mut take: impl FnMut(&Command)) {
    let mut entered = vec![folder.to_owned()];
    for line in String::from_utf8_lossy(log).lines() {
        if let Some(folder) = folder_entered(line) {
            entered.push(folder.into());
        } else if let Some(command) = Command::parse(line, &entered) {
            take(&command);
        }
    }
}

/// Make may be told not to say where it goes, and then only the echo of its command shows that.
fn folder_entered(line: &str) -> Option<&str> {
    if let Some((_, quoted)) = line.split_once(": Entering directory ") {
        return Some(quoted.trim().trim_matches(['\'', '`']));
    }
    let mut words = line.split_whitespace();
    words.next().filter(|program| program.ends_with("make"))?;
    let folder = words.skip_while(|word| *word != "-C").nth(1)?;
    folder.starts_with('/').then_some(folder)
}

impl Driver {
    /// Reads the log of a build with `KBUILD_VERBOSE=1` in a copy of the driver at `folder`, and
    /// gives the units that it compiled. What earlier builds against the same headers showed of
    /// other units is kept, since make compiles only what changed.
    pub fn learn_from_build(&mut self, log: &[u8], folder: &Path) -> Vec<String> {
        let folder = real(folder);
        let mut build = Build::default();
        for_each_command(log, &folder, |command| {
            if let Some((path, unit)) = command.unit(self, &folder) {
                build.headers = build.headers.take().or_else(|| command.kernel_folder());
                build.units.insert(path, unit);
            }
        });
        let compiled: Vec<String> = build.units.keys().cloned().collect();
        if compiled.is_empty() {
            return compiled;
        }
        let copy = Sources::open(&folder).unwrap_or_default();
        for path in copy.c_files().filter(|path| self.file(path).is_none()) {
            build.generated.extend(
                copy.read(path)
                    .map(|text| (path.to_owned(), File::new(text))),
            );
        }
        if let Some(earlier) = self.build.take().filter(|it| it.headers == build.headers) {
            build.units = earlier
                .units
                .clone()
                .into_iter()
                .chain(build.units)
                .collect();
            build.kernel = Arc::clone(&earlier.kernel);
        }
        self.build = Some(Arc::new(build));
        compiled
    }

    /// The kernel folder that the learnt build used.
    pub fn built_against(&self) -> Option<PathBuf> {
        self.build.as_ref()?.headers.clone()
    }

    pub fn forget_build(&mut self) {
        self.build = None;
    }
}

fn real(path: &Path) -> PathBuf {
    let tidied = || normalise(&path.to_string_lossy()).into();
    path.canonicalize().unwrap_or_else(|_| tidied())
}

impl<'a> Command<'a> {
    fn parse(line: &str, entered: &'a [PathBuf]) -> Option<Self> {
        if !line.contains("-D__KERNEL__") || !line.contains(" -c ") {
            return None;
        }
        let words = shlex::split(line)?;
        Some(Self { words, entered })
    }

    /// Kbuild runs the compiler in the kernel's folder before 6.13, and in the module's since.
    fn locate(&self, path: &str) -> Option<PathBuf> {
        self.find(path).map(|place| real(&place))
    }

    fn find(&self, path: &str) -> Option<PathBuf> {
        let mut places = self.entered.iter().rev().map(|folder| folder.join(path));
        places.find(|place| place.exists())
    }

    /// A link keeps its own name, since the compiler looks for includes beside the link.
    fn source(&self) -> Option<PathBuf> {
        let mut after_option = self.words.iter().skip_while(|word| *word != "-c");
        let source = after_option.find_map(|it| {
            Some(it.trim_end_matches(';'))
                .filter(|it| it.ends_with(".c") && !it.ends_with(".mod.c"))
        })?;
        let file = self.find(source)?;
        Some(real(file.parent()?).join(file.file_name()?))
    }

    fn unit(&self, driver: &Driver, folder: &Path) -> Option<(String, Unit)> {
        let inside = |path: &Path| Some(path.strip_prefix(folder).ok()?.to_str()?.to_owned());
        let path = inside(&self.source()?).filter(|path| driver.file(path).is_some())?;
        let kernel = [self.kernel_folder(), self.source_folder()];
        let place = |given: &str| {
            let found = self.locate(given)?;
            let in_kernel = kernel
                .iter()
                .flatten()
                .find_map(|top| found.strip_prefix(top).ok());
            let own = inside(&found).map(|own| rooted(&own));
            own.or_else(|| Some(in_kernel.unwrap_or(&found).to_str()?.to_owned()))
        };
        let flags = Flags::parse(&self.words, |given| place(given).into_iter().collect());
        Some((
            path,
            Unit {
                flags,
                certain: true,
            },
        ))
    }

    /// The folder with the generated headers.
    fn kernel_folder(&self) -> Option<PathBuf> {
        let mut folders = self.words.iter().filter_map(|word| word.strip_prefix("-I"));
        let generated =
            folders.rfind(|it| it.ends_with("include/generated/uapi") && !it.contains("arch/"));
        let top = generated.and_then(|it| Some(self.locate(it)?.ancestors().nth(3)?.to_owned()));
        top.or_else(|| self.source_folder())
    }

    /// The folder with the other headers.
    fn source_folder(&self) -> Option<PathBuf> {
        let forced = self
            .words
            .iter()
            .find(|it| it.ends_with("include/linux/kconfig.h"))?;
        Some(self.locate(forced)?.ancestors().nth(3)?.to_owned())
    }
}
