//! Fixes that remove or add a top-level line: a definition that the kernel now has, or the import
//! of a symbol's namespace.

use prequel_syntax::{Item, ItemKind, declarations};

use crate::code::Code;
use crate::edit::{self, Edit};
use crate::evidence::{Driver, Evidence, mentions};
use crate::model::{self, Proposal, Refusal, Support};
use crate::smpl::Smpl;

/// So many authors must have dropped definitions of the same shape for one unlike theirs to go.
const LEAST_UNLIKE: usize = 3;

struct Definition {
    item: Item,
    signature: String,
    words: Vec<String>,
}

fn definitions_in(code: &Code<'_>, name: &str) -> Vec<Definition> {
    let definition = |item: &Item| {
        let declaration = declarations::of_item(code.src, item)
            .into_iter()
            .find(|found| found.name == name)?;
        let words = code
            .texts(code.span_of(item.range.clone()))
            .filter(|word| !matches!(*word, "(" | ")"));
        Some(Definition {
            item: item.clone(),
            signature: declaration.signature(),
            words: words.map(str::to_owned).collect(),
        })
    };
    let items = code
        .items
        .iter()
        .filter(|item| mentions(&code.src[item.range.clone()], name));
    items.filter_map(definition).collect()
}

/// Deletes the driver's definition, if the kernel's is the same or authors dropped one like it.
/// A namesake with another meaning must be renamed instead, which is left to the user.
pub fn remove(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Result<Proposal, Refusal> {
    let name = evidence.symbol();
    let in_text = |text: &[u8]| definitions_in(&Code::new(text), name);
    let headers = evidence
        .target
        .declared(name)
        .into_iter()
        .filter_map(|(path, _)| evidence.target.file(&path));
    let kernels: Vec<Definition> = headers.flat_map(|header| in_text(&header)).collect();
    let dropped: Vec<_> = (evidence.examples.iter())
        .filter(|example| in_text(&example.after).is_empty())
        .filter_map(|example| Some((in_text(&example.before).pop()?, &example.commit)))
        .collect();

    let mut proposal = Proposal::default();
    for (number, file) in driver
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| !file.reported.is_empty())
    {
        let code = Code::new(file.text);
        let mut edits = Vec::new();
        for own in definitions_in(&code, name) {
            let span = code.span_of(own.item.range.clone());
            if !driver.may_compile(&code, span.start) {
                continue;
            }
            let alike: Vec<_> = dropped
                .iter()
                .filter(|(other, _)| other.signature == own.signature)
                .collect();
            let is_known = kernels
                .iter()
                .chain(alike.iter().map(|(other, _)| other))
                .any(|other| other.words == own.words);
            if !is_known && (alike.len() < LEAST_UNLIKE || !own.signature.contains('(')) {
                return Err(format!(
                    "Nothing shows that the driver's `{name}` means what the kernel's does. Delete it if it does, and rename it if not."
                )
                .into());
            }
            proposal.support = (!alike.is_empty()).then_some(Support {
                agreeing: alike.len(),
                sites: evidence.examples.len(),
            });
            proposal.commits = model::cite(alike.iter().map(|(_, commit)| *commit));
            edits.push(edit::delete_item(file.text, own.item.range.clone()));
            let mut smpl = Smpl::default();
            match own.item.kind {
                ItemKind::Function => smpl.remove(&format!("{name}(...) {{ ... }}")),
                ItemKind::Define => smpl.remove(&format!("#{}", code.show(span))),
                _ => smpl.remove(&code.show(span)),
            }
            proposal.add_rule(smpl.to_string());
        }
        proposal.edit(number, file.text, &edits)?;
    }
    Ok(proposal)
}

/// Imports the namespace beside the module's licence.
pub fn import_namespace(evidence: &Evidence<'_>, driver: &Driver<'_>) -> Result<Proposal, Refusal> {
    const IMPORT: &str = "MODULE_IMPORT_NS";
    const LICENCE: &str = "MODULE_LICENSE";
    let namespace = evidence
        .issue
        .details
        .namespace
        .as_deref()
        .ok_or("The log does not name the namespace.")?;
    let (path, _) = evidence
        .target
        .declared(IMPORT)
        .pop()
        .ok_or("The target has no symbol namespaces.")?;
    let header = evidence.target.file(&path).unwrap_or_default();
    let quotes_itself = (definitions_in(&Code::new(&header), IMPORT)
        .iter()
        .flat_map(|found| &found.words))
    .any(|word| word == "#" || word == "__stringify");
    let line = if quotes_itself {
        format!("{IMPORT}({namespace});")
    } else {
        format!("{IMPORT}(\"{namespace}\");")
    };

    let mut proposal = Proposal::default();
    let mut files: Vec<_> = driver
        .files
        .iter()
        .enumerate()
        .filter(|(_, file)| mentions(file.text, LICENCE))
        .collect();
    if files
        .iter()
        .any(|(_, file)| mentions(file.text, evidence.symbol()))
    {
        files.retain(|(_, file)| mentions(file.text, evidence.symbol()));
    }
    for (number, file) in files
        .into_iter()
        .filter(|(_, file)| !mentions(file.text, &line))
    {
        let code = Code::new(file.text);
        let Some(at) = code.uses(LICENCE, code.all()).next() else {
            continue;
        };
        let offset = edit::line_start(file.text, code.words[at].bytes.start);
        proposal.edit(
            number,
            file.text,
            &[Edit::insert(
                offset,
                format!("{line}{}", edit::line_ending(file.text)),
            )],
        )?;
        let mut smpl = Smpl::default();
        [IMPORT, LICENCE]
            .into_iter()
            .for_each(|name| smpl.declare("declarer name", name));
        smpl.add(&line);
        smpl.keep(&format!("{LICENCE}(...);"));
        proposal.add_rule(smpl.to_string());
    }
    Ok(proposal)
}
