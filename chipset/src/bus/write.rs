//! Writing the custom registers, for the CPU and the Copper alike.

use crate::agnus::SpriteRegister;
use crate::chipset::Chipset;
use crate::denise::Bplcon0;
use crate::hardware::{ColourClock, Stepping};
use crate::journal::{Access, Agent, Happening};
use crate::ram::repeated;
use crate::registers::*;
use crate::timeline::Event;

/// How many slots after the write's own Agnus goes on using the old value.
fn agnus_delay(register: u16) -> Option<ColourClock> {
    match register {
        DMACON | BPL1PTH..=BPL8PTL | BPL1MOD | BPL2MOD | SPR0PTH..=SPR7PTL => Some(1),
        BPLCON0 | FMODE | DDFSTRT | DDFSTOP | DIWSTRT | DIWSTOP | DIWHIGH => Some(3),
        _ => None,
    }
}

impl Chipset {
    /// Writes the register at this offset from $DFF000, in the slot just run.
    pub fn write_register(&mut self, offset: u16, value: u16) {
        self.write_register_as(Agent::Cpu, offset, value);
    }

    /// As [`Chipset::write_register`], with the name that the journal gives the writer.
    pub fn write_register_as(&mut self, by: Agent, offset: u16, value: u16) {
        let register = offset & 0x1fe;
        self.route_write(by, register, value);
        if self.may_move_horizons(register) {
            self.look_ahead();
        }
    }

    #[inline(always)]
    pub(crate) fn may_move_horizons(&self, register: u16) -> bool {
        match register {
            COLOR00..=COLOR31 | BPLCON1..=BPLCON3 | BLTAFWM..=BLTDPTL | BLTCMOD..=BLTADAT => false,
            BLTCON0 | BLTCON1 => self.blitter.running(),
            _ => true,
        }
    }

    /// The fast path's [`Chipset::route_write`] for most of a Copper list: a colour or a bank of them, where no pixel
    /// changes and nobody watches. Returns false, with nothing done, for any other write.
    #[inline(always)]
    pub(crate) fn write_colour_unseen(&mut self, register: u16, value: u16) -> bool {
        let is_done = !self.journal.watch.register_writes
            && (register != BPLCON3 || self.is_aga())
            && self.write_denise_unseen(register, value);
        if is_done {
            self.last_written[usize::from(register / 2) % 256] = value;
        }
        is_done
    }

    pub(crate) fn route_write(&mut self, by: Agent, register: u16, value: u16) {
        let old = std::mem::replace(&mut self.last_written[usize::from(register / 2) % 256], value);
        if self.journal.watch.register_writes {
            self.record(Happening::RegisterWrite(Access::new(by, register.into(), 2, value.into(), old.into())));
        }
        if needs_aga(register) && !self.is_aga() {
            return;
        }
        if let Some(delay) = agnus_delay(register) {
            self.events.delay_write(self.now + delay, register, value);
        }
        let now = self.now;
        match register {
            COLOR00..=COLOR31 | BPLCON0..=BPLCON3 | BPLCON4..=BPL8DAT => self.write_denise(register, value),
            DIWSTRT | DIWSTOP | DIWHIGH | CLXCON | FMODE => self.write_denise(register, value),
            SPR0POS..=SPR7DATB => {
                let (sprite, register) = SpriteRegister::decode(register);
                self.catch_up_fetches();
                self.sprite_channels.write(sprite, register, value, &self.beam);
                self.denise.write_sprite(sprite, register, repeated(value), now);
            }
            BLTSIZE | BLTSIZH => self.request_blit(by, register, value),
            BLTCON0..=BLTADAT => {
                self.catch_up_blit();
                self.blitter.write(register, value);
            }
            COPCON => self.copper.danger = value & 2 != 0,
            COP1LCH..=COP2LCL => self.copper.write_location(register, value),
            COPJMP1 => self.copper.jump(0),
            COPJMP2 => self.copper.jump(1),
            INTENA => self.interrupts.write_intena(value, now),
            INTREQ => self.interrupts.write_intreq(value, now),
            ADKCON => self.change_audio(|audio, _, _, _| audio.write_adkcon(value)),
            AUD0LCH..=AUD3DAT => {
                self.change_audio(|audio, interrupts, _, now| audio.write(register, value, interrupts, now))
            }
            SERDAT => {
                self.serial.write_serdat(value, &mut self.interrupts, now);
                self.events.schedule(Event::Serial, self.serial.due());
            }
            SERPER => self.serial.serper = value,
            POTGO => {
                self.ports.write_potgo(value);
                self.follow_controller_lines();
            }
            JOYTEST => self.ports.write_joytest(value),
            HTOTAL..=BEAMCON0 => self.beam.control.write(register, value),
            VPOSW => self.beam.long_frame = value & 0x8000 != 0,
            DSKPTH | DSKPTL | DSKLEN | DSKSYNC => self.write_disk_register(register, value),
            _ => {}
        }
    }

    fn request_blit(&mut self, by: Agent, register: u16, value: u16) {
        self.catch_up_blit();
        if self.journal.watch.blits {
            self.record(Happening::BlitStarted(self.blitter.describe(self.blits, by, register, value)));
        }
        self.blits += 1;
        self.events.delay_write(self.now + self.blitter.request_start(), register, value);
    }

    #[inline(always)]
    fn write_denise_unseen(&mut self, register: u16, value: u16) -> bool {
        let caught_up = || !self.slot_table.owes_before(self.beam.hpos(self.now));
        self.stepping == Stepping::Fast && self.denise.write_unseen(register, value, self.now, caught_up)
    }

    fn write_denise(&mut self, register: u16, value: u16) {
        if !self.write_denise_unseen(register, value) {
            self.catch_up_fetches();
            self.denise.write(register, value, self.now);
        }
    }

    /// A write whose delay is over.
    pub(crate) fn write_agnus(&mut self, register: u16, value: u16) {
        if let BLTSIZE | BLTSIZH = register {
            self.blitter.id = self.blits.saturating_sub(1);
            self.reconsider_blit();
            return self.blitter.write(register, value);
        }
        self.catch_up_fetches();
        match register {
            SPR0PTH..=SPR7PTL => self.sprite_channels.write_pointer(register, value),
            DMACON => {
                self.dmacon.write(value);
                self.audio.follow_dmacon(self.dmacon);
            }
            _ => self.bitplanes.write(register, value, &self.beam),
        }
        if register == BPLCON0 {
            self.beam.interlace = Bplcon0::new(value, self.is_aga()).lace();
        }
        self.follow_fetch_setup();
    }
}
