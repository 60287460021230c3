//! One diagnostic of gcc's JSON, or one result of SARIF.

use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::collector::Collector;
use super::diagnostic::option_name;
use super::header::split_severity;
use super::{Diagnostic, LoggedPlace};
use crate::Severity;

/// Anything that is not such a diagnostic is passed over.
pub fn read(element: &[u8], log_line: u64, collector: &mut Collector) {
    let Ok(value) = serde_json::from_slice::<Value>(element) else {
        return;
    };
    if value["message"].is_string() {
        read_gcc(&value, log_line, collector);
    } else {
        read_sarif(&value, log_line, collector);
    }
}

/// Children are usually notes, but gcc also files unrelated errors there.
fn read_gcc(value: &Value, log_line: u64, collector: &mut Collector) {
    let caret = &value["locations"][0]["caret"];
    let place = caret["file"].as_str().map(|file| LoggedPlace {
        file: file.to_owned(),
        line: number(&caret["line"]).unwrap_or_default(),
        column: number(&caret["byte-column"]).or(number(&caret["column"])),
        ..LoggedPlace::default()
    });
    let kind = format!("{}:", value["kind"].as_str().unwrap_or_default());
    if let (Some((severity, _)), Some(text)) = (split_severity(&kind), value["message"].as_str()) {
        let diagnostic = Diagnostic::new(severity, place, text, log_line);
        add(diagnostic, &value["option"], collector);
    }
    for child in elements(&value["children"]) {
        read_gcc(child, log_line, collector);
    }
}

fn read_sarif(result: &Value, log_line: u64, collector: &mut Collector) {
    let Some(text) = sarif_text(result) else {
        return;
    };
    let severity = match result["level"].as_str() {
        Some("error") => Severity::Error,
        Some("note" | "none") => Severity::Note,
        _ => Severity::Warning,
    };
    let location = &result["locations"][0];
    let function = location["logicalLocations"][0]["name"].as_str();
    let diagnostic = Diagnostic {
        function: function.map(str::to_owned),
        ..Diagnostic::new(severity, sarif_place(location), &text, log_line)
    };
    add(diagnostic, &result["ruleId"], collector);
    for related in elements(&result["relatedLocations"]) {
        if let Some(text) = sarif_text(related) {
            let note = Diagnostic::new(Severity::Note, sarif_place(related), &text, log_line);
            add(note, &Value::Null, collector);
        }
    }
}

/// SARIF doubles braces, and gcc 15 escapes brackets.
fn sarif_text(holder: &Value) -> Option<String> {
    let text = holder["message"]["text"].as_str()?;
    let text = text.replace("{{", "{").replace("}}", "}");
    Some(text.replace("\\[", "[").replace("\\]", "]"))
}

fn sarif_place(location: &Value) -> Option<LoggedPlace> {
    let physical = &location["physicalLocation"];
    let uri = physical["artifactLocation"]["uri"].as_str()?;
    let path = uri.strip_prefix("file://").unwrap_or(uri);
    let mut place = LoggedPlace {
        file: percent_decode_str(path).decode_utf8_lossy().into_owned(),
        line: number(&physical["region"]["startLine"])?,
        column: number(&physical["region"]["startColumn"]),
        ..LoggedPlace::default()
    };
    let context = &physical["contextRegion"];
    if let (Some(first), Some(text)) = (
        number(&context["startLine"]),
        context["snippet"]["text"].as_str(),
    ) {
        for (line, text) in (first..=u32::MAX).zip(text.lines()) {
            place.show(line, text);
        }
    }
    Some(place)
}

fn add(mut diagnostic: Diagnostic, option: &Value, collector: &mut Collector) {
    if diagnostic.severity != Severity::Note {
        let option = option.as_str().and_then(option_name).map(str::to_owned);
        diagnostic.option = option.or(diagnostic.option);
        collector.push(diagnostic);
    } else if let (Some(owner), Some(place)) = (collector.open.back_mut(), diagnostic.place) {
        owner.add_note(place, &diagnostic.text);
    }
}

fn elements(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

fn number(value: &Value) -> Option<u32> {
    let number = u32::try_from(value.as_u64()?).ok()?;
    (number > 0).then_some(number)
}
