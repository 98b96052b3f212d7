//! What a handler works with: guest memory, the CPU's registers and the OS's own state.

use std::cell::{Cell, RefCell, RefMut};

use spellbound_amiga::exec::{ExecBase, Library, Task};
use spellbound_amiga::{Bptr, GuestMemory, Ptr, Text, Value};
use spellbound_media::text::printable;
use spellbound_media::{Media, latin1};

use crate::advice::Advice;
use crate::board::{Board, Reg};
use crate::call::Returned;
use crate::config::{Hardware, Options};
use crate::dos::cd_file_system::Disc;
use crate::event::Event;
use crate::fault::{Fault, Result};
use crate::modules::Module;
use crate::os::State;

/// The size of the 24-bit address space, and so of the largest block that a call can mean.
pub const ADDRESS_SPACE: u32 = 1 << 24;
/// The supervisor bit of the status register.
pub const SUPERVISOR: u16 = 0x2000;
/// Strings are cut here, so that a missing terminator costs bounded time.
const MAX_TEXT_LEN: u32 = 1 << 16;

/// The machine and the OS, for the length of one trap.
pub struct Context<'a> {
    /// This is in a cell so that reads can be nested in the arguments of writes.
    pub(crate) board: RefCell<&'a mut dyn Board>,
    pub hardware: &'a Hardware,
    pub options: &'a Options,
    pub media: &'a Media,
    pub disc: &'a mut Disc,
    pub state: &'a mut State,
    pub events: &'a mut Vec<Event>,
    /// The stub of the function that is running.
    pub function: Ptr,
    /// In a step: what the guest code that was called left in the registers.
    pub returned: Returned,
    /// N, Z, V and C on return, if they are not to be those of a test of the result.
    pub condition_codes: Option<u16>,
    /// The clocks that the handler's work would have taken, which pass after it returns.
    pub debt: Cell<u32>,
}

impl GuestMemory for Context<'_> {
    fn read_u8(&self, address: u32) -> u8 {
        self.board().read_u8(address)
    }

    fn read_u16(&self, address: u32) -> u16 {
        self.board().read_u16(address)
    }
}

impl<'a> Context<'a> {
    pub fn board(&self) -> RefMut<'_, &'a mut dyn Board> {
        self.board.borrow_mut()
    }

    pub fn set<T: Value>(&mut self, at: Ptr<T>, value: T) {
        let (mut board, address, raw) = (self.board(), at.address(), value.raw());
        match T::SIZE {
            1 => board.write_u8(address, raw as u8),
            2 => board.write_u16(address, raw as u16),
            _ => {
                board.write_u16(address, (raw >> 16) as u16);
                board.write_u16(address.wrapping_add(2), raw as u16);
            }
        }
    }

    /// Adds to a number in memory, wrapping, and gives the sum.
    pub fn add<T: Value>(&mut self, at: Ptr<T>, amount: i32) -> T {
        let sum = T::from_raw(self.get(at).raw().wrapping_add_signed(amount));
        self.set(at, sum);
        sum
    }

    /// Replaces a value in memory and gives the old one.
    pub fn replace<T: Value>(&mut self, at: Ptr<T>, value: T) -> T {
        let old = self.get(at);
        self.set(at, value);
        old
    }

    pub fn set_bits<T: Value>(&mut self, at: Ptr<T>, bits: T) {
        self.set(at, T::from_raw(self.get(at).raw() | bits.raw()));
    }

    pub fn clear_bits<T: Value>(&mut self, at: Ptr<T>, bits: T) {
        self.set(at, T::from_raw(self.get(at).raw() & !bits.raw()));
    }

    /// Copies a block out of guest memory. A size that no machine has stops the run.
    pub fn read_block(&self, at: Ptr, size: u32) -> Result<Vec<u8>> {
        if size > ADDRESS_SPACE {
            return Err(Fault::misuse(format!("a block of {size} bytes is larger than the address space")));
        }
        let mut bytes = vec![0; size as usize];
        self.board().read_bytes(at.address(), &mut bytes);
        Ok(bytes)
    }

    pub fn write_block(&mut self, at: Ptr, bytes: &[u8]) {
        self.board().write_bytes(at.address(), bytes);
    }

    pub fn clear<T>(&mut self, at: Ptr<T>, size: u32) {
        self.write_block(at.cast(), &vec![0; size.min(ADDRESS_SPACE) as usize]);
    }

    /// A C string without its terminator. NULL reads as empty.
    pub fn text_bytes(&self, text: Text) -> Vec<u8> {
        self.c_string(text, MAX_TEXT_LEN)
    }

    pub fn text(&self, text: Text) -> String {
        latin1::decode(&self.text_bytes(text))
    }

    /// Writes a C string into a buffer of `capacity` bytes, cut short if need be, and says whether all of it fitted.
    pub fn write_text(&mut self, at: Ptr, capacity: u32, text: &str) -> bool {
        let Some(room) = (capacity as usize).checked_sub(1) else { return false };
        let mut bytes = latin1::encode(text);
        let fits = bytes.len() <= room;
        bytes.truncate(room);
        bytes.push(0);
        self.write_block(at, &bytes);
        fits
    }

    /// Writes a BCPL string, and a NUL after it, into a buffer of `capacity` bytes.
    pub fn write_bstr(&mut self, string: Bptr, capacity: u8, text: &str) {
        let room = capacity.saturating_sub(2);
        self.set(string.ptr(), text.chars().count().min(room.into()) as u8);
        self.write_text(string.ptr().index(1), u32::from(room) + 1, text);
    }

    pub fn reg<T: Value>(&self, reg: Reg) -> T {
        T::from_raw(self.board().reg(reg))
    }

    pub fn set_reg(&mut self, reg: Reg, value: impl Value) {
        self.board().set_reg(reg, value.raw());
    }

    pub fn sr(&self) -> u16 {
        self.board().sr()
    }

    pub fn set_sr(&mut self, value: u16) {
        self.board().set_sr(value);
    }

    pub fn in_supervisor_mode(&self) -> bool {
        self.sr() & SUPERVISOR != 0
    }

    /// The top of the active stack.
    pub fn sp<T>(&self) -> Ptr<T> {
        self.reg(Reg::A7)
    }

    /// Makes room on the active stack. It survives a call or a wait, until [`Context::release`].
    pub fn reserve<T>(&mut self, bytes: u32) -> Ptr<T> {
        let sp = self.sp::<T>().before(bytes);
        self.set_reg(Reg::A7, sp);
        sp
    }

    pub fn release(&mut self, bytes: u32) {
        self.set_reg(Reg::A7, self.sp::<u8>().index(bytes));
    }

    pub fn push<T: Value>(&mut self, value: T) {
        let top = self.reserve(T::SIZE);
        self.set(top, value);
    }

    pub fn pop<T: Value>(&mut self) -> T {
        let value = self.get(self.sp());
        self.release(T::SIZE);
        value
    }

    /// ExecBase. The OS keeps its own copy, so it outlives a program that overwrites address 4.
    pub fn sys(&self) -> Ptr<ExecBase> {
        self.state.exec.base
    }

    pub fn this_task(&self) -> Ptr<Task> {
        self.get(self.sys().this_task())
    }

    /// The base of one of the ROM's modules.
    pub fn base(&self, module: &Module) -> Ptr<Library> {
        self.state.bases.get(&module.slot).copied().unwrap_or_default()
    }

    /// Colour clocks since power-on.
    pub fn now(&self) -> u64 {
        self.board().now()
    }

    /// Charges for work, in 7 MHz clocks. Interrupts are served while a long charge is paid.
    pub fn charge(&self, clocks: u32) {
        self.debt.set(self.debt.get().saturating_add(clocks));
    }

    /// Charges for the CPU reading or writing this many bytes in a tight loop.
    pub fn charge_transfer(&self, bytes: u32) {
        // A 68000 moves a word in four clocks; a 68020 moves a long in the same time.
        self.charge(bytes.saturating_mul(if self.hardware.m68020 { 1 } else { 2 }));
    }

    /// Tells the user something that the guest may well ignore. The same words are not said twice in a row.
    pub fn notice(&mut self, message: String) {
        self.advise(message, []);
    }

    /// A [notice](Context::notice), with the ways past what it tells of.
    pub fn advise(&mut self, message: String, advice: impl IntoIterator<Item = Advice>) {
        if self.state.last_notice != message {
            self.events.extend(Event::advised_notice(printable(&message), advice));
            self.state.last_notice = message;
        }
    }
}
