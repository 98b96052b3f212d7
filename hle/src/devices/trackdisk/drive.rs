//! Moving a drive's motor and head, and how long that and a pass over a track take.

use spellbound_amiga::cia::CIAB_PRB;

use crate::board::Board;

const STEP: u8 = 0x01;
const OUTWARDS: u8 = 0x02;
const SEL0: u8 = 0x08;
const MOTOR_OFF: u8 = 0x80;
/// In colour clocks.
const MILLISECOND: u64 = 3547;
/// The step, settle and spin-up times are in milliseconds, from the Hardware Reference Manual.
pub const STEP_TIME: u32 = 3;
pub const SETTLE_TIME: u32 = 15;
const SPIN_UP: u32 = 500;
/// The milliseconds that a sector takes to pass the head: eleven go by in 200. Reading a track may start anywhere, so
/// it takes one sector more than the track has.
const SECTOR_TIME: u32 = 18;

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Mechanism {
    /// The colour clock at which the drive will have finished all that it has been asked to do.
    pub free_at: u64,
    /// The track in the buffer, and the drive's count of disk changes when it was read.
    pub buffered: Option<(u32, u32)>,
}

fn write_pins(board: &mut dyn Board, unit: u8, motor: bool, levels: impl IntoIterator<Item = u8>) {
    let idle = if motor { !MOTOR_OFF } else { 0xff };
    let selected = idle & !(SEL0 << unit);
    for pins in [idle, selected].into_iter().chain(levels.into_iter().map(|low| selected & !low)).chain([idle, 0xff]) {
        board.write_u8(CIAB_PRB.address(), pins);
    }
}

/// Steps the head outwards or inwards.
fn step(board: &mut dyn Board, unit: u8, outwards: bool, count: usize) {
    let (low, motor) = (if outwards { 0 } else { OUTWARDS }, board.floppy_drive(unit).motor);
    write_pins(board, unit, motor, [low].into_iter().chain([low | STEP, low].repeat(count)));
}

/// Steps the head, which resets the drive's disk change signal if a disk is in it.
pub fn acknowledge_disk(board: &mut dyn Board, unit: u8) {
    let cylinder = board.floppy_drive(unit).cylinder;
    step(board, unit, true, 1);
    step(board, unit, false, usize::from(cylinder > 0));
}

impl Mechanism {
    fn take(&mut self, board: &dyn Board, milliseconds: u32) {
        self.free_at = self.free_at.max(board.now()).saturating_add(u64::from(milliseconds) * MILLISECOND);
    }

    pub fn switch_motor(&mut self, board: &mut dyn Board, unit: u8, on: bool) {
        if board.floppy_drive(unit).motor != on {
            write_pins(board, unit, on, []);
            self.take(board, if on { SPIN_UP } else { 0 });
        }
    }

    pub fn seek(&mut self, board: &mut dyn Board, unit: u8, track: u32) {
        let (from, to) = (u32::from(board.floppy_drive(unit).cylinder), track / 2);
        if from != to {
            step(board, unit, to < from, from.abs_diff(to) as usize);
            self.take(board, from.abs_diff(to) * STEP_TIME + SETTLE_TIME);
        }
    }

    /// Accounts for one pass of the head over a track of this many sectors.
    pub fn pass(&mut self, board: &mut dyn Board, unit: u8, track: u32, sectors: u32) {
        self.seek(board, unit, track);
        self.take(board, (sectors + 1) * SECTOR_TIME);
    }

    /// Brings a track into the buffer, unless it is there. If it is to be changed, the time to write it back is added.
    pub fn visit(&mut self, board: &mut dyn Board, unit: u8, track: u32, sectors: u32, to_change: bool) {
        let wanted = (track, board.floppy_drive(unit).changes);
        if self.buffered.replace(wanted) != Some(wanted) {
            (0..=u8::from(to_change)).for_each(|_| self.pass(board, unit, track, sectors));
        }
    }
}
