//! The audio output, measured. Expected responses are those of the analogue circuits, worked out in the frequency
//! domain.

use std::f64::consts::{PI, TAU};

use super::*;
use crate::CiaId::A;
use crate::{AUDIO_SECTOR, Disc, SAMPLE_RATE};

const SECOND: u64 = 3_546_895;
const WAVE: u32 = 0x100;

fn listening(generation: Generation, video: VideoStandard) -> Chipset {
    let mut chipset = Chipset::new(Hardware { generation, video }, Stepping::Fast);
    chipset.enable_sound();
    chipset
}

/// Starts a channel at full volume.
fn play(chipset: &mut Chipset, channel: u16, words: &[u16], period: u16) {
    let (base, address) = (AUD0LCH + 0x10 * channel, WAVE + 0x100 * u32::from(channel));
    chipset.load(address, words.iter().copied());
    chipset.point(base, address);
    chipset.poke_all(&[(base + 4, words.len() as u16), (base + 6, period), (base + 8, 64)]);
    chipset.enable_dma(dma::AUD0EN << channel);
}

/// The left side of a settled square wave of ±6,400, and its frequency.
fn square(generation: Generation, video: VideoStandard, led: bool, period: u16) -> (Vec<f64>, f64) {
    let mut chipset = listening(generation, video);
    chipset.write_cia(A, 0, if led { 0 } else { 2 });
    chipset.write_cia(A, 2, 3);
    play(&mut chipset, 0, &[0x649c], period);
    chipset.pass(SECOND / 10);
    let sound = chipset.take_sound()[200..].iter().map(|sample| f64::from(sample[0])).collect();
    (sound, f64::from(video.colour_clock_rate()) / f64::from(period) / 2.0)
}

/// The amplitude at one frequency, under a Hann window.
fn amplitude(sound: &[f64], hertz: f64) -> f64 {
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (n, sample) in sound.iter().enumerate() {
        let weighted = sample * (1.0 - (TAU * n as f64 / sound.len() as f64).cos());
        let (sin, cos) = (TAU * hertz * n as f64 / SAMPLE_RATE as f64).sin_cos();
        (real, imaginary) = (real + weighted * cos, imaginary + weighted * sin);
    }
    2.0 * real.hypot(imaginary) / sound.len() as f64
}

/// Against the fundamental of the unfiltered square wave.
fn decibels(amplitude: f64) -> f64 {
    20.0 * (amplitude / (6400.0 * 4.0 / PI)).log10()
}

#[test]
fn a_period_gives_the_manuals_frequency() {
    for (video, clock) in [(VideoStandard::Pal, 3_546_895.0), (VideoStandard::Ntsc, 3_579_545.0)] {
        for period in [254, 428, 1000, 8000] {
            let (sound, _) = square(Generation::Aga, video, true, period);
            let rising = sound.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
            let times: Vec<_> = rising.map(|(n, pair)| n as f64 + pair[0] / (pair[0] - pair[1])).collect();
            let hertz = SAMPLE_RATE as f64 * (times.len() - 1) as f64 / (times[times.len() - 1] - times[0]);
            assert!((hertz / (clock / f64::from(period) / 2.0) - 1.0).abs() < 1e-4, "{period}: {hertz} Hz");
        }
    }
}

#[test]
fn each_models_filters_have_their_circuits_response() {
    for (generation, corner) in [(Generation::Ocs, 4421.0), (Generation::Aga, 34_419.0)] {
        for (led, period) in [false, true].into_iter().flat_map(|led| [124, 200, 400, 574, 3000].map(|it| (led, it))) {
            let (sound, hertz) = square(generation, VideoStandard::Pal, led, period);
            let (ratio, q) = (hertz / 3090.5, 0.660);
            let led_loss = if led { (1.0 - ratio * ratio).hypot(ratio / q) } else { 1.0 };
            let expected = -20.0 * (led_loss * (hertz / corner).hypot(1.0)).log10();
            let measured = decibels(amplitude(&sound, hertz));
            assert!((measured - expected).abs() < 0.05, "{generation:?}, {led}, {hertz} Hz: {measured}, {expected}");
        }
    }
}

#[test]
fn harmonics_above_the_band_do_not_fold_into_it() {
    for period in [124, 161, 202, 331] {
        let (sound, hertz) = square(Generation::Aga, VideoStandard::Pal, false, period);
        let rate = SAMPLE_RATE as f64;
        for harmonic in (3..40).step_by(2).map(|n| f64::from(n) * hertz).filter(|&it| it > 24_100.0) {
            let alias = (harmonic - (harmonic / rate).round() * rate).abs();
            let hides_behind_a_harmonic = (alias % (2.0 * hertz) - hertz).abs() < 200.0;
            let level = decibels(amplitude(&sound, alias));
            assert!(level < -80.0 || hides_behind_a_harmonic, "{harmonic} Hz at {alias} Hz: {level} dB");
        }
    }
}

/// The left or right levels that last, with how many samples each does.
fn plateaus(chipset: &mut Chipset, side: usize) -> Vec<(i16, usize)> {
    let sound = chipset.take_sound();
    sound.chunk_by(|a, b| a == b).filter(|run| run.len() > 40).map(|run| (run[0][side], run.len())).collect()
}

#[test]
fn an_attached_channel_is_silent_and_its_words_are_the_next_ones_volume() {
    on_both_paths(Generation::Aga, |chipset| {
        chipset.enable_sound();
        chipset.poke(ADKCON, SETCLR | 0x01);
        play(chipset, 1, &[0x6464], 200);
        play(chipset, 0, &[10, 0x40, 0xff85, 0x7f], 8000);
        chipset.pass(5 * 2 * 8000);
        assert!(chipset.mixer.as_ref().unwrap().samples.iter().all(|sample| sample[0] == 0));
        let levels: Vec<_> = plateaus(chipset, 1).into_iter().map(|run| run.0).collect();
        assert_eq!(levels, [1000, 6400, 500, 6400, 1000]);
    });
}

#[test]
fn with_both_attach_bits_words_are_volume_and_period_in_turn() {
    for (adkcon, words, volumes) in [(0x10, &[10_000, 20_000][..], [64, 64]), (0x11, &[8, 10_000, 16, 20_000], [8, 16])]
    {
        let mut chipset = listening(Generation::Aga, VideoStandard::Pal);
        chipset.poke(ADKCON, SETCLR | adkcon);
        play(&mut chipset, 1, &[0x01ff], 5000);
        play(&mut chipset, 0, words, 60_000);
        // The period is written in the middle of each of the modulator's words, and the volume at the start.
        for (start, period, volume) in [(80_000, 10_000, volumes[0]), (200_000, 20_000, volumes[1])] {
            chipset.run_until(start);
            chipset.take_sound();
            chipset.pass(40_000);
            let (level, samples) = plateaus(&mut chipset, 1).into_iter().max_by_key(|run| run.1).unwrap();
            assert_eq!(level.abs(), volume);
            assert!(samples.abs_diff((period * SAMPLE_RATE / SECOND) as usize) < 20, "{period}: {samples}");
        }
    }
}

/// The left side is noise over the whole 16-bit range. The right is silent.
struct Noise;

fn noise(sample: u32) -> i16 {
    (sample.wrapping_mul(0x9e37_79b1) >> 16) as i16
}

impl Disc for Noise {
    fn audio(&mut self, sector: u32) -> [u8; AUDIO_SECTOR] {
        let mut bytes = [0; AUDIO_SECTOR];
        for (sample, pair) in (sector * 588..).zip(bytes.chunks_mut(4)) {
            pair[..2].copy_from_slice(&noise(sample).to_le_bytes());
        }
        bytes
    }
}

#[test]
fn for_ten_minutes_the_disc_is_bit_exact_and_it_and_paula_keep_step_with_the_frames() {
    const FRAME: u64 = 313 * LINE;
    let mut chipset = listening(Generation::Aga, VideoStandard::Pal);
    chipset.drive().insert(Box::new(Noise));
    let first = chipset.drive().play(0, 75 * 700) * SAMPLE_RATE / SECOND;
    play(&mut chipset, 1, &[0x649c], 10_150);
    let (mut samples, mut was_high, mut edges, mut first_edge) = (0u64, false, 0, None);
    for frame in 1..=600 * SECOND / FRAME {
        chipset.run_until(frame * FRAME + 50);
        assert_eq!(chipset.frames(), frame);
        for [left, right] in chipset.take_sound() {
            assert_eq!(left, samples.checked_sub(first).map_or(0, |played| noise(played as u32)), "sample {samples}");
            if was_high != (right > 0) && samples > 100 {
                let expected = *first_edge.get_or_insert(samples) + edges * 10_150 * SAMPLE_RATE / SECOND;
                assert!(samples.abs_diff(expected) <= 1, "edge {edges} is at {samples}, not {expected}");
                edges += 1;
            }
            (was_high, samples) = (right > 0, samples + 1);
        }
        assert_eq!(samples, chipset.now() * SAMPLE_RATE / SECOND);
    }
    assert!(edges.abs_diff(chipset.now() / 10_150) <= 1);
}
