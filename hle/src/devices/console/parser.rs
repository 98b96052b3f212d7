//! Cutting a stream of bytes into characters and ANSI control functions.

use crate::prelude::*;

pub const ESC: u8 = 0x1B;
pub const CSI: u8 = 0x9B;
/// Later bytes of a sequence's parameters are dropped.
const MAX_PARAMETER_BYTES: usize = 128;
const MAX_NUMBER: usize = 9999;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    Graphic(u8),
    /// A character of the C0 or C1 set. One of C1 may have come as ESC and a letter.
    Control(u8),
    /// ESC and a final byte that stands for no C1 character.
    Escape(u8),
    Sequence(Sequence),
}

/// What follows a CSI.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sequence {
    pub parameters: Vec<Parameter>,
    /// Whether a space comes before the final byte.
    pub has_space: bool,
    pub final_byte: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parameter {
    /// The `>` or `?` of a private parameter.
    pub prefix: Option<u8>,
    pub number: Option<usize>,
}

impl Parameter {
    fn parse(bytes: &[u8]) -> Self {
        let digits = bytes.iter().filter(|byte| byte.is_ascii_digit()).map(|digit| usize::from(digit - b'0'));
        Self {
            prefix: bytes.first().copied().filter(|byte| (b'<'..=b'?').contains(byte)),
            number: digits.reduce(|number, digit| (number * 10 + digit).min(MAX_NUMBER)),
        }
    }
}

impl Sequence {
    pub fn number(&self, index: usize) -> Option<usize> {
        self.parameters.get(index)?.number
    }

    /// A count or a position, for which 0 and no number both mean 1.
    pub fn count(&self, index: usize) -> usize {
        self.number(index).unwrap_or(1).max(1)
    }
}

/// A sequence may be spread over several writes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub enum Parser {
    #[default]
    Ground,
    Escape,
    /// After ESC and an intermediate byte, as in the choice of a character set. No such function is supported.
    Intermediate,
    Sequence(Vec<u8>),
}

impl Parser {
    pub fn feed(&mut self, byte: u8) -> Option<Token> {
        let token;
        (*self, token) = match (std::mem::take(self), byte) {
            (_, ESC) => (Self::Escape, None),
            (_, CSI) | (Self::Escape, b'[') => (Self::Sequence(Vec::new()), None),
            (_, 0..0x20 | 0x80..0xA0) => (Self::Ground, Some(Token::Control(byte))),
            (Self::Ground, _) | (_, 0x7F..) => (Self::Ground, Some(Token::Graphic(byte))),
            (Self::Escape | Self::Intermediate, ..0x30) => (Self::Intermediate, None),
            (Self::Intermediate, _) => (Self::Ground, None),
            (Self::Escape, 0x40..0x60) => (Self::Ground, Some(Token::Control(byte + 0x40))),
            (Self::Escape, _) => (Self::Ground, Some(Token::Escape(byte))),
            (Self::Sequence(mut bytes), ..0x40) => {
                bytes.extend((bytes.len() < MAX_PARAMETER_BYTES).then_some(byte));
                (Self::Sequence(bytes), None)
            }
            (Self::Sequence(bytes), final_byte) => {
                let parameters = bytes.split(|&byte| byte == b';').map(Parameter::parse).collect();
                let has_space = bytes.last() == Some(&b' ');
                (Self::Ground, Some(Token::Sequence(Sequence { parameters, has_space, final_byte })))
            }
        };
        token
    }
}
