//! Works out which kernel a log was built against.

use std::sync::LazyLock;

use regex::Regex;

/// The group that matches tells how far the clue can be trusted: the first most.
static CLUE: LazyLock<Regex> = LazyLock::new(|| {
    // Raspberry Pi's end in `+`, or have `+rpt-rpi-v8`.
    let release = r"v?([2-9]\.[0-9]{1,2}(?:[.+_~-][A-Za-z0-9]+)*\+?)";
    let pattern = [
        format!(r"make\.log for [^ ]+ for kernel {release}"),
        // DKMS may try several kernels, and this is the one that failed.
        format!(r"module build on kernel: {release}|dkms install .* -k {release}' exited"),
        format!(r"(?:/lib/modules/|KERNELRELEASE=|on kernel: ){release}"),
        format!(r"(?:linux-headers-|/usr/src/kernels/){release}"),
        // A path into `drivers` is more likely that of the tree that the driver came from.
        format!(
            r"[/-]linux-(?:[a-z]+-)?{release}(?:/(?:include|arch|scripts|lib|Makefile)|/?(?:[^/\w.+~-]|$))"
        ),
        format!(
            r"(?:Building (?:initial module (?:[^ ]+ )?|only )?for |for kernel |dkms .* -k |\bK(?:VER|VERSION|ERNELVER)=){release}"
        ),
        // The output of `uname -a`, and the first line of the kernel's own log.
        format!(r"\bLinux (?:version {release}|[^ ]+ {release} #[0-9])"),
        // The head of a warning or an oops.
        format!(r"Comm: .* (?:Not tainted|Tainted: [A-Z ]+) +{release} "),
        // A line of a form. Running text may as well name a kernel that works.
        format!(
            r"^[\W_]*(?i:(?:linux )?kernel(?: version| release)?)[*_ ]*:[*_` ]*(?:Linux )?{release}"
        ),
        // Unless it gives a distribution's whole name, which people copy from the machine at fault.
        r"\b[Kk]ernel ([2-9]\.[0-9]+\.[0-9]+-[0-9]+(?:[.+_-][A-Za-z0-9]+)+)".to_owned(),
    ];
    Regex::new(&pattern.join("|")).expect("a valid pattern")
});

/// Names of folders that hold one part of a kernel's headers.
const FOLDER_SUFFIXES: [&str; 4] = ["-common", "-common-rpi", "-obj", "-dev"];
/// A log that keeps naming kernels has said all that it will.
const MAX_CLUES: usize = 2000;

#[derive(Default)]
pub struct Clues {
    best: Option<(usize, String)>,
    seen: usize,
}

impl Clues {
    pub fn read(&mut self, line: &str) {
        if self.seen >= MAX_CLUES || !CLUE.is_match(line) {
            return;
        }
        self.seen += 1;
        for clue in CLUE.captures_iter(line) {
            let mut groups = clue.iter().enumerate().skip(1);
            let Some((rank, Some(release))) = groups.find(|(_, group)| group.is_some()) else {
                continue;
            };
            let release = release.as_str();
            let bare = FOLDER_SUFFIXES
                .iter()
                .find_map(|end| release.strip_suffix(end));
            let rank = 2 * rank + usize::from(bare.is_some());
            if self.best.as_ref().is_none_or(|(best, _)| rank < *best) {
                self.best = Some((rank, bare.unwrap_or(release).to_owned()));
            }
        }
    }

    pub fn best(self) -> Option<String> {
        self.best.map(|(_, release)| release)
    }
}
