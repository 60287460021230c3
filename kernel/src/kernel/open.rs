//! From what the user typed to a kernel.

use std::path::{Path, PathBuf};

use prequel_indexer::{Index, Monitor, Oid};
use prequel_syntax::Version;
use prequel_syntax::includes::normalise;

use super::{Evidence, Kernel, architecture_of};
use crate::store::{Layout, Pack, Revision, Store, open_archive, open_folder, pack_in_memory};
use crate::{Error, Result};

const INSTALLED_KERNELS: &str = "/lib/modules";
const INSTALLED_SOURCES: &str = "/usr/src";
const ARCHIVE_ENDINGS: [&str; 6] = [".tar.xz", ".tar.gz", ".tar.bz2", ".tar.zst", ".tgz", ".tar"];

impl<'a> Kernel<'a> {
    /// Opens an installed release by its name, a folder of headers, a source tree or an archive.
    /// The first time, all of it is read into the cache.
    pub fn open(spec: &str, monitor: &'a dyn Monitor) -> Result<Self> {
        let path = locate(spec)?;
        let mut built_for = None;
        let (pack, evidence) = if path.is_dir() {
            let layout = Layout::of(&path)?;
            built_for = layout
                .built_architecture()
                .and_then(|name| name.into_string().ok());
            let evidence = if layout.has_sources {
                Evidence::Sources
            } else {
                Evidence::Headers
            };
            (open_folder(&layout, monitor)?, evidence)
        } else {
            (open_archive(&path, monitor)?, Evidence::Sources)
        };
        let label = label_of(&path);
        let mut kernel = Self::of_pack(pack, label, evidence);
        let release = kernel.release();
        let named = release.as_deref().unwrap_or(label);
        kernel.version = kernel.stated_version().or_else(|| Version::parse(named));
        kernel.name = named.to_owned();
        kernel.architecture = built_for.unwrap_or_else(|| architecture_of(named).to_owned());
        kernel.folder = path.is_dir().then_some(path.clone());
        kernel.failure().map_or(Ok(kernel), Err)
    }

    /// Whether [`Self::open`] is the way to open this, and not [`Self::at`].
    pub fn names_one(spec: &str) -> bool {
        let path = Path::new(spec);
        // A driver may well have a folder with the name of a branch.
        let is_kernel = ["include/linux", "include/generated"]
            .iter()
            .any(|it| path.join(it).is_dir());
        let is_written_as_path = ["/", "./", "../"]
            .iter()
            .any(|start| spec.starts_with(start));
        let is_archive = ARCHIVE_ENDINGS.iter().any(|ending| spec.ends_with(ending));
        !spec.is_empty()
            && (is_kernel || is_written_as_path || is_archive || installed(spec).is_some())
    }

    /// The kernel at a commit. Its version is that in its Makefile, or else that of its tag.
    pub fn at(index: &'a Index, commit: Oid, name: &str, monitor: &'a dyn Monitor) -> Result<Self> {
        let store = Box::new(Revision {
            index,
            commit,
            monitor,
        });
        let mut kernel = Self::new(store, name, Evidence::History, commit.to_string());
        kernel.version = kernel
            .stated_version()
            .or_else(|| Version::parse_exact(name));
        if kernel.version.is_none() {
            let tags = index.repo().releases()?;
            let tag = tags.iter().rfind(|tag| tag.commit == commit);
            kernel.version = tag.and_then(|tag| Version::parse(&tag.name));
        }
        kernel.failure().map_or(Ok(kernel), Err)
    }

    /// A kernel of these files, with the version that its name gives. It has sources if one of
    /// them is a `.c` file.
    pub fn in_memory(
        name: &str,
        files: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Kernel<'static> {
        let mut evidence = Evidence::Headers;
        let files = files.into_iter().map(|(path, text)| {
            if path.ends_with(".c") {
                evidence = Evidence::Sources;
            }
            (normalise(&path), text)
        });
        let pack = pack_in_memory(files);
        let mut kernel = Kernel::of_pack(pack, name, evidence);
        kernel.version = Version::parse(name).or_else(|| kernel.stated_version());
        if let Some(version) = kernel.version {
            kernel.fingerprint = format!("{}-{version}", kernel.fingerprint);
        }
        kernel
    }

    fn of_pack(pack: Pack, name: &str, evidence: Evidence) -> Self {
        let fingerprint = pack.fingerprint.clone();
        Self::new(Box::new(pack), name, evidence, fingerprint)
    }

    fn new(
        store: Box<dyn Store + 'a>,
        name: &str,
        evidence: Evidence,
        fingerprint: String,
    ) -> Self {
        Self {
            store,
            name: name.to_owned(),
            version: None,
            evidence,
            fingerprint,
            folder: None,
            architecture: architecture_of("").to_owned(),
            siblings: Default::default(),
            failure: Default::default(),
            files: Default::default(),
            sources: Default::default(),
            declared: Default::default(),
            public: Default::default(),
            search: Default::default(),
        }
    }

    /// The archive with the sources of this kernel's series, if the distribution's is installed.
    pub fn installed_source(&self) -> Option<PathBuf> {
        let [major, minor, _] = self.version?.numbers();
        // Ubuntu names it with a third number.
        let stems = [format!("{major}.{minor}"), format!("{major}.{minor}.0")];
        let names = stems
            .iter()
            .flat_map(|stem| ARCHIVE_ENDINGS.map(|ending| format!("linux-source-{stem}{ending}")));
        names
            .map(|name| Path::new(INSTALLED_SOURCES).join(name))
            .find(|path| path.is_file())
    }

    /// The Makefile of a built kernel may be a stub, and then the generated header tells.
    fn stated_version(&self) -> Option<Version> {
        let number = |name| {
            self.generated_value("uapi/linux/version.h", name)?
                .parse::<u32>()
                .ok()
        };
        let of_makefile = self
            .file("Makefile")
            .and_then(|text| Version::of_makefile(&text));
        of_makefile.or_else(|| {
            let [_, major, minor, clamped] =
                number("LINUX_VERSION_CODE")?.to_be_bytes().map(u32::from);
            let sublevel = number("LINUX_VERSION_SUBLEVEL").unwrap_or(clamped);
            Some(Version::new([major, minor, sublevel]))
        })
    }

    /// What `uname -r` says under this kernel.
    fn release(&self) -> Option<String> {
        let quoted = self.generated_value("utsrelease.h", "UTS_RELEASE")?;
        Some(quoted.trim_matches('"').to_owned())
    }

    fn generated_value(&self, header: &str, name: &str) -> Option<String> {
        let text = self.file(&format!("include/generated/{header}"))?;
        let directives = prequel_syntax::preprocessor::Directives::read(&text);
        let (found, _) = directives.macros().find(|(it, _)| it.name() == name)?;
        Some(found.body())
    }
}

fn installed(release: &str) -> Option<PathBuf> {
    let is_name = !release.contains('/') && !release.starts_with('.') && !release.is_empty();
    Some(Path::new(INSTALLED_KERNELS).join(release)).filter(|path| is_name && path.is_dir())
}

fn locate(spec: &str) -> Result<PathBuf> {
    let given = Some(PathBuf::from(spec)).filter(|path| path.exists());
    let mut path = given
        .or_else(|| installed(spec))
        .ok_or_else(|| Error::NoSuchKernel(spec.to_owned()))?;
    let holds_modules =
        path.starts_with(INSTALLED_KERNELS) && path.parent() == Some(Path::new(INSTALLED_KERNELS));
    if holds_modules || (path.join("build").is_symlink() && !path.join("include").exists()) {
        if !path.join("build").exists() {
            return Err(Error::HeadersNotInstalled(label_of(&path).to_owned()));
        }
        path.push("build");
    }
    path.canonicalize()
        .map_err(|error| Error::unreadable(&path, error))
}

/// `6.12` for `/usr/src/linux-source-6.12.tar.xz`.
fn label_of(path: &Path) -> &str {
    let name = path
        .file_name()
        .and_then(|name| name.to_str())
        .unwrap_or("kernel");
    let stem = ARCHIVE_ENDINGS
        .iter()
        .find_map(|ending| name.strip_suffix(ending))
        .unwrap_or(name);
    let bare = ["linux-headers-", "linux-source-", "linux-"]
        .iter()
        .find_map(|start| stem.strip_prefix(start));
    bare.filter(|bare| Version::parse(bare).is_some())
        .unwrap_or(stem)
}
