//! Seeded random histories, with merges, renames, reverts and untidy code.

use std::collections::BTreeMap;
use std::fmt::Write as _;
use std::io::Write as _;
use std::path::Path;
use std::process::{Command, Stdio};

const COMMITS: usize = 70;
const CALLS: [&str; 4] = ["alpha", "beta", "gamma", "lock"];
const VALUES: [&str; 7] = [
    "0",
    "n",
    "&n",
    "d->count",
    "p->dev->count",
    "p->count",
    "alpha(n)",
];
const PARAMETERS: [&str; 3] = ["int n", "long n", "int n,\n\tint flags"];
const INCLUDES: [&str; 3] = ["<linux/old.h>", "<linux/new.h>", "\"local.h\""];
const HEADER: &str =
    "struct device { int count; };\nstruct priv { struct device *dev; int count; };\n";

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

#[derive(Clone)]
struct Call {
    name: &'static str,
    arguments: Vec<&'static str>,
    /// What stands before and after it.
    setting: (&'static str, &'static str),
}

#[derive(Clone)]
struct Function {
    number: usize,
    parameters: &'static str,
    calls: Vec<Call>,
}

#[derive(Clone)]
struct File {
    includes: Vec<&'static str>,
    functions: Vec<Function>,
    /// The member of `struct ops` that names the first function, if there is such a table.
    member: Option<&'static str>,
}

type Tree = BTreeMap<String, File>;

impl Call {
    fn new(random: &mut Random) -> Self {
        Self {
            name: random.pick(&CALLS),
            arguments: (0..random.below(3)).map(|_| random.pick(&VALUES)).collect(),
            setting: Self::setting(random),
        }
    }

    fn setting(random: &mut Random) -> (&'static str, &'static str) {
        random.pick(&[
            ("\t", ""),
            ("\t", ""),
            ("\tif (n)\n\t\t", ""),
            ("\tif (n) {\n\t\t", "\n}"),
            ("#ifdef CONFIG_X\n\t", "\n#endif"),
            ("\t/*\n\t", "\n\t*/"),
        ])
    }
}

impl Function {
    fn new(random: &mut Random) -> Self {
        Self {
            number: random.below(1000),
            parameters: random.pick(&PARAMETERS),
            calls: (0..=random.below(5)).map(|_| Call::new(random)).collect(),
        }
    }

    fn edit(&mut self, random: &mut Random) {
        let at = random.below(self.calls.len());
        let count = self.calls.len();
        let call = &mut self.calls[at];
        match random.below(8) {
            0 => call.name = random.pick(&CALLS),
            1 => call
                .arguments
                .insert(random.below(call.arguments.len() + 1), random.pick(&VALUES)),
            2 if !call.arguments.is_empty() => {
                _ = call.arguments.remove(random.below(call.arguments.len()))
            }
            3 => call.setting = Call::setting(random),
            4 if count > 1 => _ = self.calls.remove(at),
            5 => self.calls.swap(at, random.below(count)),
            6 => self.parameters = random.pick(&PARAMETERS),
            _ => self.calls.insert(at, Call::new(random)),
        }
    }
}

impl File {
    fn new(random: &mut Random) -> Self {
        Self {
            includes: vec![random.pick(&INCLUDES)],
            functions: (0..=random.below(3))
                .map(|_| Function::new(random))
                .collect(),
            member: random.pick(&[None, Some("open"), Some("close")]),
        }
    }

    fn edit(&mut self, random: &mut Random) {
        let at = random.below(self.functions.len());
        match random.below(12) {
            0 => self.includes.insert(0, random.pick(&INCLUDES)),
            1 => _ = self.includes.pop(),
            2 => self.member = random.pick(&[None, Some("open"), Some("close")]),
            3 => self.functions.insert(at, Function::new(random)),
            4 => self.functions.rotate_left(at),
            _ => self.functions[at].edit(random),
        }
    }

    fn text(&self) -> String {
        let mut text: String = self
            .includes
            .iter()
            .map(|path| format!("#include {path}\n"))
            .collect();
        for Function {
            number,
            parameters,
            calls,
        } in &self.functions
        {
            writeln!(
                text,
                "\nstatic int f{number}(struct device *d, struct priv *p,\n\t{parameters})\n{{"
            )
            .unwrap();
            for Call {
                name,
                arguments,
                setting: (above, below),
            } in calls
            {
                writeln!(
                    text,
                    "{above}{name}(\n\t\t{}\n\t);{below}",
                    arguments.join(",\n\t\t")
                )
                .unwrap();
            }
            text.push_str("\treturn 0;\n}\n");
        }
        if let Some(member) = self.member {
            let first = self.functions[0].number;
            writeln!(
                text,
                "\nstatic struct ops table = {{\n\t.owner = 0,\n\t.{member} = f{first},\n}};"
            )
            .unwrap();
        }
        text
    }
}

fn edit(tree: &mut Tree, random: &mut Random) {
    let fresh = format!("{}/m{}.c", random.pick(&["net", "usb"]), random.below(12));
    let Some(path) = tree.keys().nth(random.below(tree.len().max(2))).cloned() else {
        tree.insert(fresh, File::new(random));
        return;
    };
    match random.below(14) {
        0 => _ = tree.insert(fresh, File::new(random)),
        1 => _ = tree.remove(&path),
        2 | 3 => {
            let mut file = tree.remove(&path).unwrap();
            file.edit(random);
            tree.insert(fresh, file);
        }
        _ => tree.get_mut(&path).unwrap().edit(random),
    }
}

/// The parents and the tree of the next commit. `tips` are the heads of the two branches.
fn next_commit(
    trees: &[Tree],
    tips: [usize; 2],
    branch: usize,
    merges: bool,
    random: &mut Random,
) -> (Vec<usize>, Tree) {
    let mut tree = trees[tips[branch]].clone();
    if merges {
        let theirs = trees[tips[1 - branch]].clone();
        tree.extend(theirs.into_iter().filter(|_| random.below(2) == 0));
        // A merge may bring code that neither parent has.
        edit(&mut tree, random);
        return (vec![tips[branch], tips[1 - branch]], tree);
    }
    if random.below(12) == 0 {
        tree = trees[tips[branch].saturating_sub(1)].clone();
    } else {
        (0..=random.below(3)).for_each(|_| edit(&mut tree, random));
    }
    (vec![tips[branch]], tree)
}

/// Makes a repository whose branch `main` has the history, with the tag `v1.0` half-way.
pub fn build(folder: &Path, seed: u64) {
    let random = &mut Random(seed);
    let (mut trees, mut tips, mut stream) = (vec![Tree::new()], [0, 0], String::new());
    for number in 1..=COMMITS {
        let is_last = number == COMMITS;
        let branch = if is_last { 0 } else { random.below(2) };
        let merges = !tips.contains(&0) && (is_last || random.below(8) == 0);
        let (parents, tree) = next_commit(&trees, tips, branch, merges, random);
        // Dates are in no order, and often equal.
        let (name, date) = (["main", "side"][branch], 1_600_000_000 + random.below(40));
        write!(stream, "commit refs/heads/{name}\nmark :{number}\ncommitter A <a@example.invalid> {date} +0000\n").unwrap();
        write!(stream, "data <<END\nChange {number}\nEND\n").unwrap();
        for (word, parent) in ["from", "merge"]
            .iter()
            .zip(parents)
            .filter(|(_, parent)| *parent > 0)
        {
            writeln!(stream, "{word} :{parent}").unwrap();
        }
        stream.push_str("deleteall\n");
        let header = ("include/linux/new.h".to_owned(), HEADER.to_owned());
        for (path, text) in tree
            .iter()
            .map(|(path, file)| (path.clone(), file.text()))
            .chain([header])
        {
            write!(stream, "M 644 inline {path}\ndata {}\n{text}\n", text.len()).unwrap();
        }
        trees.push(tree);
        tips[branch] = number;
    }
    writeln!(stream, "reset refs/tags/v1.0\nfrom :{}", COMMITS / 2).unwrap();
    git(
        folder,
        &["init", "--quiet", "--bare", "--initial-branch=main"],
        "",
    );
    git(folder, &["fast-import", "--quiet"], &stream);
}

fn git(folder: &Path, arguments: &[&str], input: &str) {
    let mut command = Command::new("git");
    command
        .current_dir(folder)
        .args(arguments)
        .env("GIT_CONFIG_GLOBAL", "/dev/null");
    let mut git = command.stdin(Stdio::piped()).spawn().unwrap();
    git.stdin
        .take()
        .unwrap()
        .write_all(input.as_bytes())
        .unwrap();
    assert!(git.wait().unwrap().success());
}
