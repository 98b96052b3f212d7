//! The words of an expression.

use super::Error;
use super::registers;

/// The longer of two with the same start comes first.
const PUNCTUATION: [&str; 28] = [
    "->", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "+", "-", "*", "/", "%", "&", "|", "^", "~", "!", "<", ">",
    "(", ")", "[", "]", ":", ",", "=",
];
/// This bounds the depth of every recursion over an expression.
const MOST_TOKENS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Number(u32),
    Word(String),
    Quoted(String),
    Punctuation(&'static str),
    /// A `[` that touches a name or a closing bracket, and so is no new argument.
    Subscript,
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || "_.$@".contains(character)
}

/// Each token, with the text from its start on. A hyphen is a minus unless it is in the name of a loaded module.
pub fn tokens<'a>(text: &'a str, is_module: &dyn Fn(&str) -> bool) -> Result<Vec<(Token, &'a str)>, Error> {
    let (mut tokens, mut rest, mut is_touching) = (Vec::new(), text.trim(), false);
    let dots = text.matches('.').count();
    while let Some(first) = rest.chars().next() {
        let run = |also: &str| &rest[..rest.find(|c| !is_in_word(c) && !also.contains(c)).unwrap_or(rest.len())];
        let (token, length) = if first == '"' || first == '\'' {
            let (quoted, _) = rest[1..].split_once(first).ok_or_else(|| format!("{rest} has no closing quote"))?;
            (Token::Quoted(quoted.into()), quoted.len() + 2)
        } else if is_in_word(first) && run("-") != run("") && is_module(run("-")) {
            (Token::Quoted(run("-").into()), run("-").len())
        } else if is_in_word(first) {
            (word(run(""))?, run("").len())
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
        if tokens.len() + dots > MOST_TOKENS {
            return Err("that is too long for one command".into());
        }
    }
    Ok(tokens)
}

/// As in GDB `$d0` is a register, though it could be a number: that is `0xd0`.
fn word(text: &str) -> Result<Token, Error> {
    let lower = text.to_lowercase();
    let (digits, radix) = match (lower.strip_prefix('$'), lower.strip_prefix("0x"), lower.strip_prefix("0b")) {
        (Some(name), ..) if registers::is_known(name.split('.').next().unwrap_or(name)) => {
            return Ok(Token::Word(name.into()));
        }
        (Some(digits), ..) | (_, Some(digits), _) => (digits, 16),
        (.., Some(digits)) => (digits, 2),
        // A file's name may start with a digit.
        _ if !lower.starts_with(|c: char| c.is_ascii_digit()) || lower.contains(|c| c > 'f') => {
            return Ok(Token::Word(text.into()));
        }
        _ => (lower.as_str(), 10),
    };
    let number = u32::from_str_radix(digits, radix).map(Token::Number);
    number.map_err(|_| format!("{text} is not a number of 32 bits; write hexadecimal as 0x1f or $1f").into())
}
