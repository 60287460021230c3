//! Writes a `match` step's new code in the place of a match, or next to it.

use prequel_syntax::{Node, NodeKind, Tree, conditionals};

use super::Made;
use super::matching::{Match, members_set_by};
use super::replacing::{filled, replacement};
use super::shared::{self, Bound, Row};
use super::sites::Site;
use crate::code::edit::{self, Edit};
use crate::code::function::{Function, sole_declaration, static_keyword};
use crate::code::respell::respell;
use crate::code::source::Source;
use crate::code::tokens;
use crate::pattern::sought::{Head, Sought};
use crate::pattern::term::Shape;
use crate::pattern::{Values, clause};
use crate::work::Work;

/// `is_defined` tells that the file has the rule's definitions already.
pub fn edits(
    rule: &Match,
    site: &Site,
    row: &Row,
    is_defined: bool,
    work: &mut Work,
) -> Made<Vec<Edit>> {
    let (source, values, node) = (&work.files[site.file], shared::values(row), site.node());
    let mut edits = Vec::new();
    if let Some(template) = &rule.write {
        edits.extend(written(site, template.trim(), &values, source)?);
    }
    match (&rule.prepend, &*site.sought) {
        (Some(entries), Sought::Table) => {
            edits.extend(first_entries(node, entries, &values, source)?)
        }
        (Some(code), _) => {
            let start = statement_for(rule, site, row, work)?.range().start;
            edits.push(lines_at(
                edit::line_start(source.live(), start),
                start,
                code,
                &values,
                source,
            )?);
        }
        (None, _) => {}
    }
    match (&rule.append, &*site.sought) {
        (Some(code), Sought::Head { .. }) => {
            edits.push(below(node, filled(code.trim(), &values)?, source))
        }
        (Some(code), _) => {
            let statement = statement_for(rule, site, row, work)?.range();
            let end = edit::line_end(source.live(), statement.end);
            edits.push(lines_at(end, statement.start, code, &values, source)?);
        }
        (None, _) => {}
    }
    if let Some(code) = rule.define.as_ref().filter(|_| !is_defined) {
        let code = super::hygiene::without_capture(code.trim(), &values);
        let code = [filled(&code, &values)?, b"\n\n".to_vec()].concat();
        edits.push(edit::insert_above(
            source.text(),
            site.tree.root().range(),
            code,
        ));
    }
    for template in rule.templates() {
        work.now_uses(site.file, template);
    }
    Ok(edits)
}

fn written(site: &Site, template: &str, values: &Values, source: &Source) -> Made<Vec<Edit>> {
    let node = site.node();
    match &*site.sought {
        Sought::Head { head, .. } => {
            let both = Function::of(node).zip(Head::parse(template));
            let (function, new) = both.ok_or("the head cannot be read")?;
            new_head(function, head, &new, values, source)
        }
        Sought::Declaration { .. } => {
            let whole = sole_declaration(node).ok_or("it is declared together with others")?;
            let margin = edit::indentation(source.live(), whole.range().start);
            let code = filled(&template.replace('\n', &format!("\n{margin}")), values)?;
            Ok(vec![Edit::replace(whole.range(), code)])
        }
        _ if site.term.shape == Shape::Initializer => {
            check_unset(node.parent(), template, Some(node))?;
            let template = template.replace(", .", &format!(",{}.", line_break(node, source)));
            replacement(source, node, &site.term, &template, values)
        }
        _ => replacement(source, node, &site.term, template, values),
    }
}

/// Changes only the parts that differ from the pattern, so that attributes such as `__init` stay.
fn new_head(
    function: Function<'_>,
    old: &Head,
    new: &Head,
    values: &Values,
    source: &Source,
) -> Made<Vec<Edit>> {
    let (name, mut edits) = (function.name.range(), Vec::new());
    let storage = new.result.strip_suffix(&old.result);
    match storage.filter(|it| matches!(it.trim(), "" | "static")) {
        Some(_) if static_keyword(function.node).is_some() => {}
        Some(storage) => edits.push(Edit::insert(
            function.node.tree().root().range().start,
            storage,
        )),
        None => {
            let range = function.result_range().ok_or("the head cannot be read")?;
            edits.push(Edit::replace(
                range.start..name.start,
                filled(&new.result, values)?,
            ));
        }
    }
    edits.extend(respell(source, name, filled(&new.name, values)?));
    if new.list != old.list {
        let own = function.parameter_ranges().into_iter();
        let own: Vec<String> = own.map(|it| tokens::one_line(&source.live()[it])).collect();
        // A prototype need not name its parameters.
        let list = shared::spelt(&new.list_after(old, &own), |hole| {
            (hole.starts_with('$') && !values.contains_key(hole)).then_some("")
        });
        let list = tokens::one_line(list.as_bytes());
        edits.extend(respell(
            source,
            function.list.range(),
            filled(&list, values)?,
        ));
    }
    edits.retain(|edit| !edit.text.is_empty() || !edit.bytes.is_empty());
    Ok(edits)
}

/// What parts this entry from the next. A line break would end a macro.
fn line_break(entry: Node<'_>, source: &Source) -> String {
    let (text, start) = (source.live(), entry.range().start);
    match edit::is_blank(&text[edit::line_start(text, start)..start]) && !clause::is_in_macro(entry)
    {
        true => format!("\n{}", edit::indentation(text, start)),
        false => " ".to_owned(),
    }
}

/// C takes a member that is set twice, and the first value is lost.
fn check_unset(table: Option<Node<'_>>, entries: &str, but: Option<Node<'_>>) -> Made {
    let others = table
        .into_iter()
        .flat_map(Node::named_children)
        .filter(|it| Some(*it) != but);
    let mut set = others.flat_map(|entry| members_set_by(&tokens::show(entry)));
    match set.find(|member| members_set_by(entries).contains(member)) {
        Some(member) => Err(format!("`{member}` is already set").into()),
        None => Ok(()),
    }
}

fn first_entries(
    table: Node<'_>,
    entries: &str,
    values: &Values,
    source: &Source,
) -> Made<Option<Edit>> {
    let code = filled(entries, values)?;
    if table.named_children().any(|entry| entry.text() == code) {
        return Ok(None);
    }
    check_unset(Some(table), entries, None)?;
    let (at, gap) = match table.named_children().next() {
        Some(first) => (first.range().start, line_break(first, source)),
        None => (table.range().start + 1, String::new()),
    };
    Ok(Some(Edit::insert(
        at,
        [&code[..], b",", gap.as_bytes()].concat(),
    )))
}

/// The statement that new ones go next to. With `beside`, it is in a block that holds that place too.
pub fn statement_for<'s>(rule: &Match, site: &'s Site, row: &Row, work: &Work) -> Made<Node<'s>> {
    let other = rule
        .beside
        .as_ref()
        .map(|hole| work.spot(row[hole].mark).offset);
    let is_in_block = |node: &Node<'_>| {
        node.parent().is_some_and(|block| {
            matches!(
                block.kind(),
                NodeKind::CompoundStatement | NodeKind::CaseStatement
            ) && other.is_none_or(|offset| block.range().contains(&offset))
        })
    };
    let text = work.files[site.file].live();
    let opens_line = |node: &Node<'_>| {
        edit::is_blank(&text[edit::line_start(text, node.range().start)..node.range().start])
    };
    let mut outwards = site.node().ancestors();
    let statement =
        outwards.find(|it| is_in_block(it) || other.is_none() && clause::is_controlled(*it));
    let usable =
        statement.filter(|it| is_in_block(it) && opens_line(it) && !clause::is_in_macro(*it));
    Ok(usable.ok_or("no statement can be put next to it")?)
}

/// Inserts lines at an offset, as far in as the line that holds `like`.
fn lines_at(
    offset: usize,
    like: usize,
    code: &str,
    values: &Values,
    source: &Source,
) -> Made<Edit> {
    let margin = edit::indentation(source.live(), like);
    let lines: String = code
        .trim()
        .lines()
        .map(|line| format!("{margin}{line}\n"))
        .collect();
    Ok(Edit::insert(offset, filled(&lines, values)?))
}

/// Puts lines below a function. If an `#if` picks its head, they hold only where that head does.
fn below(function: Node<'_>, code: Vec<u8>, source: &Source) -> Edit {
    let (start, end) = (
        function.range().start,
        edit::line_end(source.text(), function.range().end),
    );
    let mut lines = [code, b"\n".to_vec()].concat();
    for conditional in conditionals::of(source.text())
        .iter()
        .filter(|it| it.end.end < end)
    {
        if let Some(own) = conditional
            .branches
            .iter()
            .position(|it| it.body.contains(&start))
        {
            let tests = conditional.branches[..=own].iter();
            let tests = tests.flat_map(|branch| &source.text()[branch.directive.clone()]);
            lines = tests.chain(&lines).chain(b"#endif\n").copied().collect();
        }
    }
    let gap: &[u8] = if source.text()[..end].ends_with(b"\n") {
        b""
    } else {
        b"\n"
    };
    Edit::insert(end, [gap, &lines].concat())
}

/// Declares the driver's functions that these holes name, where the site does not know them yet.
pub fn prototypes(holes: &[String], row: &Row, site: &Site, work: &Work) -> Vec<(usize, Edit)> {
    let named = holes.iter().filter_map(|hole| row.get(hole));
    named
        .flat_map(|bound| prototype(bound, site, work).unwrap_or_default())
        .collect()
}

fn prototype(bound: &Bound, site: &Site, work: &Work) -> Option<Vec<(usize, Edit)>> {
    let (name, item) = (bound.name()?, site.tree.root().range());
    let declared = work.declarations_of_function(name, work.spot(bound.mark).file);
    let is_known = |(file, tree): &(usize, Tree)| {
        *file == site.file && tree.root().range().start <= item.start
            || work.files[*file].path.ends_with(".h")
    };
    let (_, first) = declared
        .first()
        .filter(|_| !declared.iter().any(is_known))?;
    let head = Function::named(first, name)?.signature()?.declare(name);
    let (mut edits, mut storage) = (Vec::new(), "");
    for (file, tree) in &declared {
        match static_keyword(tree.root()).map(Node::range) {
            Some(_) if *file == site.file => storage = "static ",
            // Another file can call it only if it is no longer static.
            Some(keyword) => {
                let line = edit::line_start(work.files[*file].live(), keyword.start);
                edits.push((*file, Edit::insert(line, format!("{head};\n"))));
                edits.push((*file, Edit::delete(keyword.start..keyword.end + 1)));
            }
            None => {}
        }
    }
    let text = work.files[site.file].text();
    edits.push((
        site.file,
        edit::insert_above(text, item, format!("{storage}{head};\n\n")),
    ));
    Some(edits)
}
