//! A small port to infer a fix for.

use prequel_fix::{
    CommitRef, Driver, DriverFile, Evidence, Example, KernelVersion, Proposal, Refusal, Revision,
    infer,
};
use prequel_reduce::{Issue, Kind};
use prequel_syntax::{Declaration, DeclarationKind, declarations};

/// Marks each line of a driver that the compiler complains of.
const REPORTED: &str = " //!";
const HEADER: &str = "include/api.h";

struct Header(String);

impl Header {
    fn matching(&self, wanted: impl Fn(&Declaration) -> bool) -> Vec<(String, Declaration)> {
        let all = declarations::of_file(self.0.as_bytes()).into_iter();
        all.filter(wanted)
            .map(|found| (HEADER.to_owned(), found))
            .collect()
    }
}

impl Revision for Header {
    fn declared(&self, name: &str) -> Vec<(String, Declaration)> {
        self.matching(|found| found.name == name && found.kind != DeclarationKind::Member)
    }

    fn members(&self, container: &str) -> Vec<(String, Declaration)> {
        self.matching(|found| found.container.as_deref() == Some(container))
    }

    fn file(&self, path: &str) -> Option<Vec<u8>> {
        (path == HEADER).then(|| self.0.clone().into_bytes())
    }

    fn has_header(&self, _path: &str) -> bool {
        true
    }
}

pub struct Port {
    pub issue: Issue,
    pub header: Option<String>,
    pub backport: bool,
    source: Header,
    target: Header,
    examples: Vec<Example>,
}

/// Reads text in which `[-old-]` and `{+new+}` mark a change, and gives its two sides.
fn sides(marked: &str) -> (String, String) {
    let side = |dropped: [&str; 2], kept: [&str; 2]| {
        let mut parts = marked.split(dropped[0]);
        let first = parts.next().unwrap().to_owned();
        let text = parts.fold(first, |text, part| {
            text + part.split_once(dropped[1]).unwrap().1
        });
        text.replace(kept[0], "").replace(kept[1], "")
    };
    (
        side(["{+", "+}"], ["[-", "-]"]),
        side(["[-", "-]"], ["{+", "+}"]),
    )
}

pub fn function(body: &str) -> String {
    format!("void f(struct dev *d, int n)\n{{\n\t{body}\n}}\n")
}

impl Port {
    /// `name` is a symbol or `container.member`, and `header` the marked change to the API.
    pub fn new(kind: Kind, name: &str, header: &str) -> Self {
        let (container, symbol) = match name.split_once('.').filter(|_| kind != Kind::MissingHeader)
        {
            Some((container, member)) => (Some(container.to_owned()), member),
            None => (None, name),
        };
        let (source, target) = sides(header);
        let issue = Issue {
            container,
            ..Issue::new(kind, symbol, String::new())
        };
        Self {
            issue,
            header: None,
            backport: false,
            source: Header(source),
            target: Header(target),
            examples: Vec::new(),
        }
    }

    pub fn files(mut self, marked: &[&str]) -> Self {
        for (before, after) in marked.iter().map(|file| sides(file)) {
            let number = self.examples.len();
            self.examples.push(Example {
                commit: CommitRef {
                    id: format!("{number}"),
                    subject: String::new(),
                },
                path: format!("{number}.c"),
                before: before.as_bytes().into(),
                after: after.as_bytes().into(),
                lines: std::iter::once(1..u32::MAX).collect(),
            });
        }
        self
    }

    /// Adds an example for each marked function body.
    pub fn bodies(self, marked: &[&str]) -> Self {
        marked
            .iter()
            .fold(self, |port, body| port.files(&[&function(body)]))
    }

    pub fn infer(&self, driver: &str) -> Result<Proposal, Refusal> {
        let marked = (1..)
            .zip(driver.lines())
            .filter(|(_, line)| line.contains(REPORTED));
        let text = driver.replace(REPORTED, "");
        let file = DriverFile {
            path: "driver.c",
            text: text.as_bytes(),
            reported: marked.map(|(number, _)| number..number + 1).collect(),
        };
        let evidence = Evidence {
            issue: &self.issue,
            backport: self.backport,
            api_commit: None,
            chained: false,
            header: self.header.clone(),
            examples: self.examples.clone(),
            source: &self.source,
            brink: &self.source,
            target: &self.target,
        };
        infer(
            &evidence,
            &Driver {
                files: vec![file],
                target_version: KernelVersion::parse("v6.12"),
            },
        )
    }

    /// Checks that the fix turns one side of the marked driver into the other.
    #[track_caller]
    pub fn changes_file(&self, marked: &str) -> Proposal {
        let (before, after) = sides(marked);
        let proposal = self.infer(&before).unwrap();
        let [(_, text)] = &proposal.texts[..] else {
            panic!("nothing was changed")
        };
        assert_eq!(String::from_utf8_lossy(text), after.replace(REPORTED, ""));
        proposal
    }

    #[track_caller]
    pub fn changes(&self, statement: &str) -> Proposal {
        self.changes_file(&function(&format!("{statement}{REPORTED}")))
    }

    #[track_caller]
    pub fn refuses_file(&self, driver: &str, because: &str) -> Refusal {
        let refusal = self.infer(driver).expect_err("a fix was offered");
        assert!(refusal.reason.contains(because), "{}", refusal.reason);
        refusal
    }

    #[track_caller]
    pub fn refuses(&self, statement: &str, because: &str) -> Refusal {
        self.refuses_file(&function(&format!("{statement}{REPORTED}")), because)
    }
}
