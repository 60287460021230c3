//! Says how a query was understood.

use serde::Serialize;

use super::{Body, Condition, Element, Entry, Group, Query, Rule, Side, Sides, Tag, Variant};

#[derive(Debug, Serialize)]
pub struct RuleSummary {
    pub name: String,
    /// False if another rule depends on it.
    pub gives_results: bool,
    pub depends_on: Option<String>,
    /// Each as its kind and its name.
    pub metavariables: Vec<String>,
    pub patterns: Vec<PatternSummary>,
}

#[derive(Debug, Serialize)]
pub struct PatternSummary {
    /// `before`, `after`, `either` or `both`.
    pub side: &'static str,
    /// With `[-removed-]` and `[+added+]` tokens, and a `$` before each metavariable.
    pub pattern: String,
    /// The words that code must have to match.
    pub needs: String,
}

impl Query {
    pub fn summary(&self) -> Vec<RuleSummary> {
        let summarise = |(number, rule): (usize, &Rule)| RuleSummary {
            name: rule.name.clone(),
            gives_results: rule.gives_results,
            depends_on: Some(self.condition(&rule.condition, false))
                .filter(|text| !text.is_empty()),
            metavariables: rule
                .variables
                .iter()
                .map(|&id| self.declaration(id, number))
                .collect(),
            patterns: rule
                .variants
                .iter()
                .flat_map(|variant| self.patterns(variant, rule.sides))
                .collect(),
        };
        self.rules.iter().enumerate().map(summarise).collect()
    }

    fn condition(&self, condition: &Condition, nested: bool) -> String {
        let (parts, joint) = match condition {
            Condition::Rule(rule) => return self.rules[*rule].name.clone(),
            Condition::Side(side) => return side.name().to_owned(),
            Condition::Not(inner) => return format!("!{}", self.condition(inner, true)),
            Condition::All(parts) => (parts, " && "),
            Condition::Any(parts) => (parts, " || "),
        };
        if let [only] = &parts[..] {
            return self.condition(only, nested);
        }
        let text = parts
            .iter()
            .map(|part| self.condition(part, true))
            .collect::<Vec<_>>()
            .join(joint);
        if nested { format!("({text})") } else { text }
    }

    fn declaration(&self, id: usize, rule: usize) -> String {
        let variable = &self.variables[id];
        let flexible = if variable.flexible { "flexible " } else { "" };
        let typed = if variable.types.is_empty() {
            ""
        } else {
            "typed "
        };
        let owner = if variable.rule < rule {
            format!("{}.", self.rules[variable.rule].name)
        } else {
            String::new()
        };
        format!(
            "{flexible}{typed}{} {owner}{}",
            variable.kind.name(),
            variable.name
        )
    }

    fn patterns(&self, variant: &Variant, sides: Sides) -> Vec<PatternSummary> {
        let shared = match sides {
            Sides::Unstated if !variant.is_marked() => Some("either"),
            Sides::Both if !variant.is_marked() => Some("both"),
            _ => None,
        };
        let patterns = variant
            .patterns()
            .take(if shared.is_some() { 1 } else { 2 });
        let summaries = patterns.map(|(side, pattern)| {
            let mut writer = Writer {
                query: self,
                side,
                text: String::new(),
                in_mark: false,
            };
            writer.sequence(&pattern.elements);
            writer.word("", Tag::default());
            PatternSummary {
                side: shared.unwrap_or(side.name()),
                pattern: writer.text.trim().to_owned(),
                needs: pattern.need.to_string(),
            }
        });
        summaries.collect()
    }
}

struct Writer<'a> {
    query: &'a Query,
    side: Side,
    text: String,
    in_mark: bool,
}

impl Writer<'_> {
    fn word(&mut self, word: &str, tag: Tag) {
        let sign = if self.side == Side::Before { '-' } else { '+' };
        let gap = match (self.in_mark, tag.run.is_some()) {
            (false, true) => format!(" [{sign}"),
            (true, false) => format!("{sign}] "),
            _ => " ".to_owned(),
        };
        self.in_mark = tag.run.is_some();
        self.text.push_str(&gap);
        self.text.push_str(word);
    }

    /// Punctuation of the query's own, which takes the mark of what came before it.
    fn joint(&mut self, word: &str) {
        self.word(
            word,
            Tag {
                run: self.in_mark.then_some(0),
                ..Tag::default()
            },
        );
    }

    fn variable(&mut self, id: usize, tag: Tag) {
        self.word(&format!("${}", self.query.variables[id].name), tag);
    }

    fn sequence(&mut self, elements: &[Element]) {
        for element in elements {
            match element {
                Element::Token(text, tag) => self.word(text, *tag),
                Element::Variable(id, tag) => self.variable(*id, *tag),
                Element::Span(tag) => self.word("...", *tag),
                Element::Path(path) => {
                    self.word("...statements...", path.tag);
                    path.excluded
                        .iter()
                        .for_each(|excluded| self.enclosed(["(when !=", "", ")"], [excluded]));
                }
                Element::Nest(inner) => self.enclosed(["<+...", "", "...+>"], [inner]),
                Element::Whole(inner) => self.sequence(inner),
                Element::Any(branches) => self.enclosed(["\\(", "\\|", "\\)"], branches),
                Element::All(branches) => self.enclosed(["\\(", "\\&", "\\)"], branches),
                Element::Group(group) => self.group(group),
                Element::Typed(tag, group) => {
                    self.joint(&format!("(struct {tag})"));
                    self.group(group);
                }
            }
        }
    }

    fn enclosed<'e>(
        &mut self,
        [open, between, close]: [&str; 3],
        parts: impl IntoIterator<Item = &'e Vec<Element>>,
    ) {
        for (number, part) in parts.into_iter().enumerate() {
            self.joint(if number == 0 { open } else { between });
            self.sequence(part);
        }
        self.joint(close);
    }

    fn group(&mut self, group: &Group) {
        let (open, close) = match group.bracket {
            b'(' => ("(", ")"),
            b'[' => ("[", "]"),
            _ => ("{", "}"),
        };
        self.word(open, group.open);
        match &group.body {
            Body::Sequence(inner) => self.sequence(inner),
            Body::Set(entries) => self.enclosed(["...,", ",", ", ..."], entries),
            Body::List(entries) => {
                for (number, entry) in entries.iter().enumerate() {
                    if number > 0 {
                        self.joint(",");
                    }
                    match entry {
                        Entry::One(inner) => self.sequence(inner),
                        Entry::Many(Some(id), tag) => self.variable(*id, *tag),
                        Entry::Many(None, tag) => self.word("...", *tag),
                    }
                }
            }
        }
        self.word(close, group.close);
    }
}
