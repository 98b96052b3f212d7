//! Wildcards. A pattern is turned into the tokens of `dos/dosasl.h`, and those are matched.

use std::collections::BTreeSet;

use super::boot::root;
use super::errors::{DosError, DosResult};
use crate::prelude::*;

declare! {
    functions {
        -840 ParsePattern(text: Text = D1, to: Ptr = D2, size: u32 = D3) -> i32
            = |os, a, b, c| parse(os, a, b, c, false);
        -846 MatchPattern(tokens: Text = D1, text: Text = D2) -> DosBool = |os, a, b| match_text(os, a, b, false);
        -966 ParsePatternNoCase(text: Text = D1, to: Ptr = D2, size: u32 = D3) -> i32
            = |os, a, b, c| parse(os, a, b, c, true);
        -972 MatchPatternNoCase(tokens: Text = D1, text: Text = D2) -> DosBool = |os, a, b| match_text(os, a, b, true);
    }
}

const P_ANY: u8 = 0x80;
const P_SINGLE: u8 = 0x81;
const P_ORSTART: u8 = 0x82;
const P_ORNEXT: u8 = 0x83;
const P_OREND: u8 = 0x84;
const P_NOT: u8 = 0x85;
const P_NOTEND: u8 = 0x86;
const P_NOTCLASS: u8 = 0x87;
const P_CLASS: u8 = 0x88;
const P_REPBEG: u8 = 0x89;
const P_REPEND: u8 = 0x8A;
/// In `rn_Flags`: `*` means `#?`.
const RNF_WILDSTAR: u32 = 1 << 24;
const MAX_DEPTH: u32 = 40;
/// The most positions that one match may try.
const BUDGET: usize = 1 << 20;

type Parsed<T> = std::result::Result<T, DosError>;

struct Tokeniser<'a> {
    rest: &'a [u8],
    tokens: Vec<u8>,
    wild_star: bool,
    is_wild: bool,
}

impl Tokeniser<'_> {
    fn take(&mut self) -> Parsed<u8> {
        self.rest.split_off_first().copied().ok_or(DosError::BadTemplate)
    }

    fn skip(&mut self, byte: u8) -> bool {
        self.rest.strip_prefix(&[byte]).map(|after| self.rest = after).is_some()
    }

    fn expression(&mut self, depth: u32) -> Parsed<()> {
        let depth = depth.checked_sub(1).ok_or(DosError::TooManyLevels)?;
        let was_wild = std::mem::replace(&mut self.is_wild, true);
        let last = match self.take()? {
            b'?' => P_SINGLE,
            b'%' => return Ok(()),
            b'*' if self.wild_star => P_ANY,
            b'#' if self.skip(b'?') => P_ANY,
            prefix @ (b'#' | b'~') => {
                let (first, last) = if prefix == b'#' { (P_REPBEG, P_REPEND) } else { (P_NOT, P_NOTEND) };
                self.tokens.push(first);
                self.expression(depth)?;
                last
            }
            b'(' => {
                self.tokens.push(P_ORSTART);
                while !self.skip(b')') {
                    if self.skip(b'|') { self.tokens.push(P_ORNEXT) } else { self.expression(depth)? }
                }
                P_OREND
            }
            b'[' => {
                let first = if self.skip(b'~') { P_NOTCLASS } else { P_CLASS };
                self.tokens.push(first);
                while !self.skip(b']') {
                    self.skip(b'\'');
                    let member = self.take()?;
                    self.tokens.push(member);
                }
                P_CLASS
            }
            b')' => return Err(DosError::BadTemplate),
            b'\'' if self.rest.first().is_some_and(|next| b"?#()|~[]%*'".contains(next)) => self.take()?,
            plain => {
                self.is_wild = was_wild;
                plain
            }
        };
        self.tokens.push(last);
        Ok(())
    }
}

/// The tokens, and whether there is a wildcard among them.
fn tokenise(text: &[u8], wild_star: bool) -> Parsed<(Vec<u8>, bool)> {
    let mut it = Tokeniser { rest: text, tokens: Vec::new(), wild_star, is_wild: false };
    while !it.rest.is_empty() {
        it.expression(MAX_DEPTH)?;
    }
    Ok((it.tokens, it.is_wild))
}

#[derive(Clone, Debug, Serialize, Deserialize)]
enum Term {
    Byte(u8),
    Single,
    Any,
    Class { members: Vec<u8>, negated: bool },
    Either(Vec<Vec<Term>>),
    Not(Vec<Term>),
    Repeat(Vec<Term>),
}

/// Reads up to a token that closes something, or the end, and gives that too.
fn terms(rest: &mut &[u8], depth: u32) -> Parsed<(Vec<Term>, Option<u8>)> {
    let (depth, mut all) = (depth.checked_sub(1).ok_or(DosError::TooManyLevels)?, Vec::new());
    loop {
        all.push(match rest.split_off_first().copied() {
            end @ (None | Some(P_ORNEXT | P_OREND | P_NOTEND | P_REPEND)) => return Ok((all, end)),
            Some(P_ANY) => Term::Any,
            Some(P_SINGLE) => Term::Single,
            Some(P_NOT) => Term::Not(terms(rest, depth)?.0),
            Some(P_REPBEG) => Term::Repeat(terms(rest, depth)?.0),
            Some(P_ORSTART) => {
                let mut choices = Vec::new();
                loop {
                    let (choice, end) = terms(rest, depth)?;
                    choices.push(choice);
                    if end != Some(P_ORNEXT) {
                        break Term::Either(choices);
                    }
                }
            }
            Some(kind @ (P_CLASS | P_NOTCLASS)) => {
                let members =
                    std::iter::from_fn(|| rest.split_off_first().copied().filter(|&byte| byte != P_CLASS)).collect();
                Term::Class { members, negated: kind == P_NOTCLASS }
            }
            Some(byte) => Term::Byte(byte),
        });
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Pattern {
    terms: Vec<Term>,
    any_case: bool,
    pub is_wild: bool,
}

fn fold(bytes: &[u8], any_case: bool) -> Vec<u8> {
    bytes.iter().map(|&byte| if any_case { latin1::to_upper(byte) } else { byte }).collect()
}

fn wild_star(os: &Context) -> bool {
    os.get(root(os).flags()) & RNF_WILDSTAR != 0
}

impl Pattern {
    pub fn from_tokens(tokens: &[u8], any_case: bool) -> Parsed<Self> {
        Ok(Self { terms: terms(&mut fold(tokens, any_case).as_slice(), MAX_DEPTH + 1)?.0, any_case, is_wild: true })
    }

    /// A pattern for the names of files.
    pub fn new(os: &Context, text: &str) -> Parsed<Self> {
        let (tokens, is_wild) = tokenise(&latin1::encode(text), wild_star(os))?;
        Ok(Self { is_wild, ..Self::from_tokens(&tokens, true)? })
    }

    pub fn matches(&self, text: &str) -> Parsed<bool> {
        let mut run = Run { text: fold(&latin1::encode(text), self.any_case), budget: BUDGET };
        Ok(run.ends(&self.terms, [0].into())?.contains(&run.text.len()))
    }
}

struct Run {
    text: Vec<u8>,
    budget: usize,
}

impl Run {
    /// Every position at which these terms can end, if they start at any of `at`.
    fn ends(&mut self, terms: &[Term], mut at: BTreeSet<usize>) -> Parsed<BTreeSet<usize>> {
        let length = self.text.len();
        for term in terms {
            self.budget = self.budget.checked_sub(at.len() + 1).ok_or(DosError::TooManyLevels)?;
            let step = |accepts: &dyn Fn(u8) -> bool| {
                at.iter().filter(|&&i| self.text.get(i).is_some_and(|&byte| accepts(byte))).map(|i| i + 1).collect()
            };
            let mut next = BTreeSet::new();
            match term {
                Term::Byte(wanted) => next = step(&|byte| byte == *wanted),
                Term::Single => next = step(&|_| true),
                Term::Class { members, negated } => next = step(&|byte| is_member(members, byte) != *negated),
                Term::Any => next.extend(at.first().into_iter().flat_map(|&first| first..=length)),
                Term::Either(choices) => {
                    for choice in choices {
                        next.extend(self.ends(choice, at.clone())?);
                    }
                }
                Term::Not(inner) => {
                    for start in at {
                        self.budget = self.budget.checked_sub(length).ok_or(DosError::TooManyLevels)?;
                        let matched = self.ends(inner, [start].into())?;
                        next.extend((start..=length).filter(|end| !matched.contains(end)));
                    }
                }
                Term::Repeat(inner) => {
                    while !at.is_empty() {
                        next.extend(&at);
                        at = &self.ends(inner, at)? - &next;
                    }
                }
            }
            at = next;
        }
        Ok(at)
    }
}

fn is_member(members: &[u8], byte: u8) -> bool {
    let mut rest = members;
    loop {
        let (low, high);
        (low, high, rest) = match rest {
            [] => return false,
            [low, b'-', high, rest @ ..] => (*low, *high, rest),
            [only, rest @ ..] => (*only, *only, rest),
        };
        if (low..=high).contains(&byte) {
            return true;
        }
    }
}

fn parse(os: &mut Context, text: Text, buffer: Ptr, size: u32, any_case: bool) -> DosResult<i32> {
    let (tokens, is_wild) = tokenise(&fold(&os.text_bytes(text), any_case), wild_star(os))?;
    if os.write_text(buffer, size, &latin1::decode(&tokens)) {
        Ok(is_wild.into())
    } else {
        Err(DosError::LineTooLong.into())
    }
}

fn match_text(os: &mut Context, tokens: Text, text: Text, any_case: bool) -> DosResult<DosBool> {
    let text = os.text(text);
    os.charge(60 * text.len() as u32);
    Ok(DosBool(Pattern::from_tokens(&os.text_bytes(tokens), any_case)?.matches(&text)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_wildcard_means_what_the_autodoc_says() {
        for (pattern, matched, unmatched) in [
            ("a?c", "abc", "ac"),
            ("#?.info", "x.y.INFO", "x.info2"),
            ("a#(bc|d)e", "abcdbce", "abe"),
            ("~(#?.info)", "info", "a.info"),
            ("[a-c][~x]", "by", "bx"),
            ("x(y|%)", "x", "xz"),
            ("a'?", "a?", "ab"),
            ("a*", "a*", "ab"),
        ] {
            let it = Pattern::from_tokens(&tokenise(pattern.as_bytes(), false).unwrap().0, true).unwrap();
            assert_eq!((it.matches(matched), it.matches(unmatched)), (Ok(true), Ok(false)), "{pattern}");
        }
        assert_eq!(tokenise(b"(a", false), Err(DosError::BadTemplate));
    }
}
