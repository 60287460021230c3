//! Runs `spatch` on copies of files in a temporary folder, with a time limit.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use prequel_indexer::Monitor;
use tempfile::TempDir;

use super::{SpatchError, guard};

const DEFAULT_TIMEOUT: Duration = Duration::from_secs(60);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const QUOTED_LINES: usize = 6;
/// How the lines start that spatch prints when all is well.
const ROUTINE: [&str; 6] = [
    "init_defs",
    "HANDLING",
    "Warning",
    "warning",
    "---",
    "binding",
];
const RULES: &str = "rules.cocci";
const MESSAGES: &str = "messages";

/// An installed `spatch`.
#[derive(Debug, Clone)]
pub struct Spatch {
    program: PathBuf,
    timeout: Duration,
}

/// The folder of one run, removed on drop.
pub(super) struct Workspace {
    folder: TempDir,
    files: Vec<String>,
}

impl Spatch {
    /// Looks on the PATH.
    pub fn find() -> Result<Self, SpatchError> {
        let folders = env::var_os("PATH").unwrap_or_default();
        let mut programs = env::split_paths(&folders).map(|folder| folder.join("spatch"));
        let program = programs
            .find(|path| path.is_file())
            .ok_or(SpatchError::NotInstalled)?;
        Ok(Self {
            program: std::path::absolute(program)?,
            timeout: DEFAULT_TIMEOUT,
        })
    }

    /// Sets the time that one run may take.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout, ..self }
    }

    /// Applies SmPL `rules` to each file, with no headers, and gives the new contents. The files
    /// are matched together: a later rule inherits what an earlier one bound in any of them.
    pub fn apply(
        &self,
        rules: &str,
        files: &[&[u8]],
        monitor: &dyn Monitor,
    ) -> Result<Vec<Vec<u8>>, SpatchError> {
        guard::check(rules)?;
        let workspace = Workspace::new(rules, files)?;
        self.run(&workspace, &["--very-quiet", "--in-place"], monitor)?;
        workspace
            .files
            .iter()
            .map(|name| workspace.read(name))
            .collect()
    }

    /// Gives all that it printed.
    pub(super) fn run(
        &self,
        workspace: &Workspace,
        options: &[&str],
        monitor: &dyn Monitor,
    ) -> Result<String, SpatchError> {
        let folder = workspace.folder.path();
        let messages = File::create(folder.join(MESSAGES))?;
        let mut child = Command::new(&self.program)
            .args(["--no-show-diff", "--no-includes", "--sp-file", RULES])
            .args(options)
            .args(&workspace.files)
            // It reads options from a `.cocciconfig` in either place, and leaves files behind.
            .current_dir(folder)
            .env("HOME", folder)
            .env("TMPDIR", folder)
            .stdin(Stdio::null())
            .stdout(messages.try_clone()?)
            .stderr(messages)
            .spawn()?;
        let outcome = self.wait(&mut child, monitor);
        if outcome.is_err() {
            child.kill()?;
            child.wait()?;
        }
        let succeeded = outcome?;
        let printed = String::from_utf8_lossy(&workspace.read(MESSAGES)?).into_owned();
        if succeeded {
            Ok(printed)
        } else {
            Err(failure(&printed))
        }
    }

    /// Whether it succeeded.
    fn wait(&self, child: &mut Child, monitor: &dyn Monitor) -> Result<bool, SpatchError> {
        let started = Instant::now();
        loop {
            if monitor.cancelled() {
                return Err(SpatchError::Cancelled);
            }
            if started.elapsed() >= self.timeout {
                return Err(SpatchError::TimedOut(self.timeout));
            }
            if let Some(status) = child.try_wait()? {
                return Ok(status.success());
            }
            thread::sleep(POLL_INTERVAL);
        }
    }
}

fn failure(printed: &str) -> SpatchError {
    let is_news =
        |line: &&str| !line.is_empty() && !ROUTINE.iter().any(|start| line.starts_with(start));
    let lines = printed.lines().map(str::trim).filter(is_news);
    let quoted = lines.take(QUOTED_LINES).collect::<Vec<_>>().join(" ");
    SpatchError::Failed(if quoted.is_empty() {
        "it stopped with no message".into()
    } else {
        quoted
    })
}

impl Workspace {
    /// The file at index `n` is called `n.c`.
    pub fn new(rules: &str, files: &[&[u8]]) -> Result<Self, SpatchError> {
        let folder = tempfile::Builder::new()
            .prefix("prequel-spatch-")
            .tempdir()?;
        let names = (0..files.len()).map(|index| format!("{index}.c")).collect();
        let workspace = Self {
            folder,
            files: names,
        };
        workspace.write(RULES, format!("{rules}\n").as_bytes())?;
        for (name, contents) in workspace.files.iter().zip(files) {
            workspace.write(name, contents)?;
        }
        Ok(workspace)
    }

    pub fn write(&self, name: &str, contents: &[u8]) -> Result<(), SpatchError> {
        Ok(fs::write(self.folder.path().join(name), contents)?)
    }

    fn read(&self, name: &str) -> Result<Vec<u8>, SpatchError> {
        Ok(fs::read(self.folder.path().join(name))?)
    }
}

#[cfg(test)]
mod tests {
    use prequel_indexer::Unwatched;

    use super::*;

    const RENAME: &str = "@@\nexpression e;\n@@\n- old(e)\n+ new(e, 0)";
    const CALLER: &[u8] = b"void f(void) { old(1); } /* \xE9 */\n";

    fn apply(rules: &str) -> Result<Vec<Vec<u8>>, SpatchError> {
        Spatch::find()?.apply(rules, &[CALLER, b"int a;\n"], &Unwatched)
    }

    #[test]
    fn rules_change_the_files_that_they_match() {
        let changed: &[u8] = b"void f(void) { new(1, 0); } /* \xE9 */\n";
        assert_eq!(apply(RENAME).unwrap(), [changed, b"int a;\n"]);
    }

    #[test]
    fn a_rule_that_spatch_cannot_read_gives_its_message() {
        assert!(
            apply("@@\n@@\n- old(")
                .unwrap_err()
                .to_string()
                .contains("parse error")
        );
    }

    #[test]
    fn rules_that_run_code_or_read_files_are_refused() {
        for rules in [
            "@script:python@\n@@\npass",
            "@ initialize /* */ : ocaml @\n@@",
            "@@\nidentifier f : script:python() { True };\n@@\n- f();",
            "@r using \"my.iso\"@\n@@\n- f();",
            "#include \"other\"\n@@\n@@\n- f();",
            "#spatch --c++\n@@\n@@\n- f();",
        ] {
            assert!(
                matches!(apply(rules), Err(SpatchError::Refused(_))),
                "{rules}"
            );
        }
        assert!(apply("@@\n@@\n #include <a.h>\n+ #include \"b.h\"").is_ok());
    }

    #[test]
    fn a_run_stops_at_its_time_limit_or_on_request() {
        struct Cancelled;
        impl Monitor for Cancelled {
            fn progress(&self, _: &str, _: u64, _: u64) {}
            fn cancelled(&self) -> bool {
                true
            }
        }
        let spatch = Spatch::find().unwrap();
        assert!(matches!(
            spatch.apply(RENAME, &[CALLER], &Cancelled),
            Err(SpatchError::Cancelled)
        ));
        let hurried = spatch
            .with_timeout(Duration::ZERO)
            .apply(RENAME, &[CALLER], &Unwatched);
        assert!(matches!(hurried, Err(SpatchError::TimedOut(_))));
    }
}
