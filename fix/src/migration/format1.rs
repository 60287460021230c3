//! Opens files of format 1, whose actions for single kinds of edit are `match` steps now.

use std::hash::{Hash, Hasher};

use serde::Deserialize;
use toml::{Table, Value};

use super::Way;
use crate::actions::Action;
use crate::actions::matching::{Count, Match, Patterns};
use crate::actions::redeclare::Redeclare;
use crate::pattern::rule::Rule;

const REPLACED: [&str; 8] = [
    "allocate", "bridge", "declare", "enlarge", "extend", "register", "relocate", "shorten",
];

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Replaced {
    Allocate {
        r#struct: String,
        takes: Vec<String>,
        code: String,
        owner: String,
    },
    Bridge {
        #[serde(default)]
        takes: Vec<String>,
        gives: Vec<String>,
        code: String,
    },
    Declare {},
    Enlarge {
        r#struct: String,
        into: String,
    },
    Extend {
        container: String,
        initializer: String,
    },
    Register {
        function: String,
        r#macro: String,
    },
    Relocate {
        container: String,
        member: String,
        attach: Option<Attach>,
    },
    Shorten {
        argument: usize,
    },
}

#[derive(Deserialize)]
struct Attach {
    after: Vec<String>,
    write: String,
}

#[derive(Deserialize)]
struct Holder {
    r#type: String,
    uses: Vec<Rule>,
}

/// Whether a choice is the id that the way had in format 1.
pub fn names(choice: &str, way: &Way) -> bool {
    let (kind, rest) = choice.split_once(':').unwrap_or((choice, ""));
    match (&way.action, &way.replacement) {
        (Action::Rewrite(rules), None) => {
            let mut hasher = rustc_hash::FxHasher::default();
            rules.first().map(|rule| &rule.write).hash(&mut hasher);
            choice == format!("rewrite:{:04x}", hasher.finish() as u16)
        }
        (action, replacement) => {
            // A `rewrite` with a `holder` became steps too.
            let had_holder = kind == "rewrite"
                && action
                    .steps()
                    .iter()
                    .any(|it| matches!(it, Action::Redeclare(_)));
            action.kind() == "steps"
                && (had_holder || REPLACED.contains(&kind))
                && replacement
                    .as_ref()
                    .map_or(had_holder || rest.is_empty(), |name| name == rest)
        }
    }
}

/// The file in format 2, or `None` if it means the same there as it stands.
pub fn converted(text: &str) -> Result<Option<Table>, String> {
    let old: Table = text.parse().map_err(message)?;
    let mut new = old.clone();
    let migrations = new.get_mut("migration").and_then(Value::as_array_mut);
    for migration in migrations.into_iter().flatten() {
        let api = migration
            .get("api")
            .and_then(Value::as_str)
            .unwrap_or_default();
        let name = api.rsplit(['.', ' ']).next().unwrap_or(api).to_owned();
        if let Some(ways) = migration.get_mut("way").and_then(Value::as_array_mut) {
            let converted = ways.iter().map(|way| ways_for(way, &name));
            *ways = converted.collect::<Result<Vec<_>, _>>()?.concat();
        }
    }
    Ok((new != old).then_some(new))
}

fn message(error: toml::de::Error) -> String {
    error.message().to_owned()
}

/// A `relocate` that can make a table of its own becomes two ways.
fn ways_for(way: &Value, api: &str) -> Result<Vec<Value>, String> {
    let Some(mut rest) = way.as_table().cloned() else {
        return Ok(vec![way.clone()]);
    };
    let is_old = |key: &str, value: &Value| {
        let mut rules = value.as_array().into_iter().flatten();
        REPLACED.contains(&key)
            || key == "rewrite" && rules.any(|rule| rule.get("holder").is_some())
    };
    let steps = rest
        .get("steps")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let mut steps: Vec<(String, Value)> = steps
        .filter_map(Value::as_table)
        .flat_map(Table::clone)
        .collect();
    steps.extend(
        rest.clone()
            .into_iter()
            .filter(|(key, value)| is_old(key, value)),
    );
    if !steps.iter().any(|(key, value)| is_old(key, value)) {
        return Ok(vec![way.clone()]);
    }
    rest.retain(|key, value| !is_old(key, value));
    let mut choices = vec![Vec::new()];
    for (key, value) in steps {
        let step = Value::from(Table::from_iter([(key.clone(), value.clone())]));
        let own = match key.as_str() {
            _ if !is_old(&key, &value) => vec![vec![step.try_into().map_err(message)?]],
            "rewrite" => vec![with_holders(value.try_into().map_err(message)?)?],
            _ => step.try_into::<Replaced>().map_err(message)?.choices(api),
        };
        let longer = |start: &Vec<Action>| {
            own.iter()
                .map(|more| [&start[..], more].concat())
                .collect::<Vec<_>>()
        };
        choices = choices.iter().flat_map(longer).take(MOST_WAYS).collect();
    }
    let way = |steps| {
        rest.insert(
            "steps".to_owned(),
            Value::try_from(steps).map_err(|it| it.to_string())?,
        );
        Ok(rest.clone().into())
    };
    choices.into_iter().map(way).collect()
}

/// Each `relocate` among the steps doubles the ways.
const MOST_WAYS: usize = 64;

fn with_holders(rules: Vec<Table>) -> Result<Vec<Action>, String> {
    let (mut steps, mut plain) = (Vec::new(), Vec::new());
    for mut rule in rules {
        let holder = rule.remove("holder").map(Value::try_into::<Holder>);
        let rule: Rule = rule.try_into().map_err(message)?;
        let Some(holder) = holder.transpose().map_err(message)? else {
            plain.push(rule);
            continue;
        };
        let name = format!("$holder{}", steps.len());
        let own = |code: &str| private(code).replace("$_holder", &name);
        steps.push(Action::from(Match {
            write: Some(format!("{name} = {}", private(&rule.write))),
            types: (rule
                .types
                .into_iter()
                .map(|(hole, ty)| (private(&hole), ty)))
            .collect(),
            check: rule.check,
            ..Match::new(format!("{name} = {}", private(&rule.find)), Count::Any)
        }));
        let uses = holder
            .uses
            .iter()
            .map(|it| Rule::new(own(&it.find), own(&it.write)))
            .collect();
        steps.push(Action::Redeclare(Redeclare {
            name,
            ty: holder.r#type,
            uses,
        }));
    }
    steps.push(Action::Rewrite(plain));
    Ok(steps)
}

/// Steps did not share their holes.
fn private(code: &str) -> String {
    code.replace('$', "$_").replace("$_$_", "$$_")
}

/// Reads steps that are written as in a file. Each `{name}` stands for a value.
fn steps(template: &str, values: &[(&str, &str)]) -> Vec<Action> {
    fn put_in(value: &mut Value, values: &[(&str, &str)]) {
        match value {
            Value::String(text) => values
                .iter()
                .for_each(|(name, it)| *text = text.replace(name, it)),
            Value::Array(all) => all.iter_mut().for_each(|it| put_in(it, values)),
            Value::Table(all) => all.iter_mut().for_each(|(_, it)| put_in(it, values)),
            _ => {}
        }
    }
    let mut list: Value = format!("[{template}]")
        .parse()
        .expect("the templates are TOML");
    put_in(&mut list, values);
    list.try_into().expect("the templates are steps")
}

impl Replaced {
    /// The lists of steps that do what it did, to be tried in order.
    fn choices(self, api: &str) -> Vec<Vec<Action>> {
        vec![match self {
            Self::Allocate {
                r#struct,
                takes,
                code,
                owner,
            } => allocate(&r#struct, &takes, &code, &owner),
            Self::Bridge { takes, gives, code } => bridge(api, &takes, &gives, code),
            Self::Declare {} => steps(DECLARE, &[]),
            Self::Enlarge { r#struct, into } => [
                steps(ONLY_MEMBERS, &[("{tag}", &r#struct)]),
                steps(ENLARGE, &[("{tag}", &r#struct), ("{into}", &into)]),
            ]
            .concat(),
            Self::Extend {
                container,
                initializer,
            } => vec![Match::adding_entry(&container, initializer)],
            Self::Register { function, r#macro } => {
                steps(REGISTER, &[("{name}", &function), ("{macro}", &r#macro)])
            }
            Self::Relocate {
                container,
                member,
                attach,
            } => {
                let moved = Match::moving_entry(api, &container, &member);
                let attached = attach.map(|attach| {
                    let handover = Match {
                        find: Patterns::Several(attach.after),
                        count: Count::One,
                        append: Some(attach.write.replace("$table", "$new_table")),
                        define: Some(format!("static const struct {container} $new_table = {{\n\t.{member} = $value,\n}};")),
                        ..Match::default()
                    };
                    let none = Match { of: Some(container), ..Match::new("{ ... }", Count::None) };
                    vec![none.into(), moved[0].clone(), handover.into()]
                });
                return std::iter::once(moved).chain(attached).collect();
            }
            Self::Shorten { argument } => {
                let earlier: String = (1..argument.min(64))
                    .map(|at| format!("$_{at}, "))
                    .collect();
                steps(SHORTEN, &[("{api}", api), ("{earlier}", &earlier)])
            }
        }]
    }
}

fn bridge(api: &str, takes: &[String], gives: &[String], code: String) -> Vec<Action> {
    let own = |count| Match::new(format!(".{api} = ${api}"), count);
    let beside = (!takes.is_empty()).then(|| "$entry".to_owned());
    let first = beside.clone().map(|whole| Match {
        whole: Some(whole),
        ..own(Count::Each)
    });
    let take = |member: &String| Match {
        beside: beside.clone(),
        default: Some("NULL".to_owned()),
        write: Some(String::new()),
        ..Match::new(format!(".{member} = ${member}"), Count::Optional)
    };
    let entries: Vec<String> = gives
        .iter()
        .map(|it| format!(".{it} = $new_{it}"))
        .collect();
    let last = Match {
        beside: beside.clone(),
        write: Some(entries.join(", ")),
        define: Some(code),
        ..own(Count::Each)
    };
    (first
        .into_iter()
        .chain(takes.iter().map(take))
        .chain([last])
        .map(Action::from))
    .collect()
}

fn allocate(tag: &str, takes: &[String], code: &str, owner: &str) -> Vec<Action> {
    let (code, owner) = (
        code.replace("$object", "$owner->$member"),
        owner.replace("$object", "$_object"),
    );
    let for_each = |template, members: &[String]| -> Vec<Action> {
        let of_one = |name: &String| steps(template, &[("{tag}", tag), ("{name}", name)]);
        members.iter().flat_map(of_one).collect()
    };
    let (first, others) = takes.split_at(takes.len().min(1));
    [
        steps(ONLY_MEMBERS, &[("{tag}", tag)]),
        steps(TO_POINTER, &[("{tag}", tag), ("{owner}", &owner)]),
        for_each(FIRST_SETTER, first),
        for_each(OTHER_SETTER, others),
        steps(ALLOCATION, &[("{code}", &code)]),
        for_each(NO_SETTER, takes),
    ]
    .concat()
}

const DECLARE: &str = r#"
{ match = { find = "$_ $_f(...) { ... }", count = "any", reported = true, as = "$_head", define = "$_head;", suits_old = true } }"#;

const SHORTEN: &str = r#"
{ match = { find = "{api}({earlier}$table, $$_rest)", count = "any" } },
{ match = { find = "{}", inside = "$table", count = "any", write = "" } }"#;

const REGISTER: &str = r#"
{ match = { find = "$_ {name}(...) { ... }", count = "any", write = "static $_ $new_{name}(...)", append = "{macro}($new_{name});", suits_old = true } },
{ match = { find = "$_ {name}(...);", count = "any", write = "static $_ $new_{name}(...)", suits_old = true } },
{ match = { find = "{name}", count = "any", write = "$new_{name}", suits_old = true } }"#;

const ONLY_MEMBERS: &str = r#"
{ match = { find = ["struct {tag} $_v;", "struct {tag} $_v[];", "struct $_s { struct {tag} $_v[]; }"], count = "none", otherwise = "The struct is not a plain member." } }"#;

const ENLARGE: &str = r#"
{ match = { find = ["struct $_s { struct {tag} $_v; }", "sizeof(struct {tag})", "sizeof($_x)"], types."$_x" = "struct {tag}" } },
{ match = { find = "struct $_s { struct {tag} $_v; }", count = "any", write = "union {\n\tstruct {tag} $_v;\n\tstruct {into} $new_in_full;\n};" } },
{ match = { find = ["sizeof(struct {tag})", "sizeof($_x)"], types."$_x" = "struct {tag}", inside = ["kzalloc($$_a)", "kmalloc($$_a)", "kvzalloc($$_a)", "vzalloc($$_a)", "devm_kzalloc($$_a)", "devm_kmalloc($$_a)"], count = "any", write = "sizeof(struct {into})" } },
{ match = { find = ["sizeof(struct {tag})", "sizeof($_x)"], types."$_x" = "struct {tag}", count = "none", otherwise = "The driver relies on the size of the struct." } }"#;

const TO_POINTER: &str = r#"
{ match = { find = "struct $outer { struct {tag} $member; }", count = "one" } },
{ match = { find = "$_v = container_of($_object, struct $outer, $member)", count = "any", write = "$_v = {owner}" } },
{ match = { find = "container_of($_object, struct $outer, $member)", count = "any", write = "(struct $outer *){owner}" } },
{ redeclare = { name = "$member", type = "struct {tag} *", uses = [{ find = "&$_o->$member", write = "$_o->$member" }, { find = "$_o->$member.$_m", write = "$_o->$member->$_m" }] } }"#;

const FIRST_SETTER: &str = r#"
{ match = { find = "$_c->{name} = ${name};", types."$_c" = "struct {tag} *", count = "one", as = "$setter" } }"#;

const OTHER_SETTER: &str = r#"
{ match = { find = "$_c->{name} = ${name};", types."$_c" = "struct {tag} *", count = "one", beside = "$setter" } }"#;

const ALLOCATION: &str = r#"
{ match = { find = "int $_f(...) { ... }", beside = "$setter", otherwise = "The function cannot report a failure." } },
{ match = { find = "$owner->$member", beside = "$setter", count = "first", prepend = "{code}", check = "`$member` is allocated here. See that no earlier code uses it, and that nothing must be undone if this fails." } }"#;

const NO_SETTER: &str = r#"
{ match = { find = "$_c->{name} = ${name};", types."$_c" = "struct {tag} *", beside = "$setter", write = "" } }"#;
