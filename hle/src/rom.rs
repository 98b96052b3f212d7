//! The ROM image: trap stubs, resident tags and a few instructions.
//!
//! ```text
//! $F80000  reset vectors and version
//! $F80100  short pieces of code, 32 bytes apart
//! $F80400  a trap for each exception vector
//! $F90000  4 KB for each module:  +$000 resident tag and names
//!                                 +$100 a stub for each function, at its LVO negated
//!                                 +$800 a stub for each routine
//! ```
//!
//! Everything else is `ILLEGAL`, so that a jump to a fixed Kickstart address is caught at once.

use spellbound_amiga::exec::{JMP_ABSOLUTE, RTC_MATCHWORD, Resident};
use spellbound_amiga::{Layout, Ptr, Text, custom};

use crate::call::Kind;
use crate::locate::LoadedHunk;
use crate::modules::{DOS, EXEC, MODULES, Module};

/// Where the ROM image is mapped.
pub const ROM_BASE: u32 = 0xF8_0000;
/// The size of the ROM image in bytes.
pub const ROM_SIZE: u32 = 0x8_0000;

const INITIAL_PC: u32 = 0xD2;
const CODE: u32 = ROM_BASE + 0x100;
const CODE_SIZE: u32 = 32;
const EXCEPTIONS: u32 = ROM_BASE + 0x400;
/// The vectors that the 68020 defines. The rest belong to the user.
pub const EXCEPTION_VECTORS: u8 = 64;
const MODULE_AREA: u32 = ROM_BASE + 0x1_0000;
const MODULE_SIZE: u32 = 0x1000;
/// They end at $FD0000.
pub const MODULE_SLOTS: u32 = 64;
/// No module has this slot, because programs jump to the reset code of a 256 KB ROM at $FC0000.
pub const RESET_SLOT: u8 = 48;
const NAME: u32 = 0x20;
const ID_STRING: u32 = 0x60;
const FUNCTIONS: u32 = 0x100;
const ROUTINES: u32 = 0x800;
const STUB_SIZE: u32 = 4;

/// The instructions that the ROM is made of.
#[derive(Clone, Copy)]
enum Instruction {
    /// The A-line opcode that enters the host.
    Trap,
    Illegal,
    Rts,
    Rte,
    Reset,
    /// `DIVU #0,D0`
    DivideByZero,
    /// `MOVEQ #0,D0` and `MOVEC D0,VBR`
    ClearVbr,
    Stop(u16),
    Jmp(Ptr),
    /// `BTST #bit,address`
    Btst(u16, u32),
    /// `BNE` to the start of the piece.
    RepeatIfSet,
}

fn assemble(ops: &[Instruction]) -> Vec<u8> {
    let mut words: Vec<u16> = Vec::new();
    for op in ops {
        match *op {
            Instruction::Trap => words.push(0xA000),
            Instruction::Illegal => words.push(0x4AFC),
            Instruction::Rts => words.push(0x4E75),
            Instruction::Rte => words.push(0x4E73),
            Instruction::Reset => words.push(0x4E70),
            Instruction::DivideByZero => words.extend([0x80FC, 0]),
            Instruction::ClearVbr => words.extend([0x7000, 0x4E7B, 0x0801]),
            Instruction::Stop(sr) => words.extend([0x4E72, sr]),
            Instruction::Jmp(to) => words.extend([JMP_ABSOLUTE, (to.address() >> 16) as u16, to.address() as u16]),
            Instruction::Btst(bit, at) => words.extend([0x0839, bit, (at >> 16) as u16, at as u16]),
            Instruction::RepeatIfSet => words.push(0x6600 | u16::from((2 * words.len() as u8 + 2).wrapping_neg())),
        }
    }
    words.into_iter().flat_map(u16::to_be_bytes).collect()
}

/// A jump table entry.
pub fn jump_to(target: Ptr) -> Vec<u8> {
    assemble(&[Instruction::Jmp(target)])
}

/// The ROM's own code. The order fixes the addresses, so new pieces go last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Reset,
    /// Where guest code that the OS called returns to.
    Resume,
    /// Lets the time of a long job pass.
    Work,
    Return,
    ReturnFromException,
    /// Sleeps until an interrupt has been served, then looks for a task to run.
    Idle,
    /// Sleeps until an interrupt has been served, then returns.
    Doze,
    WaitBlit,
    /// Raises the exception, and returns if the task handles it.
    DivideByZero,
    ClearVbr,
    ResetChips,
    /// As `Resume`, for the frames that keep fewer registers.
    ResumeAfterWait,
    ResumeAfterRom,
}

impl Code {
    pub const ALL: [Self; 13] = {
        use Code::*;
        [
            Reset,
            Resume,
            Work,
            Return,
            ReturnFromException,
            Idle,
            Doze,
            WaitBlit,
            DivideByZero,
            ClearVbr,
            ResetChips,
            ResumeAfterWait,
            ResumeAfterRom,
        ]
    };

    pub fn address(self) -> Ptr {
        RomStub::Code(self).address()
    }

    pub fn bytes(self) -> Vec<u8> {
        assemble(&self.ops())
    }

    fn ops(self) -> Vec<Instruction> {
        match self {
            Self::Reset | Self::Resume | Self::ResumeAfterWait | Self::ResumeAfterRom | Self::Work => {
                vec![Instruction::Trap]
            }
            Self::DivideByZero => vec![Instruction::DivideByZero, Instruction::Rts],
            Self::ClearVbr => vec![Instruction::ClearVbr, Instruction::Jmp(Self::ResetChips.address())],
            Self::ResetChips => vec![Instruction::Reset, Instruction::Jmp(Self::Reset.address())],
            Self::Return => vec![Instruction::Rts],
            Self::ReturnFromException => vec![Instruction::Rte],
            Self::Idle => vec![Instruction::Stop(0x2000), Instruction::Jmp(crate::exec::scheduler::Dispatch.address())],
            Self::Doze => vec![Instruction::Stop(0x2000), Instruction::Rts],
            Self::WaitBlit => {
                vec![Instruction::Btst(6, custom::address(custom::DMACONR)), Instruction::RepeatIfSet, Instruction::Rts]
            }
        }
    }
}

/// A place in the ROM that has a meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RomStub {
    Code(Code),
    Exception { vector: u8 },
    Function { slot: u8, lvo: i16 },
    Routine { slot: u8, number: u16 },
}

impl RomStub {
    pub fn address(self) -> Ptr {
        Ptr::at(match self {
            Self::Code(code) => CODE + code as u32 * CODE_SIZE,
            Self::Exception { vector } => EXCEPTIONS + u32::from(vector) * 2,
            Self::Function { slot, lvo } => module_start(slot) + FUNCTIONS + u32::from(lvo.unsigned_abs()),
            Self::Routine { slot, number } => module_start(slot) + ROUTINES + u32::from(number) * STUB_SIZE,
        })
    }

    pub fn at(address: Ptr) -> Option<Self> {
        let address = address.address() & 0xFF_FFFF;
        let stub = if let Some((slot, within)) = module_at(address) {
            match within {
                ROUTINES.. => Self::Routine { slot, number: ((within - ROUTINES) / STUB_SIZE) as u16 },
                _ => Self::Function { slot, lvo: -(within.checked_sub(FUNCTIONS)? as i16) },
            }
        } else if let Some(within) = address.checked_sub(EXCEPTIONS) {
            Self::Exception { vector: u8::try_from(within / 2).ok().filter(|&vector| vector < EXCEPTION_VECTORS)? }
        } else {
            Self::Code(*Code::ALL.get((address.checked_sub(CODE)? / CODE_SIZE) as usize)?)
        };
        (stub.address().address() == address).then_some(stub)
    }

    /// The `RTS` that follows the trap of a function or routine.
    pub fn return_of(stub: Ptr) -> Ptr {
        stub.index(2)
    }
}

fn module_start(slot: u8) -> u32 {
    MODULE_AREA + u32::from(slot) * MODULE_SIZE
}

/// The slot that holds an address, and the offset into it.
pub fn module_at(address: u32) -> Option<(u8, u32)> {
    let within = address.checked_sub(MODULE_AREA).filter(|&within| within < MODULE_SLOTS * MODULE_SIZE)?;
    Some(((within / MODULE_SIZE) as u8, within % MODULE_SIZE)).filter(|&(slot, _)| slot != RESET_SLOT)
}

impl Module {
    /// Its part of the ROM.
    pub fn extent(&self) -> LoadedHunk {
        LoadedHunk { address: module_start(self.slot), size: MODULE_SIZE, offset: 0 }
    }

    pub fn resident(&self) -> Ptr<Resident> {
        Ptr::at(module_start(self.slot))
    }

    pub fn name_in_rom(&self) -> Text {
        Text(self.resident().after(NAME))
    }

    pub fn id_in_rom(&self) -> Text {
        Text(self.resident().after(ID_STRING))
    }
}

struct RomImage(Vec<u8>);

impl RomImage {
    fn put<T>(&mut self, at: Ptr<T>, bytes: &[u8]) {
        self.0[(at.address() - ROM_BASE) as usize..][..bytes.len()].copy_from_slice(bytes);
    }

    fn put_address<T, U>(&mut self, at: Ptr<T>, value: Ptr<U>) {
        self.put(at, &value.address().to_be_bytes());
    }

    fn put_module(&mut self, module: &Module) {
        let tag = module.resident();
        self.put(tag, &[0; Resident::SIZE as usize]);
        self.put(tag.match_word(), &RTC_MATCHWORD.to_be_bytes());
        self.put_address(tag.match_tag(), tag);
        self.put_address(tag.end_skip(), tag.after::<u8>(MODULE_SIZE));
        let (priority, flags) = module.start_order();
        self.put(tag.pri(), &priority.to_be_bytes());
        self.put(tag.flags(), &[flags]);
        self.put(tag.version(), &[module.version]);
        self.put(tag.kind(), &[module.kind]);
        self.put_address(tag.name(), module.name_in_rom().0);
        self.put_address(tag.id_string(), module.id_in_rom().0);
        if module.slot == DOS.slot {
            self.put_address(tag.init(), crate::strap::StartDos.address());
        }
        self.put(module.name_in_rom().0, format!("{}\0", module.name).as_bytes());
        let stem = module.name.split('.').next().unwrap_or_default();
        self.put(module.id_in_rom().0, format!("{stem} {}.{}\r\n\0", module.version, module.revision).as_bytes());

        let (slot, stub) = (module.slot, assemble(&[Instruction::Trap, Instruction::Rts]));
        for lvo in module.lvos() {
            self.put(RomStub::Function { slot, lvo }.address(), &stub);
        }
        for entry in module.entries() {
            if let Kind::Routine { number } = entry.kind {
                self.put(RomStub::Routine { slot, number }.address(), &stub);
            }
        }
    }
}

pub fn image() -> Vec<u8> {
    let mut image = RomImage(assemble(&[Instruction::Illegal]).repeat(ROM_SIZE as usize / 2));
    let start = Ptr::<u8>::at(ROM_BASE);
    // As in Kickstart, the initial stack pointer is a size code and the opcode of a jump to the initial PC.
    // Programs reboot by jumping to either, or to the `RESET` before that PC, also where a 256 KB ROM has them.
    for half in [start, start.index(ROM_SIZE / 2)] {
        image.put(half, &[0x11, 0x14]);
        image.put(half.index(2), &jump_to(half.index(INITIAL_PC)));
        image
            .put(half.index(INITIAL_PC - 2), &assemble(&[Instruction::Reset, Instruction::Jmp(Code::Reset.address())]));
    }
    image.put(start.index(ROM_SIZE - 20), &ROM_SIZE.to_be_bytes());
    image.put(start.index(12), &[0, EXEC.version, 0, 68, 0, EXEC.version, 0, EXEC.revision]);
    for code in Code::ALL {
        image.put(code.address(), &code.bytes());
    }
    for vector in 0..EXCEPTION_VECTORS {
        image.put(RomStub::Exception { vector }.address(), &assemble(&[Instruction::Trap]));
    }
    MODULES.iter().for_each(|module| image.put_module(module));
    image.put(crate::graphics::rom_font::ADDRESS, &crate::graphics::rom_font::image());
    // A 68000 reads its vector number from the last bytes of the ROM while it acknowledges an interrupt.
    image.put(start.index(ROM_SIZE - 16), &[0, 24, 0, 25, 0, 26, 0, 27, 0, 28, 0, 29, 0, 30, 0, 31]);
    image.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_blitter_wait_is_what_an_assembler_makes_of_it() {
        // 1: btst #6,0xdff002 / bne.s 1b / rts
        assert_eq!(assemble(&Code::WaitBlit.ops()), [0x08, 0x39, 0, 6, 0, 0xDF, 0xF0, 2, 0x66, 0xF6, 0x4E, 0x75]);
    }

    #[test]
    fn stub_addresses_follow_from_module_and_offset() {
        assert_eq!(RomStub::Function { slot: 1, lvo: -30 }.address(), Ptr::at(0xF9_111E));
        for address in (ROM_BASE..ROM_BASE + ROM_SIZE).map(Ptr::at) {
            assert!(RomStub::at(address).is_none_or(|stub| stub.address() == address));
        }
        assert!(Code::ALL.iter().all(|&code| RomStub::at(code.address()) == Some(RomStub::Code(code))));
    }
}
