//! The chip registers that the OS drives, named as in the Hardware Reference Manual.

use crate::guest::{Bits, Ptr};

pub const BASE: u32 = 0xDF_F000;

const fn register<T>(offset: u32) -> Ptr<T> {
    Ptr::at(BASE + offset)
}

pub const DMACONR: Ptr<u16> = register(0x002);
/// VPOSR and VHPOSR together.
pub const VPOSR: Ptr<Bits> = register(0x004);
pub const INTENAR: Ptr<u16> = register(0x01C);
pub const INTREQR: Ptr<u16> = register(0x01E);
pub const VPOSW: Ptr<u16> = register(0x02A);
pub const POTGO: Ptr<u16> = register(0x034);
pub const COP1LC: Ptr<Ptr> = register(0x080);
pub const COP2LC: Ptr<Ptr> = register(0x084);
pub const COPJMP1: Ptr<u16> = register(0x088);
pub const COPJMP2: Ptr<u16> = register(0x08A);
pub const DIWSTRT: Ptr<u16> = register(0x08E);
pub const DIWSTOP: Ptr<u16> = register(0x090);
pub const DDFSTRT: Ptr<u16> = register(0x092);
pub const DDFSTOP: Ptr<u16> = register(0x094);
pub const DMACON: Ptr<u16> = register(0x096);
pub const INTENA: Ptr<u16> = register(0x09A);
pub const INTREQ: Ptr<u16> = register(0x09C);
pub const ADKCON: Ptr<u16> = register(0x09E);
pub const BPL1PTH: Ptr<u16> = register(0x0E0);
pub const BPLCON0: Ptr<u16> = register(0x100);
pub const BPLCON1: Ptr<u16> = register(0x102);
pub const BPLCON2: Ptr<u16> = register(0x104);
pub const BPLCON3: Ptr<u16> = register(0x106);
pub const BPL1MOD: Ptr<u16> = register(0x108);
pub const BPL2MOD: Ptr<u16> = register(0x10A);
pub const BPLCON4: Ptr<u16> = register(0x10C);
pub const SPR0PTH: Ptr<u16> = register(0x120);
pub const COLOR00: Ptr<u16> = register(0x180);
pub const BEAMCON0: Ptr<u16> = register(0x1DC);
pub const DIWHIGH: Ptr<u16> = register(0x1E4);
pub const FMODE: Ptr<u16> = register(0x1FC);

/// In DMACON, INTENA and INTREQ: the other bits written are set rather than cleared.
pub const SETCLR: u16 = 0x8000;
/// The master bit of INTENA.
pub const INTEN: u16 = 0x4000;
/// In DMACONR: the Blitter is busy.
pub const BBUSY: u16 = 0x4000;

pub const CIAA_PRA: Ptr<u8> = Ptr::at(0xBF_E001);
pub const CIAA_DDRA: Ptr<u8> = Ptr::at(0xBF_E201);
pub const CIAA_ICR: Ptr<u8> = Ptr::at(0xBF_ED01);
pub const CIAB_PRA: Ptr<u8> = Ptr::at(0xBF_D000);
pub const CIAB_DDRA: Ptr<u8> = Ptr::at(0xBF_D200);
pub const CIAB_PRB: Ptr<u8> = Ptr::at(0xBF_D100);
pub const CIAB_DDRB: Ptr<u8> = Ptr::at(0xBF_D300);
pub const CIAB_ICR: Ptr<u8> = Ptr::at(0xBF_DD00);

/// Akiko's chunky-to-planar port.
pub const AKIKO_C2P: Ptr = Ptr::at(0xB8_0038);
