//! Seeded histories with branches, renames, comments that open and close, and merges that bring
//! in code of their own.

use fastrand::Rng;

use crate::history::{Files, History};

pub const NAMES: usize = 120;

pub fn name(number: usize) -> String {
    format!("name_{number}")
}

pub fn history(seed: u64, commits: usize) -> History {
    let mut rng = Rng::with_seed(seed);
    let mut history = History::new();
    for count in 0..commits {
        let recent = count.saturating_sub(5)..count;
        let mut parents: Vec<usize> = rng.choice(recent.clone()).into_iter().collect();
        if rng.u8(..4) == 0 || count + 1 == commits {
            parents.extend(rng.choice(recent).filter(|other| *other != parents[0]));
        }
        let mut files = Files::new();
        for &parent in &parents {
            for (path, text) in &history.commits[parent].files {
                if !files.contains_key(path) || rng.bool() {
                    files.insert(path.clone(), text.clone());
                }
            }
        }
        for _ in 0..rng.usize(1..4) {
            edit(&mut rng, &mut files);
        }
        history.commit_tree(&format!("commit {count}"), parents, files);
    }
    history
}

fn edit(rng: &mut Rng, files: &mut Files) {
    let new_path =
        |rng: &mut Rng, suffix: &str| format!("dir{}/file{}{suffix}", rng.u8(..2), rng.u8(..4));
    let Some(path) = rng
        .choice(files.keys())
        .cloned()
        .filter(|_| rng.u8(..10) > 0)
    else {
        let suffix = if rng.bool() { ".c" } else { ".h" };
        files.insert(new_path(rng, suffix), source(rng));
        return;
    };
    let text = files.remove(&path).unwrap();
    match rng.u8(..16) {
        0 => None,
        1 => files.insert(new_path(rng, &path[path.len() - 2..]), text),
        2 => files.insert(new_path(rng, &path[path.len() - 2..]), mutate(rng, &text)),
        _ => files.insert(path, mutate(rng, &text)),
    };
}

pub fn source(rng: &mut Rng) -> String {
    (0..rng.usize(3..12)).map(|_| item(rng)).collect()
}

pub fn mutate(rng: &mut Rng, text: &str) -> String {
    let mut lines: Vec<String> = text.split_inclusive('\n').map(str::to_owned).collect();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=lines.len());
        match rng.u8(..10) {
            0 => {
                let (open, close) = if rng.bool() {
                    ("/*\n", "*/\n")
                } else {
                    ("#if 0\n", "#endif\n")
                };
                lines.insert(rng.usize(at..=lines.len()), close.to_owned());
                lines.insert(at, open.to_owned());
            }
            1 => lines
                .retain(|line| !["/*\n", "*/\n", "#if 0\n", "#endif\n"].contains(&line.as_str())),
            2..5 if at < lines.len() => drop(lines.remove(at)),
            5..8 => lines.insert(at, format!("\tlong {};\n", name(rng.usize(..NAMES)))),
            _ => lines.insert(at, item(rng)),
        }
    }
    lines.concat()
}

fn item(rng: &mut Rng) -> String {
    let [first, second, third] = [(); 3].map(|()| name(rng.usize(..NAMES)));
    match rng.u8(..6) {
        0 => format!("#define {first} \\\n\t{second}\n"),
        1 => format!("int {first}(int {second}); // {third} /*\n"),
        2 => format!("struct {first} {{\n\tint {second};\n\tchar *{third};\n}};\n"),
        3 => format!("char *{first} = \"{second} */\";\n"),
        _ => format!("static int {first}(void)\n{{\n\t{second}();\n\treturn {third};\n}}\n\n"),
    }
}
