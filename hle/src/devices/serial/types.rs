//! The structures and constants of serial.device.

use spellbound_amiga::exec::{CMD_NONSTD, IOStdReq, Interrupt};
use spellbound_amiga::{Ptr, layout};

pub const SDCMD_QUERY: u16 = CMD_NONSTD;
pub const SDCMD_BREAK: u16 = CMD_NONSTD + 1;
pub const SDCMD_SETPARAMS: u16 = CMD_NONSTD + 2;

pub const SERF_PARTY_ON: u8 = 1 << 0;
pub const SERF_PARTY_ODD: u8 = 1 << 1;
pub const SERF_7WIRE: u8 = 1 << 2;
pub const SERF_QUEUEDBRK: u8 = 1 << 3;
pub const SERF_RAD_BOOGIE: u8 = 1 << 4;
pub const SERF_SHARED: u8 = 1 << 5;
pub const SERF_EOFMODE: u8 = 1 << 6;
pub const SERF_XDISABLED: u8 = 1 << 7;

pub const SEXTF_MARK: u32 = 1 << 0;
pub const SEXTF_MSPON: u32 = 1 << 1;

pub const IO_STATF_OVERRUN: u16 = 1 << 8;
pub const IO_STATF_WROTEBREAK: u16 = 1 << 9;
pub const IO_STATF_XOFFWRITE: u16 = 1 << 11;
pub const IO_STATF_XOFFREAD: u16 = 1 << 12;

pub const IOSERF_ABORT: u8 = 1 << 5;

pub const SERERR_DEV_BUSY: i8 = 1;
pub const SERERR_BAUD_MISMATCH: i8 = 2;
pub const SERERR_BUF_ERR: i8 = 4;
pub const SERERR_INV_PARAM: i8 = 5;

layout! {
    IOExtSer[82] {
        0 io: IOStdReq,
        48 parameters: Parameters,
        80 status: u16,
    }

    /// From `io_CtlChar` to `io_SerFlags`.
    Parameters[32] {
        0 x_on: u8,
        1 x_off: u8,
        4 r_buf_len: u32,
        8 ext_flags: u32,
        12 baud: u32,
        16 brk_time: u32,
        20 term_array: u8,
        28 read_len: u8,
        29 write_len: u8,
        30 stop_bits: u8,
        31 ser_flags: u8,
    }

    SerialBase[78] {
        34 parameters: Parameters,
        66 interrupts: Ptr<Interrupt>,
    }
}
