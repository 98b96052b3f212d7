//! The fast path against the exact stepper, under long blits into the memory that the other channels are reading.
//! The stream of `differential` seldom leaves a blit alone for long enough to be deferred.

use fastrand::Rng;

use super::differential::assert_same_state;
use super::*;

const PLANES: u32 = 0x1_0000;
const SPRITES: u32 = 0x2_0000;
const SOUND: u32 = 0x2_8000;
const TRACK: u32 = 0x3_0000;
const SPARE: u32 = 0x3_8000;
/// Where the CPU mostly works, which no blit reaches.
const FAR: u32 = 0x6_0000;

fn prepare(chipset: &mut Chipset, rng: &mut Rng) {
    chipset.load(PLANES, std::iter::repeat_with(|| rng.u16(..)).take(0x1_8000));
    chipset.enable_sound();
    chipset.fit_drives();
    // A turning disk has an event for every word, and no blit is deferred past one.
    if rng.u8(..3) == 0 {
        chipset.set_drive_pins(&[0x7f, 0x77]);
    }
    let mut list = vec![(DIWSTRT, 0x2c40), (DIWSTOP, 0x2cd0), (DDFSTRT, rng.u16(0x18..0x30)), (DDFSTOP, 0xd0)];
    list.extend((0..6).flat_map(|plane| pointer(BPL1PTH + 4 * plane, PLANES + 0x2000 * u32::from(plane))));
    list.push((BPLCON0, [0x2200, 0x4200, 0x6a00][rng.usize(..3)]));
    for sprite in 0..8 {
        let address = SPRITES + 0x400 * u32::from(sprite);
        chipset.load(address, [0x2c50 + 12 * sprite, 0xf000]);
        list.extend(pointer(SPR0PTH + 4 * sprite, address));
    }
    for line in 0x2c..0xfc {
        list.push(wait(line, rng.u16(..0x30) & !1));
        list.extend((0..3).map(|_| (COLOR00 + 2 * rng.u16(..16), rng.u16(..))));
    }
    chipset.run_copper(&list);
    for channel in (AUD0LCH..).step_by(16).take(4) {
        chipset.point(channel, SOUND);
        chipset.poke_all(&[(channel + 4, 200), (channel + 6, rng.u16(124..300)), (channel + 8, 64)]);
    }
    chipset.poke_all(&[(INTENA, 0xc000 | int::BLIT), (BLTAFWM, rng.u16(..)), (BLTALWM, rng.u16(..))]);
    chipset.enable_dma(dma::BPLEN | dma::SPREN | dma::BLTEN | dma::DSKEN | 0xf);
}

/// A blit into what some channel is about to read, or into spare memory.
fn aim(chipset: &Chipset, rng: &mut Rng) -> Vec<(u16, u16)> {
    let mut writes = vec![(DMACON, 0x0400 | rng.u16(..2) << 15), (INTREQ, int::BLIT)];
    let mut shape = [rng.u16(..), rng.u16(..) & 0xf01e, rng.i16(-6..6) as u16, rng.u16(2..40) << 6 | rng.u16(1..24)];
    let destination = match rng.u8(..8) {
        0 | 6 | 7 => chipset.bitplanes.pointers[rng.usize(..2)].max(PLANES) + rng.u32(..2000),
        1 => chipset.sprite_channels.pointer(rng.usize(..8)).max(SPRITES) + rng.u32(..16),
        2 => SOUND + rng.u32(..400),
        3 => {
            writes.extend(pointer(DSKPTH, TRACK).into_iter().chain([0x4000, 0xc008, 0xc008].map(|it| (DSKLEN, it))));
            TRACK
        }
        // The values of the Copper's colours, one on each line.
        4 => {
            shape = [0x09f0, 0, 14, rng.u16(20..60) << 6 | 1];
            COPPER_LIST + 4 * 34 + 2 + 16 * u32::from(chipset.beam.vpos.clamp(0x2c, 0xb0) - 0x2c)
        }
        _ => SPARE + rng.u32(..0x4000),
    };
    let is_line = shape[1] != 0 && rng.u8(..3) == 0;
    if is_line {
        shape = [shape[0] & 0xf0ff | 0x0b00, rng.u16(..) & 0xf05f | 1, 0, rng.u16(2..200) << 6 | 2];
    }
    for channel in 0..3 {
        writes.extend(pointer(BLTCPTH + 4 * channel, if is_line { destination } else { SPARE + rng.u32(..0x4000) }));
        writes.push((BLTCMOD + 2 * channel, rng.i16(-60..60) as u16));
    }
    writes.extend(pointer(BLTDPTH, destination));
    writes.extend([BLTCON0, BLTCON1, BLTDMOD, BLTSIZE].into_iter().zip(shape));
    writes
}

/// Waits for the blit as a CPU might, and returns all that it saw.
fn await_blit(chipset: &mut Chipset, rng: &mut Rng) -> Vec<(u64, u16)> {
    let (mut seen, mut time, pause) = (Vec::new(), chipset.now(), [3, 12, 400][rng.usize(..3)]);
    let sleeps = rng.u8(..4) == 0;
    while chipset.interrupt_level(time, time) == 0 || seen.is_empty() {
        let address = if rng.u8(..60) == 0 { SPARE + rng.u32(..0x4000) } else { FAR };
        time = if sleeps { chipset.sleep(time) } else { chipset.claim_slot_at(time, address) + 1 };
        if !sleeps {
            seen.extend([(time, chipset.read_ram(address)), (time, chipset.read_register(DMACONR))]);
            chipset.write_ram(address, rng.u16(..));
            chipset.write_register(COLOR00 + 2 * rng.u16(..16), rng.u16(..));
        }
        seen.push((time, 0));
        time += rng.u64(..pause);
    }
    chipset.run_until(time);
    seen
}

#[test]
fn blits_into_other_channels_memory_are_seen_alike() {
    for seed in 0..super::differential::seeds(30) {
        let hardware =
            Hardware { generation: [Generation::Ocs, Generation::Aga][seed as usize % 2], video: VideoStandard::Pal };
        let mut runs = [Stepping::Exact, Stepping::Fast].map(|it| (Chipset::new(hardware, it), Rng::with_seed(seed)));
        for (chipset, rng) in &mut runs {
            prepare(chipset, rng);
            chipset.defer_blits(true);
        }
        let mut rng = Rng::with_seed(!seed);
        for frame in 1..=3 {
            while runs[0].0.frames() < frame {
                let writes = aim(&runs[0].0, &mut rng);
                let [exact, fast] = runs.each_mut().map(|(chipset, rng)| {
                    chipset.poke_all(&writes);
                    await_blit(chipset, rng)
                });
                assert!(exact == fast, "seed {seed}, after {writes:x?}");
            }
            let [(exact, _), (fast, _)] = &mut runs;
            assert_same_state(exact, fast, exact.now(), &format!("seed {seed}, frame {frame}"));
        }
    }
}
