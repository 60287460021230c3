//! The signature of a callback changed. The driver's function changes with it, or else gets an
//! adapter.
//!
//! ```diff
//! - static int dial_remove(struct device *dev) { stop(dev); return 0; }
//! + static void dial_remove(struct device *dev) { stop(dev); }
//! ```

use std::collections::BTreeMap;

use prequel_syntax::{ItemKind, Node, NodeKind, Tree, Type, declarations, lexer};
use serde::{Deserialize, Serialize};

use super::duties::{has_other_duties, own_calls};
use super::follow::{Follower, Shift};
use super::{Act, Made, adapter, results};
use crate::code::edit::{self, Edit};
use crate::code::function::{Function, arguments, call_of, declared_name};
use crate::code::respell::respell;
use crate::code::signature::Signature;
use crate::code::source::Source;
use crate::code::{tokens, typing, uses};
use crate::pattern::{Pattern, clause, fill_with_text, holes_in};
use crate::smpl::Smpl;
use crate::work::{Spot, Work};

/// In templates, `$1` is the first parameter of the new signature.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
pub struct Callback {
    /// Each is a declaration, such as `int f(struct device *dev)`.
    pub was: String,
    pub now: String,
    /// The argument, counted from 1, that takes the callback, if the API is a function.
    pub argument: Option<usize>,
    /// The member that takes the callback now, if it is another.
    pub member: Option<String>,
    /// A statement that the body must begin with.
    pub opening: Option<String>,
    /// What a returned value `$r` becomes. Where there was no result, it is the value to return.
    pub result: Option<String>,
    /// The old parameter, counted from 1, through which the function gave what is now its result.
    pub output: Option<usize>,
    /// For an old parameter, counted from 1, how to get its value from the new ones.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub derive: BTreeMap<String, String>,
    /// The keys of `derive` whose code only the types suggest.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guessed: Vec<String>,
    /// Functions that are gone, and whose own fixes take a parameter in its new type.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub takers: Vec<String>,
}

/// The change as it bears on one of the driver's functions.
pub(super) struct Plan<'p> {
    pub callback: &'p Callback,
    pub name: String,
    /// The function's signature as the driver wrote it.
    pub own: Signature,
    pub new: Signature,
    /// For each new parameter, the old one that it continues, and its name.
    pub layout: Vec<Option<usize>>,
    pub names: Vec<String>,
}

impl Plan<'_> {
    /// A template with the new parameters' names in it.
    pub fn spell(&self, template: &str) -> Option<String> {
        fill_with_text(template, |hole| {
            self.names
                .get(hole[1..].parse::<usize>().ok()?.checked_sub(1)?)
        })
    }

    pub fn derived(&self, old: usize) -> Option<String> {
        self.spell(self.callback.derive.get(&(old + 1).to_string())?)
    }

    /// What a person should look at where an old parameter is derived.
    pub fn doubt(&self, old: usize) -> Option<String> {
        let is_guessed = self.callback.guessed.contains(&(old + 1).to_string());
        let (code, parameter) = (
            self.derived(old).filter(|_| is_guessed)?,
            &self.own.parameters[old].text,
        );
        Some(format!(
            "Only its type says that `{code}` is what `{}` was given as `{parameter}`.",
            self.name
        ))
    }

    pub fn parameter_list(
        &self,
        is_named: bool,
        spell: impl Fn(usize) -> Option<String>,
    ) -> String {
        let named = |at: usize| {
            let name = if is_named {
                self.names[at].as_str()
            } else {
                ""
            };
            spell(at).unwrap_or_else(|| self.new.parameters[at].named(name))
        };
        let mut list: Vec<String> = (0..self.layout.len()).map(named).collect();
        list.extend(self.new.variadic.then(|| "...".to_owned()));
        if list.is_empty() {
            "void".to_owned()
        } else {
            list.join(", ")
        }
    }
}

impl Act for Callback {
    fn make(&self, work: &mut Work) -> Made {
        let (_, new) = self.signatures()?;
        let mut done = Vec::new();
        // Each function is changed in turn, and that moves the code of the others.
        while let Some((spot, name)) = self
            .bound(work)?
            .into_iter()
            .find(|(spot, name)| !done.contains(&(spot.file, name.clone())))
        {
            done.push((spot.file, name.clone()));
            let declared = work.declarations_of_function(&name, spot.file);
            let functions = || {
                declared
                    .iter()
                    .filter_map(|(file, tree)| Some((*file, Function::named(tree, &name)?)))
            };
            let definition = functions().find(|(_, function)| function.body.is_some());
            let Some((_, function)) = definition.or_else(|| functions().next()) else {
                continue;
            };
            let own = function
                .signature()
                .ok_or(format!("The head of `{name}` could not be read."))?;
            if own.has_types_of(&new, work.new) {
                continue;
            }
            let mut plan = self.plan(work, &name, function, own)?;
            let is_shared = definition.is_none() || has_other_duties(work, &plan, spot.file);
            match definition.filter(|_| !is_shared) {
                Some((file, function)) => {
                    change_in_place(work, &mut plan, file, function, &declared)?
                }
                None => adapter::add(work, &plan, spot.file, &self.bound(work)?)?,
            }
        }
        let Some(member) = &self.member else {
            return Ok(());
        };
        let length = work.api.name().len();
        let rename = |spot: Spot| {
            (
                spot.file,
                Edit::replace(spot.offset..spot.offset + length, member.as_str()),
            )
        };
        let edits = work.spots().into_iter().map(rename).collect();
        work.edit_all(edits)
    }

    fn validate(&self) -> Result<(), String> {
        self.signatures().map(drop)
    }
}

impl Callback {
    fn signatures(&self) -> Result<(Signature, Signature), String> {
        let parse = |text: &String| {
            Signature::parse(text).ok_or(format!("`{text}` does not declare a function"))
        };
        Ok((parse(&self.was)?, parse(&self.now)?))
    }

    /// The functions that the driver gives as this callback, each where it is named.
    fn bound(&self, work: &Work) -> Made<Vec<(Spot, String)>> {
        let mut found = Vec::new();
        for spot in work.spots() {
            let tree = work.tree_at(spot)?;
            let name = spot.in_tree(&tree);
            for given in given_at(name, self.argument)
                .into_iter()
                .flat_map(uses::names_given)
            {
                let offset = given.range().start;
                found.push((
                    Spot { offset, ..spot },
                    super::aliases::resolved(work, tokens::show(given)),
                ));
            }
        }
        let hidden = self.given_by_macros(work, &found);
        found.extend(hidden);
        Ok(found)
    }

    /// A macro such as `DEVICE_ATTR_RO(x)` sets the member out of sight, and may make up the
    /// function's name. It is a function of the old signature that is named after a word of the
    /// reported code.
    fn given_by_macros(&self, work: &Work, known: &[(Spot, String)]) -> Vec<(Spot, String)> {
        let Ok((old, _)) = self.signatures() else {
            return Vec::new();
        };
        let mut found = Vec::new();
        for (file, source) in work
            .files
            .iter()
            .enumerate()
            .filter(|(file, _)| !work.reported[*file].is_empty())
        {
            let index = source.lines();
            let item_kind = |offset: usize| {
                let rest = offset..edit::line_end(source.live(), offset);
                Some(
                    prequel_syntax::items::touching(source.items(), rest)
                        .first()?
                        .kind,
                )
            };
            let is_unexplained = |bytes: &std::ops::Range<usize>| {
                item_kind(bytes.start).is_some_and(|kind| kind != ItemKind::Define)
                    && source.live()[bytes.clone()].contains(&b'(')
                    && !known
                        .iter()
                        .any(|(spot, _)| spot.file == file && bytes.contains(&spot.offset))
            };
            let ranges = work.reported[file].iter().map(|lines| {
                // A call may go on over several lines.
                let (start, end) = (index.offset(lines.start), index.offset(lines.end));
                let rest = (item_kind(start) == Some(ItemKind::Function))
                    .then(|| memchr::memchr(b';', &source.live()[start..]));
                start..rest.flatten().map_or(end, |length| end.max(start + length))
            });
            let words: Vec<_> = ranges
                .filter(is_unexplained)
                .flat_map(|bytes| prequel_syntax::words::read(source.live(), bytes))
                .collect();
            let definitions = source
                .items()
                .iter()
                .filter(|item| item.kind == ItemKind::Function);
            for own in definitions.flat_map(|item| declarations::of_item(source.live(), item)) {
                let names_it = |word: &&prequel_syntax::words::Word<'_>| {
                    let may_be_part = || item_kind(word.start) != Some(ItemKind::Function);
                    word.is_name()
                        && (word.is(&own.name) || may_be_part())
                        && tokens::mentions(
                            own.name.replace('_', " ").as_bytes(),
                            &word.string().replace('_', " "),
                        )
                };
                let fits = || {
                    Signature::parse(&own.text).is_some_and(|own| own.has_types_of(&old, work.old))
                };
                if let Some(word) = words.iter().find(names_it).filter(|_| fits()) {
                    found.push((
                        Spot {
                            file,
                            offset: word.start,
                        },
                        own.name.clone(),
                    ));
                }
            }
        }
        found
    }

    fn plan<'p>(
        &'p self,
        work: &Work,
        name: &str,
        function: Function<'_>,
        own: Signature,
    ) -> Made<Plan<'p>> {
        let (old, new) = self.signatures()?;
        let is_as_expected = old.parameters.len() == own.parameters.len();
        if !is_as_expected && !self.derive.is_empty() {
            return Err(format!(
                "`{name}` has neither the old kernel's parameters nor the new one's."
            )
            .into());
        }
        let layout = if is_as_expected { &old } else { &own }.layout(&new, work.new);
        let mut plan = Plan {
            callback: self,
            name: name.to_owned(),
            own,
            new,
            layout,
            names: Vec::new(),
        };
        for at in 0..plan.layout.len() {
            let kept = plan.layout[at].and_then(|from| plan.own.parameters[from].name.clone());
            let name = kept.unwrap_or_else(|| free_name(work, &plan, function, at));
            plan.names.push(name);
        }
        Ok(plan)
    }
}

/// What is given to the member, or as the argument.
pub(crate) fn given_at(name: Node<'_>, argument: Option<usize>) -> Option<Node<'_>> {
    match argument {
        Some(position) => arguments(call_of(name)?)
            .get(position.checked_sub(1)?)
            .copied(),
        None => uses::value_given(name),
    }
}

/// The kernel's name for a new parameter, unless the function has a use for that name.
fn free_name(work: &Work, plan: &Plan<'_>, function: Function<'_>, at: usize) -> String {
    let parameter = &plan.new.parameters[at];
    let tag = typing::tag_behind(&parameter.ty)
        .map(|tag| tag.rsplit('_').next().unwrap_or(tag).to_owned());
    let is_free = |name: &String| {
        tokens::is_name(name)
            && !function.has_name(name)
            && !plan.names.contains(name)
            && !work
                .own_declarations(name)
                .iter()
                .any(|own| own.kind == prequel_syntax::DeclarationKind::Macro)
    };
    let numbered = (at + 1..).map(|number| format!("arg{number}"));
    let mut wishes = parameter
        .name
        .clone()
        .into_iter()
        .chain(tag)
        .chain(numbered);
    wishes.find(is_free).expect("numbers do not run out")
}

fn change_in_place(
    work: &mut Work,
    plan: &mut Plan<'_>,
    file: usize,
    function: Function<'_>,
    declared: &[(usize, Tree)],
) -> Made {
    let mut edits = Vec::new();
    let mut lost: Vec<usize> = (0..plan.own.parameters.len())
        .filter(|old| !plan.layout.contains(&Some(*old)))
        .collect();
    for at in 0..plan.layout.len() {
        let Some(from) = plan.layout[at] else {
            continue;
        };
        match retype_parameter(work, plan, file, function, at, from) {
            Ok(more) => edits.extend(more),
            Err(_) if plan.callback.derive.contains_key(&(from + 1).to_string()) => {
                plan.layout[at] = None;
                plan.names[at] = free_name(work, plan, function, at);
                lost.push(from);
            }
            Err(reason) => return Err(reason),
        }
    }
    lost.retain(|old| {
        Some(old + 1) != plan.callback.output && !function.uses_of_parameter(*old).is_empty()
    });
    let mut locals = Vec::new();
    for old in lost {
        let parameter = &plan.own.parameters[old];
        let value = plan.derived(old).ok_or_else(|| {
            format!(
                "`{}` uses its parameter `{}`, and nothing shows how to get it now.",
                plan.name, parameter.text
            )
        })?;
        work.now_uses(file, &plan.callback.derive[&(old + 1).to_string()]);
        plan.doubt(old)
            .into_iter()
            .for_each(|check| work.ask_to_check(check));
        // An array parameter is a pointer, and a local must say so.
        let local = match (&parameter.ty, &parameter.name) {
            (Type::Array(element, _), Some(name)) => Type::Pointer(element.clone()).declare(name),
            (ty, Some(name)) if parameter.text.ends_with(']') => ty.declare(name),
            _ => parameter.text.clone(),
        };
        locals.push(format!("{local} = {value};"));
    }
    let opening = plan
        .callback
        .opening
        .as_deref()
        .and_then(|opening| plan.spell(opening));
    let own = |edit| (file, edit);
    edits.extend(
        start_of_body(&work.files[file], function, &locals, opening.as_deref())
            .into_iter()
            .map(own),
    );
    edits.extend(
        results::convert(work, plan, file, function)?
            .into_iter()
            .map(own),
    );
    for (file, tree) in declared {
        let function = Function::named(tree, &plan.name).expect("it was found there");
        edits.extend(
            head(work, &work.files[*file], plan, function)
                .into_iter()
                .map(|edit| (*file, edit)),
        );
    }
    edits.extend(own_calls(work, plan, file)?);
    for rule in smpl(work, plan, &locals) {
        work.record(&rule);
    }
    work.edit_all(edits)
}

/// The edits that a parameter's new type brings with it in the body and in helpers.
fn retype_parameter(
    work: &mut Work,
    plan: &Plan<'_>,
    file: usize,
    function: Function<'_>,
    at: usize,
    from: usize,
) -> Made<Vec<(usize, Edit)>> {
    let (old, new) = (&plan.own.parameters[from].ty, &plan.new.parameters[at].ty);
    let shift = match typing::is_interchangeable(old, new, work.new) {
        true if typing::points_to_const(new) && !typing::points_to_const(old) => Shift::Const,
        true => return Ok(Vec::new()),
        false => Shift::To(new.clone()),
    };
    let Some(declared) = function
        .parameters()
        .get(from)
        .copied()
        .and_then(declared_name)
    else {
        return Ok(Vec::new());
    };
    // A cast or a `void *` hides the change of type. It is harmless only if the old value cannot be derived.
    let is_derivable = plan.callback.derive.contains_key(&(from + 1).to_string());
    let is_cast = |usage: &Node<'_>| {
        usage
            .parent()
            .is_some_and(|outer| outer.kind() == NodeKind::CastExpression)
    };
    let is_opaque = old.target().is_some_and(typing::is_void);
    if matches!(shift, Shift::To(_))
        && is_derivable
        && (is_opaque || function.uses_of_parameter(from).iter().any(is_cast))
    {
        return Err("The parameter is cast.".into());
    }
    // Any pointer can be tested, but the answer is about another thing now.
    let usages = function.uses_of_parameter(from);
    let tests = usages.iter().filter(|it| is_tested(**it)).count();
    if matches!(shift, Shift::To(_)) && tests > 0 && (is_derivable || tests == usages.len()) {
        return Err(format!(
            "`{}` tests `{}`, which the kernel no longer passes.",
            plan.name,
            tokens::show(declared)
        )
        .into());
    }
    let mut follower = Follower::new(work, shift.clone());
    follower.takers = &plan.callback.takers;
    let Err(reason) = follower.variable(file, declared) else {
        return Ok(follower.edits);
    };
    // Where some uses need the new type and others the old, neither can be the variable's alone.
    let key = (from + 1).to_string();
    let is_plain = |code: &&String| {
        holes_in(code) == [format!("${}", at + 1)]
            && Pattern::parse(code).is_ok_and(|own| own.term.is_postfix())
    };
    let mut mixed = Follower::new(work, shift);
    mixed.way_back = plan.callback.derive.get(&key).filter(is_plain).cloned();
    if mixed.variable(file, declared).is_err() || !mixed.is_taken_by_kernel {
        return Err(reason);
    }
    let edits = mixed.edits;
    (plan.doubt(from).into_iter()).for_each(|check| work.ask_to_check(check));
    Ok(edits)
}

fn is_tested(usage: Node<'_>) -> bool {
    clause::is_condition(usage)
        || matches!(usage.parent().and_then(Node::operator), Some("==" | "!="))
}

fn head(work: &Work, source: &Source, plan: &Plan<'_>, function: Function<'_>) -> Vec<Edit> {
    let ranges = function.parameter_ranges();
    let signature = function
        .signature()
        .filter(|own| own.parameters.len() == plan.own.parameters.len());
    let Some(signature) = signature else {
        return Vec::new();
    };
    let is_named =
        function.body.is_some() || signature.parameters.iter().all(|own| own.name.is_some());
    let list = plan.parameter_list(is_named, |at| {
        let from = plan.layout[at]?;
        let (own, new) = (&signature.parameters[from], &plan.new.parameters[at]);
        Some(match typing::is_same(&own.ty, &new.ty, work.new) {
            true => tokens::one_line(&source.live()[ranges[from].clone()]),
            false => new.named(own.name.as_deref().unwrap_or_default()),
        })
    });
    let mut edits = respell(source, function.list.range(), format!("({list})"));
    if let Some(range) = function
        .result_range()
        .filter(|_| !typing::is_same(&signature.returns, &plan.new.returns, work.new))
    {
        let is_attribute = |word: &&[u8]| prequel_syntax::Macros::builtin().is_attribute(word);
        let attributes = lexer::identifiers(&source.live()[range.clone()])
            .filter(is_attribute)
            .map(tokens::string);
        let name: Vec<String> = attributes.chain([plan.name.clone()]).collect();
        edits.extend(respell(
            source,
            range,
            plan.new.returns.declare(&name.join(" ")),
        ));
    }
    edits
}

/// Puts locals first in the body, and a statement after the declarations.
fn start_of_body(
    source: &Source,
    function: Function<'_>,
    locals: &[String],
    opening: Option<&str>,
) -> Vec<Edit> {
    let (Some(body), statements) = (function.body, function.statements()) else {
        return Vec::new();
    };
    let (text, after_brace) = (source.live(), body.range().start + 1);
    let first = statements
        .first()
        .filter(|first| first.line() > body.line());
    let indentation = first.map_or("\t".to_owned(), |first| {
        edit::indentation(text, first.range().start)
    });
    let insert = |after: usize, code: String| match first {
        Some(_) => Edit::insert(edit::line_end(text, after), code),
        None => Edit::insert(after, format!("\n{code}")),
    };
    let declarations = statements
        .iter()
        .take_while(|own| own.kind() == NodeKind::Declaration)
        .last();
    let mut edits = Vec::new();
    if !locals.is_empty() {
        let lines: String = locals
            .iter()
            .map(|local| format!("{indentation}{local}\n"))
            .collect();
        edits.push(insert(
            after_brace,
            lines + if declarations.is_none() { "\n" } else { "" },
        ));
    }
    if let Some(opening) = opening {
        let code = opening.replacen(") return", &format!(")\n{indentation}\treturn"), 1);
        edits.push(match declarations {
            Some(last) => insert(last.range().end, format!("\n{indentation}{code}\n")),
            None => insert(after_brace, format!("{indentation}{code}\n\n")),
        });
    }
    edits
}

fn smpl(work: &Work, plan: &Plan<'_>, locals: &[String]) -> Vec<Smpl> {
    let (mut head, name) = (Smpl::default(), &plan.name);
    let changes_result = !typing::is_same(&plan.own.returns, &plan.new.returns, work.new);
    let parameters = plan.own.parameters.iter().chain(&plan.new.parameters);
    parameters
        .map(|own| &own.ty)
        .chain([&plan.own.returns, &plan.new.returns])
        .for_each(|ty| head.declare_typedef(ty));
    if changes_result {
        head.remove(&plan.own.returns.to_string());
        head.add(&plan.new.returns.to_string());
    }
    let old: Vec<&str> = plan
        .own
        .parameters
        .iter()
        .map(|own| own.text.as_str())
        .collect();
    let (old, new) = (old.join(", "), plan.parameter_list(true, |_| None));
    if plan.own.has_types_of(
        &Signature {
            returns: plan.own.returns.clone(),
            ..plan.new.clone()
        },
        work.new,
    ) {
        head.keep(&format!("{name}(...) {{"));
    } else {
        head.keep(&format!("{name}("));
        head.remove(&format!("\t{}", if old.is_empty() { "void" } else { &old }));
        head.add(&format!("\t{new}"));
        head.keep(") {");
    }
    locals
        .iter()
        .for_each(|local| head.add(&format!("\t{local}")));
    head.keep("... }");
    [Some(head), results::smpl(plan)]
        .into_iter()
        .flatten()
        .collect()
}
