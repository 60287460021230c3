//! The file form of migrations: recipes, learnt files, the cache and a driver's own rules.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::{Deserialize, Serialize};

use super::{Basis, Migration, format1};

const FORMAT: i64 = 2;
const MAX_BYTES: usize = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("it is larger than {} MB", MAX_BYTES >> 20)]
    TooLarge,
    #[error(
        "it is damaged or is not a file of migrations ({0}); mend that line, or learn it again"
    )]
    Malformed(String),
    #[error("it has no `format = {FORMAT}` line, so it is not a file of migrations")]
    NoFormat,
    #[error("it has format {0}, and this Prequel reads format {FORMAT}; upgrade Prequel")]
    Newer(i64),
    #[error("a rule for {api} is wrong: {reason}")]
    BadRule { api: String, reason: String },
    #[error("it should hold {expected} migrations and holds {found}, so it was cut short")]
    Cut { expected: usize, found: usize },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct MigrationFile {
    format: i64,
    /// The two kernels that it was learnt from, if it was.
    pub from: Option<String>,
    pub to: Option<String>,
    /// A file cut between two lines is still good TOML, so learnt files give their count.
    count: Option<usize>,
    /// For a migration's id, `skip` or the id of a way.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub choices: BTreeMap<String, String>,
    #[serde(default, rename = "migration")]
    pub migrations: Vec<Migration>,
}

impl MigrationFile {
    pub fn learnt(from: &str, to: &str, migrations: Vec<Migration>) -> Self {
        Self {
            format: FORMAT,
            from: Some(from.to_owned()),
            to: Some(to.to_owned()),
            count: Some(migrations.len()),
            choices: BTreeMap::new(),
            migrations,
        }
    }

    pub fn parse(saved: &[u8]) -> Result<Self, FileError> {
        #[derive(Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema))]
        struct Head {
            format: Option<i64>,
        }
        if saved.len() > MAX_BYTES {
            return Err(FileError::TooLarge);
        }
        let bytes = prequel_syntax::decode(saved);
        let text = &*prequel_syntax::text(&bytes);
        let malformed = |error: toml::de::Error| {
            let before = &text.as_bytes()[..error.span().map_or(0, |span| span.start)];
            let line = memchr::memchr_iter(b'\n', before).count() + 1;
            FileError::Malformed(format!("line {line}: {}", error.message()))
        };
        let mut file: Self = match toml::from_str::<Head>(text).map_err(malformed)?.format {
            Some(FORMAT) => toml::from_str(text).map_err(malformed)?,
            // A file that needs no change is read as it is, so that an error in it has a line.
            Some(1) => match format1::converted(text).map_err(FileError::Malformed)? {
                Some(table) => (table.try_into()).map_err(|error: toml::de::Error| {
                    FileError::Malformed(error.to_string().trim().replace('\n', " "))
                })?,
                None => toml::from_str(text).map_err(malformed)?,
            },
            Some(newer) if newer > FORMAT => return Err(FileError::Newer(newer)),
            _ => return Err(FileError::NoFormat),
        };
        file.format = FORMAT;
        let found = file.migrations.len();
        if let Some(expected) = file.count.filter(|&expected| expected > found) {
            return Err(FileError::Cut { expected, found });
        }
        for migration in &file.migrations {
            for way in &migration.ways {
                way.validate().map_err(|reason| FileError::BadRule {
                    api: migration.api.to_string(),
                    reason,
                })?;
            }
        }
        Ok(file)
    }

    pub fn to_text(&self) -> String {
        toml::to_string(self).expect("migrations are plain tables")
    }
}

/// The migrations that we wrote, for changes that no inference reaches.
pub fn recipes() -> &'static [Migration] {
    static RECIPES: LazyLock<Vec<Migration>> = LazyLock::new(|| {
        let folder: Dir = include_dir!("$CARGO_MANIFEST_DIR/recipes");
        let parse = |text| MigrationFile::parse(text).expect("a valid recipe");
        let mut all: Vec<_> = (folder.files())
            .filter(|file| file.path().extension() == Some("toml".as_ref()))
            .flat_map(|file| parse(file.contents()).migrations)
            .collect();
        for way in all.iter_mut().flat_map(|migration| &mut migration.ways) {
            way.basis = Basis::Recipe;
        }
        all
    });
    &RECIPES
}
