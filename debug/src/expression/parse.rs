//! From a command's arguments to expressions.

use spellbound_emu::Machine;

use super::Error;
use super::lex::{Token, tokens};
use super::{Expression, registers, suffix_width};
use crate::peek::Width;
use crate::symbols::Symbols;

/// From the loosest to the tightest, as in C.
const LEVELS: [&[&str]; 10] = [
    &["||"],
    &["&&"],
    &["|"],
    &["^"],
    &["&"],
    &["==", "!="],
    &["<", "<=", ">", ">="],
    &["<<", ">>"],
    &["+", "-"],
    &["*", "/", "%"],
];

/// Takes a command's arguments from left to right. A comma between two is optional.
#[derive(Clone)]
pub struct Parser<'a> {
    /// The next is last. Each has the text from its start on.
    tokens: Vec<(Token, &'a str)>,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str, machine: &Machine) -> Result<Self, Error> {
        let mut tokens = tokens(text, &|name| Symbols::is_module(machine, name))?;
        tokens.reverse();
        Ok(Self { tokens })
    }

    /// Text that is one expression and no more.
    pub fn whole(text: &'a str, machine: &Machine) -> Result<Expression, Error> {
        let mut parser = Self::new(text, machine)?;
        let expression = parser.argument()?;
        parser.finish().map(|()| expression)
    }

    /// The text that has not been taken.
    pub fn rest(&self) -> &'a str {
        self.tokens.last().map_or("", |&(_, rest)| rest)
    }

    pub fn finish(&self) -> Result<(), Error> {
        if self.tokens.is_empty() { Ok(()) } else { Err(format!("\"{}\" was not expected", self.rest()).into()) }
    }

    pub fn argument(&mut self) -> Result<Expression, Error> {
        let expression = self.binary(0)?;
        self.take(&[","]);
        Ok(expression)
    }

    pub fn optional(&mut self) -> Result<Option<Expression>, Error> {
        if self.tokens.is_empty() { Ok(None) } else { self.argument().map(Some) }
    }

    /// The next argument, if it is in quotes.
    pub fn quoted(&mut self) -> Option<String> {
        let (Token::Quoted(text), _) = self.tokens.pop_if(|(token, _)| matches!(token, Token::Quoted(_)))? else {
            return None;
        };
        self.take(&[","]);
        Some(text)
    }

    /// Takes the next token if it is one of these marks or words.
    pub fn take(&mut self, choices: &[&'static str]) -> Option<&'static str> {
        let next = match &self.tokens.last()?.0 {
            Token::Punctuation(mark) => mark,
            Token::Word(word) => word.as_str(),
            _ => return None,
        };
        choices.iter().copied().find(|&choice| choice == next).inspect(|_| drop(self.tokens.pop()))
    }

    pub fn expect(&mut self, mark: &'static str) -> Result<(), Error> {
        self.take(&[mark]).map(drop).ok_or_else(|| self.missing(&format!("\"{mark}\"")))
    }

    fn missing(&self, what: &str) -> Error {
        match self.rest() {
            "" => format!("{what} is missing at the end").into(),
            rest => format!("{what} is missing before \"{rest}\"").into(),
        }
    }

    /// Takes operators of this level and tighter ones.
    fn binary(&mut self, level: usize) -> Result<Expression, Error> {
        let mut left = self.unary()?;
        while let Some((level, operator)) = (level..LEVELS.len()).find_map(|n| Some((n, self.take(LEVELS[n])?))) {
            left = Expression::Binary(operator, left.into(), self.binary(level + 1)?.into());
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Expression, Error> {
        if let Some(operator) = self.take(&["-", "~", "!", "&"]) {
            return Ok(Expression::Unary(operator, self.unary()?.into()));
        }
        if self.take(&["*"]).is_some() {
            return Ok(match self.cast()? {
                Some(width) => Expression::Memory(self.unary()?.into(), width),
                None => Expression::Unary("*", self.unary()?.into()),
            });
        }
        if let Some(width) = self.cast()? {
            return Ok(Expression::Part(self.unary()?.into(), width));
        }
        if let Some(ty) = self.pointer_cast() {
            return Ok(Expression::Cast(ty, self.unary()?.into()));
        }
        let mut expression = self.primary()?;
        loop {
            let is_arrow = self.take(&["->"]).is_some();
            let is_postfix = |token: &Token| match token {
                Token::Word(word) => is_arrow || word.starts_with('.'),
                other => !is_arrow && *other == Token::Subscript,
            };
            expression = match self.tokens.pop_if(|(token, _)| is_postfix(token)) {
                Some((Token::Word(path), _)) => {
                    let names = path.trim_start_matches('.').split('.');
                    names.fold(expression, |record, name| Expression::Field(record.into(), name.into()))
                }
                Some(_) => Expression::Index(expression.into(), self.enclosed("]")?.into()),
                None if is_arrow => return Err(self.missing("a field's name")),
                None => return Ok(expression),
            };
        }
    }

    fn primary(&mut self) -> Result<Expression, Error> {
        if self.take(&["["]).is_some() || self.tokens.pop_if(|(token, _)| *token == Token::Subscript).is_some() {
            return Ok(Expression::Memory(self.enclosed("]")?.into(), self.suffix().unwrap_or(Width::LONG)));
        }
        if self.take(&["("]).is_some() {
            return self.enclosed(")");
        }
        match self.tokens.pop_if(|(token, _)| !matches!(token, Token::Punctuation(_))) {
            Some((Token::Number(number), _)) => Ok(Expression::Number(number)),
            Some((Token::Word(name) | Token::Quoted(name), _)) => self.name(name),
            _ => Err(self.missing("a value")),
        }
    }

    fn enclosed(&mut self, closing: &'static str) -> Result<Expression, Error> {
        let inner = self.binary(0)?;
        self.expect(closing).map(|()| inner)
    }

    /// `(Vertex *)`, as the text of its type.
    fn pointer_cast(&mut self) -> Option<String> {
        let mut ahead = self.clone();
        ahead.take(&["("])?;
        let (Token::Word(name), _) = ahead.tokens.pop()? else { return None };
        let stars: String = std::iter::from_fn(|| ahead.take(&["*"])).collect();
        ahead.take(&[")"]).filter(|_| !stars.is_empty())?;
        *self = ahead;
        Some(name + &stars)
    }

    /// C's `(unsigned short)` or `(char *)`, for those who come from GDB.
    fn cast(&mut self) -> Result<Option<Width>, Error> {
        const WORDS: [&str; 6] = ["unsigned", "signed", "char", "short", "int", "long"];
        let [.., (Token::Word(word), _), (Token::Punctuation("("), _)] = &self.tokens[..] else { return Ok(None) };
        if !WORDS.contains(&word.as_str()) {
            return Ok(None);
        }
        self.tokens.pop();
        let words: Vec<_> = std::iter::from_fn(|| self.take(&WORDS)).collect();
        self.take(&["*"]);
        self.expect(")")?;
        let bytes = [("char", 1), ("short", 2)].into_iter().find(|(word, _)| words.contains(word));
        Ok(Some(Width { bytes: bytes.map_or(4, |(_, bytes)| bytes), signed: !words.contains(&"unsigned") }))
    }

    fn suffix(&mut self) -> Option<Width> {
        let (Token::Word(word), _) = self.tokens.last()? else { return None };
        suffix_width(word.strip_prefix('.')?).inspect(|_| drop(self.tokens.pop()))
    }

    fn name(&mut self, name: String) -> Result<Expression, Error> {
        if self.take(&[":"]).is_none() {
            return Ok(match name.rsplit_once('.').and_then(|(stem, end)| Some((stem, suffix_width(end)?))) {
                Some((stem, width)) if registers::is_known(stem) => {
                    Expression::Part(Expression::Name(stem.into()).into(), width)
                }
                _ => Expression::Name(name),
            });
        }
        // Every vector is below its base, so the sign may be left out.
        self.take(&["-"]);
        match self.tokens.pop() {
            Some((Token::Number(offset @ 1..0x8000), _)) if offset % 6 == 0 => {
                Ok(Expression::Vector(name, -offset.cast_signed()))
            }
            Some((Token::Word(member) | Token::Quoted(member), _)) => Ok(Expression::Member(name, member)),
            _ => Err(format!("after \"{name}:\" comes a function's name, or an offset such as -30 or -36").into()),
        }
    }
}
