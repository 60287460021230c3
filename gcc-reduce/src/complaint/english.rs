//! Matches a message against the known wordings of gcc and clang.

use std::sync::LazyLock;

use super::phrase::{NUMBER, Phrase, QUOTED};
use super::{Complaint, Sort, table_rows};

struct Wording {
    sort: Sort,
    name: Option<&'static str>,
    /// The parts between wildcards. The first must open the message.
    parts: Vec<Part>,
}

#[derive(Default)]
struct Part {
    skeleton: String,
    quoted: Vec<&'static str>,
    numbers: Vec<&'static str>,
}

static WORDINGS: LazyLock<Vec<Wording>> = LazyLock::new(|| {
    let rows = table_rows(include_str!("../../data/wordings.txt"));
    let wordings = rows.map(|[sort, wording]| {
        let named = wording.split_once(" = ");
        Wording {
            sort: Sort::named(sort),
            name: named.map(|(_, name)| name),
            parts: named
                .map_or(wording, |it| it.0)
                .split('*')
                .map(Part::new)
                .collect(),
        }
    });
    wordings.collect()
});

pub fn understand(phrase: &Phrase) -> Option<Complaint> {
    WORDINGS.iter().find_map(|wording| wording.read(phrase))
}

impl Wording {
    fn read(&self, phrase: &Phrase) -> Option<Complaint> {
        let skeleton = phrase.skeleton.as_str();
        let mut end = skeleton.starts_with(&self.parts[0].skeleton).then_some(0)?;
        let mut complaint = Complaint {
            sort: self.sort,
            name: self.name.map(str::to_owned),
            ..Complaint::default()
        };
        for part in &self.parts {
            let start = end + skeleton[end..].find(&part.skeleton)?;
            part.fill(&mut complaint, phrase, &skeleton[..start]);
            end = start + part.skeleton.len();
        }
        Some(complaint)
    }
}

impl Part {
    fn new(wording: &'static str) -> Self {
        let mut part = Self::default();
        let mut rest = wording.trim();
        while let Some(open) = rest.find(['{', '<']) {
            let (slot, after) = rest[open + 1..]
                .split_once(['}', '>'])
                .expect("a closed slot");
            let (marker, slots) = match rest.as_bytes()[open] {
                b'{' => (QUOTED, &mut part.quoted),
                _ => (NUMBER, &mut part.numbers),
            };
            slots.push(slot);
            part.skeleton.push_str(&rest[..open]);
            part.skeleton.push(marker);
            rest = after;
        }
        part.skeleton.push_str(rest);
        part
    }

    fn fill(&self, complaint: &mut Complaint, phrase: &Phrase, before: &str) {
        let quoted = phrase.quoted.iter().skip(before.matches(QUOTED).count());
        for (slot, text) in self.quoted.iter().zip(quoted) {
            let field = match *slot {
                "name" => &mut complaint.name,
                "tag" => &mut complaint.tag,
                "expected" => &mut complaint.expected,
                "actual" => &mut complaint.actual,
                _ => continue,
            };
            *field = Some(text.clone());
        }
        let numbers = phrase.numbers.iter().skip(before.matches(NUMBER).count());
        for (slot, number) in self.numbers.iter().zip(numbers) {
            let field = match *slot {
                "position" => &mut complaint.position,
                "given" => &mut complaint.given,
                "wanted" => &mut complaint.wanted,
                _ => continue,
            };
            *field = Some(*number);
        }
    }
}
