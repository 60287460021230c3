//! Reads a folder under `tests/cases`, whose README gives the form.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use prequel_fix::{
    Api, Applied, Compat, Draft, Example, Migration, MigrationFile, Study, Task, Trouble, learn,
};
use prequel_kernel::{Driver, Kernel};
use serde::Deserialize;

/// Marks each line of a driver that the compiler complains of.
pub const REPORTED: &str = " //!";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    api: Api,
    #[serde(default)]
    trouble: Trouble,
    hint: Option<String>,
    #[serde(default)]
    backport: bool,
    #[serde(default)]
    recipes: bool,
    compat: Option<Compat>,
    since: Option<prequel_syntax::Version>,
}

pub struct Case {
    pub folder: PathBuf,
    settings: Settings,
    kernels: [Kernel<'static>; 2],
    pub migration: Migration,
}

/// Reads text in which `[-old-]` and `{+new+}` mark a change, and gives its two sides.
pub fn sides(marked: &str) -> [String; 2] {
    let side = |dropped: [&str; 2], kept: [&str; 2]| {
        let mut parts = marked.split(dropped[0]);
        let first = parts.next().unwrap().to_owned();
        let text = parts.fold(first, |text, part| {
            text + part.split_once(dropped[1]).unwrap().1
        });
        text.replace(kept[0], "").replace(kept[1], "")
    };
    [
        side(["{+", "+}"], ["[-", "-]"]),
        side(["[-", "-]"], ["{+", "+}"]),
    ]
}

/// Drivers are ported in Latin-1, so a case with such a letter shows whether its byte survives.
fn latin1(text: &str) -> Vec<u8> {
    text.chars().map(|it| u8::try_from(it).unwrap()).collect()
}

/// The files below a folder, by their paths from it.
pub fn files_in(folder: &Path) -> BTreeMap<String, String> {
    let all = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| entry.path().is_file());
    all.map(|entry| {
        let path = entry
            .path()
            .strip_prefix(folder)
            .unwrap()
            .to_str()
            .unwrap()
            .to_owned();
        (path, fs::read_to_string(entry.path()).unwrap())
    })
    .collect()
}

pub fn all() -> impl Iterator<Item = Case> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases");
    let folders = fs::read_dir(root)
        .unwrap()
        .map(|entry| entry.unwrap().path());
    folders.filter(|path| path.is_dir()).map(Case::read)
}

pub fn named(name: &str) -> Case {
    Case::read(
        Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/cases")
            .join(name),
    )
}

impl Case {
    fn read(folder: PathBuf) -> Self {
        let settings: Settings =
            toml::from_str(&fs::read_to_string(folder.join("case.toml")).unwrap()).unwrap();
        let marked = files_in(&folder.join("kernel"));
        let versions = if settings.backport {
            ["6.12", "6.1"]
        } else {
            ["6.1", "6.12"]
        };
        let kernels = [0, 1].map(|side| {
            let files = marked.iter().map(|(path, text)| (path.clone(), sides(text)[side].clone()));
            let code = prequel_syntax::Version::parse(versions[side]).unwrap().code();
            let text = format!("#define LINUX_VERSION_CODE {code}\n#define KERNEL_VERSION(a, b, c) (((a) << 16) + ((b) << 8) + (c))\n");
            let version = ("include/linux/version.h".to_owned(), text);
            let files = files.filter(|(_, text)| !text.trim().is_empty()).chain([version]);
            Kernel::in_memory(versions[side], files.map(|(path, text)| (path, text.into_bytes())))
        });
        let example = |(path, text): (&String, &String)| {
            let [before, after] = sides(text).map(|side| side.as_bytes().into());
            Example {
                path: path.clone(),
                commit: None,
                before,
                after,
                lines: Vec::new(),
            }
        };
        let examples: Vec<Example> = marked
            .iter()
            .filter(|(path, _)| path.starts_with("drivers/"))
            .map(example)
            .collect();
        let mut migration = learn(&Study {
            api: &settings.api,
            trouble: settings.trouble,
            old: &kernels[0],
            new: &kernels[1],
            brink: None,
            examples: &examples,
            hint: settings.hint.as_deref(),
            is_backport: settings.backport,
            uses_recipes: settings.recipes,
        });
        if let Ok(own) = fs::read(folder.join("prequel.toml")) {
            migration = MigrationFile::parse(&own).unwrap().migrations.remove(0);
        }
        migration.since = settings.since;
        Self {
            folder,
            settings,
            kernels,
            migration,
        }
    }

    /// Ports a driver's files, in which the reported lines are marked. Gives the fix and the files.
    pub fn port(
        &self,
        migration: &Migration,
        files: &BTreeMap<String, String>,
    ) -> Result<(Option<Applied>, BTreeMap<String, String>), String> {
        let marks = |(path, text): (&String, &String)| {
            let lines = (1..)
                .zip(text.lines())
                .filter(|(_, line)| line.contains(REPORTED));
            lines
                .map(|(number, _)| (path.clone(), number..number + 1))
                .collect::<Vec<_>>()
        };
        let reported: Vec<_> = files.iter().flat_map(marks).collect();
        let mut texts: BTreeMap<String, String> = files
            .iter()
            .map(|(path, text)| (path.clone(), text.replace(REPORTED, "")))
            .collect();
        let driver = Driver::in_memory(
            texts
                .iter()
                .map(|(path, text)| (path.clone(), latin1(text))),
        );
        let [old, new] = &self.kernels;
        let mut draft = Draft::new(driver, new);
        let task = Task {
            migration,
            old,
            new,
            kept: &[],
            floor: None,
            reported: &reported,
            choice: None,
            rejected: &[],
            compat: self.settings.compat,
        };
        let applied = draft
            .make(&task)
            .map_err(|error| error.to_string())?
            .map_err(|refusal| refusal.0)?;
        texts.extend(
            draft
                .changed()
                .iter()
                .map(|(path, text)| (path.clone(), text.iter().copied().map(char::from).collect())),
        );
        Ok((applied, texts))
    }
}
