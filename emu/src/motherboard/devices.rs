//! The CIAs, Akiko, Gayle and the expansion boards on the CPU's bus.

use spellbound_chipset::CiaId;

use super::Motherboard;
use super::map::Region;

/// A12 low selects CIA-A, on the low byte. A13 low selects CIA-B, on the high byte.
fn selected_cias(address: u32) -> impl Iterator<Item = (CiaId, u32)> {
    [(CiaId::A, 0), (CiaId::B, 8)].into_iter().filter(move |&(cia, _)| address & 0x1000 << cia as u32 == 0)
}

fn cia_register(address: u32) -> u8 {
    (address >> 8) as u8 & 15
}

/// The bytes of a word that a cycle carries, as address and shift.
fn bytes(address: u32, lanes: u16) -> impl Iterator<Item = (u32, u32)> {
    [(address & !1, 8), (address | 1, 0)].into_iter().filter(move |&(_, shift)| lanes >> shift & 1 != 0)
}

impl Motherboard {
    pub(super) fn read_cias(&mut self, address: u32) -> u16 {
        self.cia_cycle();
        selected_cias(address).fold(0xffff, |word, (cia, shift)| {
            word & !(0xff << shift) | u16::from(self.chipset.read_cia(cia, cia_register(address))) << shift
        })
    }

    pub(super) fn write_cias(&mut self, address: u32, value: u16) {
        self.cia_cycle();
        for (cia, shift) in selected_cias(address) {
            self.chipset.write_cia(cia, cia_register(address), (value >> shift) as u8);
            if cia == CiaId::A {
                // The AGA machines have no OVL pin: the first write to CIA-A ends the overlay.
                self.overlay = !self.wide && self.chipset.overlay_pin();
                self.choose_read_path();
            }
        }
    }

    pub(super) fn read_akiko(&mut self, address: u32, lanes: u16) -> u16 {
        self.akiko_cycle();
        bytes(address, lanes).map(|(address, shift)| u16::from(self.chipset.read_akiko(address)) << shift).sum()
    }

    pub(super) fn write_akiko(&mut self, address: u32, value: u16, lanes: u16) {
        self.akiko_cycle();
        for (address, shift) in bytes(address, lanes) {
            self.chipset.write_akiko(address, (value >> shift) as u8);
        }
        if let Some(ring) = self.chipset.far_akiko_commands() {
            self.chipset.show_far_akiko_commands(std::array::from_fn(|at| self.peek_byte(ring + at as u32)));
        }
    }

    /// AROS gives Akiko buffers in fast RAM when there is some. They are brought up to date whenever the CPU
    /// accesses Akiko, which a driver must do to learn of a transfer.
    fn akiko_cycle(&mut self) {
        self.local_cycle();
        self.catch_up();
        for (address, byte) in self.chipset.take_far_akiko_writes() {
            self.chipset.note_akiko_write(address, byte, self.peek_byte(address));
            self.poke_byte(address, byte);
        }
    }

    #[cold]
    pub(super) fn read_glue(&mut self, region: Region, address: u32) -> u16 {
        self.local_cycle();
        if region == Region::Gayle { self.gayle.read(address) } else { self.expansion.read(address) }
    }

    #[cold]
    pub(super) fn write_glue(&mut self, region: Region, address: u32, value: u16) {
        self.local_cycle();
        if region == Region::Gayle { self.gayle.write(address, value) } else { self.expansion.write(address, value) }
    }
}
