//! The lines of a text diagnostic that name a place, behind any prefix and in any language.

use super::LoggedPlace;
use crate::Severity;
use crate::complaint::Phrase;

/// The word for each severity in gcc's languages, in lower case. "Fatal error" holds "error".
const SEVERITIES: [(Severity, &str); 3] = [
    (
        Severity::Error,
        "error,fehler,erreur,fejl,fel,fout,virhe,greška,hata,lỗi,erro,σφάλμα,ошибка,грешка,\
         помилка,памылка,エラー,错误,錯誤,sorry",
    ),
    (
        Severity::Warning,
        "warning,warnung,attention,avertissement,advarsel,aviso,avís,varning,varoitus,let op,\
         waarschuwing,upozorenje,peringatan,uyari,cảnh báo,προειδοποίηση,предупреждение,\
         упозорење,попередження,увага,警告",
    ),
    (
        Severity::Note,
        "note,remark,anmerkung,nota,anm,bemærk,huom,napomena,catatan,bilgi,ghi chú,σημείωση,\
         замечание,напомена,зауваження,備考,附注,附註",
    ),
];
const MAX_SEVERITY_BYTES: usize = 64;
/// A place is looked for only this far into a line.
const MAX_PLACE_BYTES: usize = 2048;

/// `file:line:column: severity: text`
#[derive(Debug)]
pub struct Header<'a> {
    /// How many characters of prefix stand before the file.
    pub lead: usize,
    pub place: LoggedPlace,
    pub severity: Severity,
    pub text: &'a str,
}

impl<'a> Header<'a> {
    pub fn parse(line: &'a str) -> Option<Self> {
        positions(line).find_map(|(colon, number, column, rest)| {
            let (severity, text) = split_severity(rest.strip_prefix(':')?)?;
            let (lead, place) = place_before(line, colon, number, column)?;
            Some(Self {
                lead,
                place,
                severity,
                text,
            })
        })
    }

    /// Whether the line stops after its place, as wrapping leaves one with a long path.
    pub fn is_bare_place(line: &str) -> bool {
        positions(line).any(|(_, _, column, rest)| column.is_some() && rest.trim_end() == ":")
    }
}

/// The place in a line of an "In file included from" chain.
pub fn included_from(line: &str) -> Option<LoggedPlace> {
    if !line.ends_with([',', ':']) {
        return None;
    }
    let (colon, number, _, _) = positions(line).find(|(.., rest)| rest.len() == 1)?;
    let start = line[..colon].rfind(' ')? + 1;
    Some(LoggedPlace {
        file: line[start..colon].to_owned(),
        line: number,
        ..LoggedPlace::default()
    })
}

/// The file, and the function or none, of "file: In function 'f':" and "file: At top level:".
pub fn context(line: &str) -> Option<(&str, Option<String>)> {
    let line = line.trim_end().strip_suffix([':', '：'])?;
    let end = line.find(".c: ").or_else(|| line.find(".h: "))? + 2;
    let file = &line[path_start(&line[..end])..end];
    let function = Phrase::new(&line[end..]).quoted.into_iter().next();
    Some((file, function))
}

/// Whether the line opens with the name of a C file and a colon.
pub fn starts_with_file(line: &str) -> bool {
    let word = line.split(' ').next().unwrap_or_default();
    word.contains(".c:") || word.contains(".h:")
}

/// Splits ` error: text`.
pub fn split_severity(rest: &str) -> Option<(Severity, &str)> {
    let head = &rest[..rest.floor_char_boundary(MAX_SEVERITY_BYTES)];
    let end = head.find([':', '：'])?;
    let text = rest[end..].trim_start_matches([':', '：']).trim_start();
    let severity = match rest[..end].trim() {
        "error" | "fatal error" => Severity::Error,
        "warning" => Severity::Warning,
        "note" => Severity::Note,
        words => translated_severity(&words.to_lowercase())?,
    };
    Some((severity, text))
}

fn translated_severity(words: &str) -> Option<Severity> {
    let names = |known: &str| {
        let unspaced_script = known.starts_with(|first: char| first > '\u{3000}');
        words == known
            || unspaced_script && words.ends_with(known)
            || words.split(' ').count() <= 4 && words.split(' ').any(|word| word == known)
    };
    let mut severities = SEVERITIES.iter();
    let found = severities.find(|(_, known)| known.split(',').any(names));
    found.map(|(severity, _)| *severity)
}

/// Each `:line` or `:line:column`: where its colon is, its numbers, and what follows.
fn positions(line: &str) -> impl Iterator<Item = (usize, u32, Option<u32>, &str)> {
    let head = &line.as_bytes()[..line.len().min(MAX_PLACE_BYTES)];
    memchr::memchr_iter(b':', head).filter_map(|colon| {
        let (number, rest) = number_after_colon(&line[colon..])?;
        Some(match number_after_colon(rest) {
            Some((column, rest)) => (colon, number, Some(column), rest),
            None => (colon, number, None, rest),
        })
    })
}

fn number_after_colon(text: &str) -> Option<(u32, &str)> {
    let text = text.strip_prefix(':')?;
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    Some((text[..digits].parse().ok()?, &text[digits..]))
}

fn place_before(
    line: &str,
    colon: usize,
    number: u32,
    column: Option<u32>,
) -> Option<(usize, LoggedPlace)> {
    let start = path_start(&line[..colon]);
    let file = &line[start..colon];
    // A time of day before "error:" is no place.
    if !file.contains(['.', '/', '<', '{']) && !file.bytes().all(|byte| byte.is_ascii_alphabetic())
        || !file.contains(char::is_alphabetic)
    {
        return None;
    }
    let place = LoggedPlace {
        file: file.to_owned(),
        line: number,
        column: column.filter(|column| *column > 0),
        ..LoggedPlace::default()
    };
    Some((line[..start].chars().count(), place))
}

/// Where the path that ends `text` starts. An absolute path may hold spaces.
fn path_start(text: &str) -> usize {
    if let Some(open) = text
        .strip_suffix(['>', '}'])
        .and_then(|name| name.rfind(['<', '{']))
    {
        return open;
    }
    let is_boundary = |character: char| character.is_whitespace() || "]>│|`".contains(character);
    let word = text
        .trim_end_matches(|character| !is_boundary(character))
        .len();
    if text[word..].starts_with('/') {
        return word;
    }
    let before = &text[..word];
    let absolute = before.rfind(" /").map(|space| space + 1);
    absolute
        .or(before.starts_with('/').then_some(0))
        .filter(|start| !before[*start..].contains([':', ']', '>', '|']))
        .unwrap_or(word)
}
