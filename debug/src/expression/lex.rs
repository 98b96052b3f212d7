//! Splits an expression into tokens.

use spellbound_emu::Machine;

use super::{Environment, Error, registers};
use crate::symbols::Symbols;

/// The longer of two with the same start comes first.
const PUNCTUATION: [&str; 28] = [
    "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<", ">",
    "(", ")", "[", "]", ":", ",", "=",
];
/// No file's name is longer, so the search for one with hyphens in it can stop here.
const MAX_NAME_LEN: usize = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token<'a> {
    Number(i64),
    Word(&'a str),
    Quoted(&'a str),
    Punctuation(&'static str),
    /// A `[` that touches a name or a closing bracket, and so does not start a new argument.
    Subscript,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_.$@".contains(character)
}

/// Each token, with the text from its start on.
pub fn tokens<'a>(
    text: &'a str,
    machine: &Machine,
    environment: Option<&Environment>,
) -> Result<Vec<(Token<'a>, &'a str)>, Error> {
    let (mut tokens, mut rest, mut is_touching) = (Vec::new(), text.trim(), false);
    while let Some(first) = rest.chars().next() {
        let (token, length) = if first == '"' || first == '\'' {
            let (quoted, _) = rest[1..].split_once(first).ok_or_else(|| format!("{rest} has no closing quote"))?;
            (Token::Quoted(quoted), quoted.len() + 2)
        } else if is_in_word(first) {
            let text = &rest[..rest.find(|c| !is_in_word(c)).unwrap_or(rest.len())];
            let token = word(text, environment.is_none());
            let is_operand =
                environment.is_some_and(|it| matches!(token, Ok(Token::Number(_))) || it.get(text).is_some());
            // A hyphen is a minus unless it is in the name of a loaded module.
            match (!is_operand && rest[text.len()..].starts_with('-')).then(|| hyphenated(rest)) {
                Some(name) if Symbols::is_module(machine, name) => (Token::Quoted(name), name.len()),
                _ => (token?, text.len()),
            }
        } else if first == '[' && is_touching {
            (Token::Subscript, 1)
        } else {
            let mark = PUNCTUATION.into_iter().find(|mark| rest.starts_with(mark));
            let mark = mark.ok_or_else(|| format!("{first:?} has no meaning in an expression"))?;
            (Token::Punctuation(mark), mark.len())
        };
        is_touching =
            matches!(token, Token::Word(_) | Token::Punctuation("]" | ")")) && rest[length..].starts_with('[');
        tokens.push((token, rest));
        rest = rest[length..].trim_start();
    }
    Ok(tokens)
}

/// The words and hyphens at the start of a text.
fn hyphenated(text: &str) -> &str {
    let characters = text.chars().take(MAX_NAME_LEN).take_while(|&c| is_in_word(c) || c == '-');
    &text[..characters.map(char::len_utf8).sum()]
}

/// A number or a name. `$d0` could be either: the debugger takes it for a register, as GDB does, and a call for a
/// number.
fn word(text: &str, is_in_debugger: bool) -> Result<Token<'_>, Error> {
    let after = |prefixes: [&str; 2]| prefixes.into_iter().find_map(|prefix| text.strip_prefix(prefix));
    let (digits, radix) = match (text.strip_prefix('$'), after(["0x", "0X"]), after(["0b", "0B"])) {
        (Some(name), ..)
            if (is_in_debugger || name.contains(|c: char| !c.is_ascii_hexdigit()))
                && registers::is_known(name.split('.').next().unwrap_or(name)) =>
        {
            return Ok(Token::Word(name));
        }
        (Some(digits), ..) | (_, Some(digits), _) => (digits, 16),
        (.., Some(digits)) => (digits, 2),
        // A file's name may start with a digit.
        _ if !text.starts_with(|c: char| c.is_ascii_digit())
            || text.contains(|c: char| c.to_ascii_lowercase() > 'f') =>
        {
            return Ok(Token::Word(text));
        }
        _ => (text, 10),
    };
    let number = i64::from_str_radix(digits, radix).ok().filter(|&it| !is_in_debugger || u32::try_from(it).is_ok());
    let error = || format!("{text} is not a number of 32 bits; write hexadecimal as 0x1f or $1f").into();
    number.map(Token::Number).ok_or_else(error)
}
