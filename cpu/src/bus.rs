//! What the CPU needs from the rest of the machine.

/// The longest backward branch that is reported to [`Bus::looped`], in bytes from the branch to its target.
pub const MAX_LOOP_SPAN: u32 = 126;

/// The address lines of both CPUs.
pub const ADDRESS_MASK: u32 = 0x00FF_FFFF;
/// The bytes that those lines reach.
pub const ADDRESS_SPACE: usize = ADDRESS_MASK as usize + 1;

/// The CPU's bus. Time is counted in the CPU's own clocks, and each access moves it on by what the bus cycle took.
/// The 68020 does not wait for the end of a write or a prefetch, but its next cycle does.
///
/// Addresses are 24 bits wide and aligned to the access: the adapter splits the 68020's misaligned operands.
pub trait Bus {
    /// CPU clocks since power-on.
    fn clock(&self) -> u64;
    /// Lets clocks pass with the bus unused.
    fn idle(&mut self, clocks: u32);
    /// Lets clocks pass until this one, unless it is past.
    #[inline(always)]
    fn idle_until(&mut self, clock: u64) {
        self.idle(clock.saturating_sub(self.clock()) as u32);
    }

    /// One byte read cycle.
    fn read_byte(&mut self, address: u32) -> u8;
    /// One word read cycle.
    fn read_word(&mut self, address: u32) -> u16;
    /// One long read, which only the 68020 makes.
    fn read_long(&mut self, address: u32) -> u32;
    /// One byte write cycle.
    fn write_byte(&mut self, address: u32, value: u8);
    /// One word write cycle.
    fn write_word(&mut self, address: u32, value: u16);
    /// One long write, which only the 68020 makes.
    fn write_long(&mut self, address: u32, value: u32);
    /// Starts the 68020's fetch of a long of instructions. Returns it, and the clock at which it will be there.
    fn prefetch(&mut self, address: u32) -> (u32, u64);
    /// Whether one cycle can move any of the bytes of the long at this address.
    fn is_32_bit_port(&self, address: u32) -> bool;
    /// Another byte that the last read cycle brought from a 32-bit port. It takes no time.
    fn read_joined(&mut self, address: u32) -> u8;
    /// Another byte that the last write cycle took to a 32-bit port. It takes no time.
    fn write_joined(&mut self, address: u32, value: u8);
    /// Clocks until the last write is done.
    fn write_clocks_left(&self) -> u32;

    /// The level that the IPL pins had at the clock `sampled_at`, which lies within the last instruction.
    fn interrupt_level(&mut self, sampled_at: u64) -> u8;
    /// The interrupt acknowledge cycle, charged like any other bus cycle. Every Amiga interrupt is autovectored.
    fn acknowledge_interrupt(&mut self, level: u8);
    /// The `RESET` instruction's pulse.
    fn reset_devices(&mut self);
    /// Whether the CPU should stop at this instruction boundary.
    fn slice_over(&self) -> bool;
    /// Whether the IPL pins are known to have had one level from this clock until now, and the slice is not over.
    #[inline(always)]
    fn can_run_on_since(&self, clock: u64) -> bool {
        self.clock() < self.run_on_limit(clock)
    }
    /// The first clock at which [`Bus::can_run_on_since`] will be false, unless a bus cycle comes first.
    #[inline(always)]
    fn run_on_limit(&self, _since: u64) -> u64 {
        0
    }
    /// Called after each taken `Bcc` or `DBcc` that goes back by at most [`MAX_LOOP_SPAN`] bytes. Returning true ends
    /// the run with [`Exit::Loop`](crate::Exit::Loop), before the instruction at `target`.
    fn looped(&mut self, target: u32) -> bool;
}
