//! `--script`: successive calls on one machine. `docs/reference/calling.md` describes the language.

mod statements;

use std::path::Path;

use spellbound_libs_shim::engine::SCRIPTS;

use super::bench::Bench;
use super::expression::check_name;
use crate::host::context;
use spellbound_driver::Error;
use spellbound_driver::text_file::{TextKind, read_text};
use statements::STATEMENTS;

pub struct Script {
    name: String,
    /// The number and the words of each line that does something, with the parameters filled in.
    lines: Vec<(usize, Vec<String>)>,
}

impl Script {
    /// `settings` are `NAME=VALUE`.
    pub fn load(path: &Path, settings: &[String]) -> Result<Self, Error> {
        let name = path.display().to_string();
        let text = match SCRIPTS.iter().find(|script| script.0 == name && !path.is_file()) {
            Some((_, text)) => (*text).to_owned(),
            None => read_text(context(), path, TextKind::CALL_SCRIPT).map_err(|failure| {
                let names: Vec<_> = SCRIPTS.iter().map(|script| script.0).collect();
                let advice = format!("{failure}; the built-in scripts are {}", names.join(" and "));
                if path.exists() { failure } else { Error::Input(advice) }
            })?,
        };
        let pair = |text| str::split_once(text, '=').ok_or(format!("--set {text}: write NAME=VALUE"));
        let settings: Vec<_> =
            settings.iter().map(|text| pair(text)).collect::<Result<_, _>>().map_err(Error::Input)?;
        let (mut lines, mut parameters) = (Vec::new(), Vec::new());
        for (number, line) in (1..).zip(text.lines()) {
            let parsed = parse(line, &mut parameters, &settings);
            let words = parsed.map_err(|cause| Error::input(format!("{name} line {number}: {cause}")))?;
            lines.extend(words.map(|words| (number, words)));
        }
        if let Some((unknown, _)) = settings.iter().find(|setting| parameters.iter().all(|it| it.0 != setting.0)) {
            let known: Vec<_> = parameters.iter().map(|(name, value)| format!("{name}={value}")).collect();
            let known = if known.is_empty() { "none".into() } else { known.join(", ") };
            return Err(Error::input(format!("{name} has no parameter {unknown}; it has {known}")));
        }
        Ok(Self { name, lines })
    }

    pub fn run(&self, bench: &mut Bench, json: bool) -> Result<(), Error> {
        self.lines.iter().try_for_each(|(number, words)| {
            let placed = |cause| format!("{} line {number}: {cause}", self.name);
            let words: Vec<_> = words.iter().map(String::as_str).collect();
            statements::run(bench, &words, json).map_err(|failure| match failure {
                Error::Guest(cause) => Error::Guest(placed(cause)),
                other => Error::Input(placed(other.to_string())),
            })
        })
    }
}

/// The words of a statement, or `None` for a blank line or a `param`, which is obeyed now.
fn parse(
    line: &str,
    parameters: &mut Vec<(String, String)>,
    settings: &[(&str, &str)],
) -> Result<Option<Vec<String>>, String> {
    let words: Vec<_> = split(line)?.iter().map(|word| fill(word, parameters)).collect::<Result<_, _>>()?;
    let Some((verb, operands)) = words.split_first() else { return Ok(None) };
    let Some((_, counts, usage)) = STATEMENTS.iter().find(|statement| statement.0 == verb) else {
        let verbs: Vec<_> = STATEMENTS.iter().map(|statement| statement.0).collect();
        return Err(format!("{verb:?} is not a statement: those are {}", verbs.join(", ")));
    };
    if !counts.contains(&operands.len()) {
        return Err(format!("write {verb} {usage}"));
    }
    if verb != "param" {
        return Ok(Some(words));
    }
    let (name, default) = assignment(&operands[0])?;
    let value = settings.iter().rfind(|setting| setting.0 == name).map_or(default, |setting| setting.1);
    parameters.push((name.into(), value.into()));
    Ok(None)
}

fn assignment(text: &str) -> Result<(&str, &str), String> {
    let (name, value) = text.split_once('=').ok_or_else(|| format!("{text:?} is not NAME=VALUE"))?;
    check_name(name).map(|()| (name, value))
}

/// Words end at spaces outside double quotes, and a word that starts with `#` begins a comment.
fn split(line: &str) -> Result<Vec<String>, String> {
    let (mut words, mut word, mut is_quoted) = (Vec::new(), None::<String>, false);
    for character in line.chars() {
        match character {
            '"' => (is_quoted, word) = (!is_quoted, word.or(Some(String::new()))),
            '#' if word.is_none() => break,
            _ if character.is_whitespace() && !is_quoted => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.extend(word);
    if is_quoted { Err("a quote is not closed".into()) } else { Ok(words) }
}

/// Puts each parameter's value in place of its `{name}`.
fn fill(word: &str, parameters: &[(String, String)]) -> Result<String, String> {
    const LONGEST: usize = 1 << 20;
    let mut pieces = word.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (name, after) = piece.split_once('}').ok_or("a { is not closed")?;
        let parameter = parameters.iter().rfind(|parameter| parameter.0 == name);
        filled += &parameter.ok_or_else(|| format!("{{{name}}} needs a line param {name}=DEFAULT before it"))?.1;
        filled += after;
        if filled.len() > LONGEST {
            return Err("its parameters make the line too long".into());
        }
    }
    Ok(filled)
}
