//! Taking a command line apart.

use serde::{Deserialize, Serialize};

use crate::dos::file_part::file_part;
use crate::names::same_name;

const BLANKS: [char; 3] = [' ', '\t', '\r'];

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct CommandLine {
    pub command: String,
    /// The arguments as typed, without the redirections and the comment.
    pub arguments: String,
    pub input: Option<String>,
    pub output: Option<String>,
    /// The output was given with `>>`.
    pub append: bool,
}

/// Takes one word from the front. Inside quotes, `*` escapes the next character; outside, `;` starts a comment.
fn word(rest: &mut &str) -> String {
    let Some(quoted) = rest.strip_prefix('"') else {
        let (word, after) = rest.split_at(bare_length(rest));
        *rest = after;
        return word.into();
    };
    let (mut word, mut characters) = (String::new(), quoted.chars());
    while let Some(character) = characters.next().filter(|&character| character != '"') {
        word.extend(match character {
            '*' => characters.next().map(|escaped| match escaped {
                'n' | 'N' => '\n',
                'e' | 'E' => '\x1b',
                other => other,
            }),
            plain => Some(plain),
        });
    }
    *rest = characters.as_str();
    word
}

/// A bare word also ends where a quoted value starts, as in `TO="a b"`.
fn bare_length(text: &str) -> usize {
    let end = text.find([' ', '\t', '\r', ';']).unwrap_or(text.len());
    text[..end].find("=\"").map_or(end, |equals| equals + 1)
}

/// Skips blanks, and says whether another word follows.
fn more(rest: &mut &str) -> bool {
    *rest = rest.trim_start_matches(BLANKS);
    !rest.is_empty() && !rest.starts_with(';')
}

/// The line up to its comment.
pub fn uncommented(text: &str) -> &str {
    let mut rest = text;
    while more(&mut rest) {
        word(&mut rest);
    }
    &text[..text.len() - rest.len()]
}

/// The first word, and what follows it.
pub fn split_command(mut text: &str) -> Option<(String, &str)> {
    more(&mut text).then(|| (word(&mut text), text))
}

pub fn words(mut text: &str) -> Vec<String> {
    std::iter::from_fn(|| more(&mut text).then(|| word(&mut text))).collect()
}

/// `None` for a blank line or a comment.
pub fn parse(mut rest: &str) -> Option<CommandLine> {
    let mut line = CommandLine { command: more(&mut rest).then(|| word(&mut rest))?, ..CommandLine::default() };
    // These take a whole command, whose redirections are its own.
    let takes_command = ["Run", "Alias"].iter().any(|name| same_name(name, file_part(&line.command)));
    loop {
        let before = rest;
        if !more(&mut rest) {
            line.arguments = line.arguments.trim_start_matches(BLANKS).into();
            return Some(line);
        }
        let operator = [">>", "<>", ">", "<"].into_iter().find(|operator| rest.starts_with(operator));
        let Some(operator) = operator.filter(|_| !takes_command || line.arguments.is_empty()) else {
            word(&mut rest);
            line.arguments += &before[..before.len() - rest.len()];
            continue;
        };
        rest = rest[operator.len()..].trim_start_matches(BLANKS);
        match operator {
            "<>" => {
                line.input = Some(word(&mut rest));
                line.output.clone_from(&line.input);
            }
            "<" => line.input = Some(word(&mut rest)),
            _ => (line.output, line.append) = (Some(word(&mut rest)), operator == ">>"),
        }
    }
}

/// Writes a word so that [`parse`], and a program's own parser, take it as it is.
pub fn quote(word: &str) -> String {
    if !word.is_empty() && !word.starts_with(['<', '>']) && !word.contains([' ', '\t', '\r', '\n', '\x1b', '"', ';']) {
        return word.into();
    }
    format!("\"{}\"", word.replace('*', "**").replace('"', "*\"").replace('\n', "*N").replace('\x1b', "*E"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn redirections_and_comments_are_not_arguments() {
        let line = parse("  c:Copy >NIL: \"a ;b\"  TO=\"c >d\" <in ; why").unwrap();
        assert_eq!((line.command.as_str(), line.arguments.as_str()), ("c:Copy", "\"a ;b\"  TO=\"c >d\""));
        assert_eq!((line.input.as_deref(), line.output.as_deref(), line.append), (Some("in"), Some("NIL:"), false));
        assert!(parse("\"My Game\" >> \"RAM:a log\"").is_some_and(|line| line.command == "My Game" && line.append));
    }

    #[test]
    fn blank_lines_and_comments_are_no_commands() {
        assert_eq!([parse(""), parse(" \t\r"), parse(" ; Game")], [None, None, None]);
    }

    #[test]
    fn any_words_survive_quoting() {
        let mut random = fastrand::Rng::with_seed(1);
        let alphabet: Vec<char> = "aN *\"\n\t\x1b;<>=é".chars().collect();
        for _ in 0..5000 {
            let mut word = || (0..random.usize(..6)).map(|_| alphabet[random.usize(..alphabet.len())]).collect();
            let given: [String; 3] = [word(), word(), word()];
            let line = parse(&given.each_ref().map(|word| quote(word)).join(" ")).unwrap();
            assert_eq!([vec![line.command], words(&line.arguments)].concat(), given);
            assert_eq!((line.input, line.output), (None, None));
        }
    }
}
