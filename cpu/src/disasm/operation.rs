//! Operations and conditions, named as in the M68000 Family Programmer's Reference Manual.

/// What an instruction does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each is named for its mnemonic")]
pub enum Operation {
    Abcd,
    Add,
    Adda,
    Addi,
    Addq,
    Addx,
    And,
    Andi,
    Asl,
    Asr,
    Bcc(Condition),
    Bchg,
    Bclr,
    Bfchg,
    Bfclr,
    Bfexts,
    Bfextu,
    Bfffo,
    Bfins,
    Bfset,
    Bftst,
    Bkpt,
    Bra,
    Bset,
    Bsr,
    Btst,
    Callm,
    Cas,
    Cas2,
    Chk,
    Chk2,
    Clr,
    Cmp,
    Cmp2,
    Cmpa,
    Cmpi,
    Cmpm,
    Dbcc(Condition),
    Divs,
    Divsl,
    Divu,
    Divul,
    Eor,
    Eori,
    Exg,
    Ext,
    Extb,
    Illegal,
    Jmp,
    Jsr,
    Lea,
    Link,
    Lsl,
    Lsr,
    Move,
    Movea,
    Movec,
    Movem,
    Movep,
    Moveq,
    Moves,
    Muls,
    Mulu,
    Nbcd,
    Neg,
    Negx,
    Nop,
    Not,
    Or,
    Ori,
    Pack,
    Pea,
    Reset,
    Rol,
    Ror,
    Roxl,
    Roxr,
    Rtd,
    Rte,
    Rtm,
    Rtr,
    Rts,
    Sbcd,
    Scc(Condition),
    Stop,
    Sub,
    Suba,
    Subi,
    Subq,
    Subx,
    Swap,
    Tas,
    Trap,
    Trapcc(Condition),
    Trapv,
    Tst,
    Unlk,
    Unpk,
}

impl Operation {
    /// The mnemonic in lower case, with its condition and without a size.
    pub fn mnemonic(self) -> String {
        match self {
            Self::Bcc(condition) => format!("b{}", condition.name()),
            Self::Dbcc(condition) => format!("db{}", condition.name()),
            Self::Scc(condition) => format!("s{}", condition.name()),
            Self::Trapcc(condition) => format!("trap{}", condition.name()),
            plain => format!("{plain:?}").to_lowercase(),
        }
    }

    /// Whether it calls a subroutine.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Bsr | Self::Jsr)
    }

    /// Whether it returns from a subroutine or an exception.
    pub fn is_return(self) -> bool {
        matches!(self, Self::Rts | Self::Rtd | Self::Rtr | Self::Rte)
    }
}

/// The condition of a `Bcc`, `DBcc`, `Scc` or `TRAPcc`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Condition(u16);

impl Condition {
    /// The condition in bits 8 to 11 of an opcode.
    pub fn of(opcode: u16) -> Self {
        Self(opcode >> 8 & 15)
    }

    fn name(self) -> &'static str {
        ["t", "f", "hi", "ls", "cc", "cs", "ne", "eq", "vc", "vs", "pl", "mi", "ge", "lt", "gt", "le"]
            [usize::from(self.0)]
    }

    /// Whether it is true under this status register.
    pub fn holds(self, sr: u16) -> bool {
        let [c, v, z, n] = [1, 2, 4, 8].map(|bit| sr & bit != 0);
        // Each odd condition is the opposite of the one before.
        [true, !c && !z, !c, !z, !v, !n, n == v, n == v && !z][usize::from(self.0 / 2)] != (self.0 & 1 != 0)
    }
}
