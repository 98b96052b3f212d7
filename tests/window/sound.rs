//! The window's sound, through an ALSA device that writes a file, and its videos.

use std::fs;
use std::path::Path;
use std::process::Command;

use spellbound_driver::output::{Kind, OutputFile};
use spellbound_driver::play::VideoFile;
use spellbound_driver::{Context, Options, Session};

use super::Desktop;
use crate::support::guest::{HANG, fill_screen, poke, program};
use crate::support::{Scratch, wait_for};

/// On an orange screen.
fn tone() -> Vec<u8> {
    // Channel 0 plays the word at $100 over and over: 3,546,895 / (2 * 1773) = 1,000 Hz.
    let writes = [(0x0A0, 0), (0x0A2, 0x100), (0x0A4, 1), (0x0A6, 1773), (0x0A8, 64), (0x096, 0x8201)];
    let start: Vec<_> = writes.into_iter().flat_map(|(register, value)| poke(register, value)).collect();
    // move.w #$649c,$100.w
    program(&[&fill_screen(0xF80), &[0x31FC, 0x649C, 0x0100], &start, HANG])
}

#[test]
fn with_no_device_there_is_one_warning() {
    let run = Desktop::start().orange_screen().args(["--frames", "3"]).run().exits(0, &["no sound"]);
    assert_eq!(run.stderr.lines().count(), 1, "{}", run.stderr);
}

#[test]
fn a_tone_reaches_the_device_at_its_pitch_on_its_own_side() {
    let desktop = Desktop::start();
    let device = "pcm.default { type file; slave.pcm { type null }; file \"heard.raw\"; format raw }";
    desktop.scratch.write("alsa.conf", device);
    let guest = desktop.scratch.write("tone", tone());
    assert_eq!(desktop.spellbound().arg(guest).args(["--frames", "50"]).run().succeeds().stderr, "");

    // Of a device that takes anything, cpal asks for stereo floats at 48 kHz.
    let bytes = fs::read(desktop.scratch.path("heard.raw")).unwrap();
    let samples: Vec<_> = bytes.as_chunks().0.iter().map(|&sample| f32::from_ne_bytes(sample)).collect();
    let pairs: &[[f32; 2]] = samples.as_chunks().0;
    assert!(pairs.iter().all(|&[left, right]| left.abs() < 0.25 && right == 0.0));
    let rises: Vec<_> = (1..pairs.len()).filter(|&n| pairs[n - 1][0] < 0.1 && pairs[n][0] >= 0.1).collect();
    // A busy host leaves gaps, so the median is taken.
    let mut ten_cycles: Vec<_> = rises.windows(11).map(|rises| rises[10] - rises[0]).collect();
    ten_cycles.sort();
    assert!(ten_cycles.len() > 100 && ten_cycles[ten_cycles.len() / 2].abs_diff(480) <= 3, "{ten_cycles:?}");
}

#[test]
fn at_a_volume_of_nothing_the_device_gets_silence_until_a_key_turns_it_up() {
    let desktop = Desktop::start();
    let device = "pcm.default { type file; slave.pcm { type null }; file \"heard.raw\"; format raw }";
    desktop.scratch.write("alsa.conf", device);
    desktop.scratch.write("config/spellbound/config.toml", "volume = 0\n[pad_layout]\nv = 'volume-up'");
    let running = desktop.spellbound().arg(desktop.scratch.write("tone", tone())).spawn();
    let loudest = || {
        let bytes = fs::read(desktop.scratch.path("heard.raw")).unwrap();
        bytes.as_chunks().0.iter().map(|&sample| f32::from_ne_bytes(sample)).fold(0.0, f32::max)
    };
    wait_for("the picture", || desktop.orange_box());
    desktop.control("windowfocus --sync");
    assert_eq!(loudest(), 0.0);
    desktop.xdotool("key --repeat 5 v");
    wait_for("the tone", || (loudest() > 0.03).then_some(()));
    running.stop_with("INT").exits(130, &[]);
    // Its peaks are near 0.2 at full volume, and half the volume is a quarter of the amplitude.
    assert!(loudest() < 0.07, "{}", loudest());
}

#[test]
fn a_video_has_the_picture_and_the_sound_as_ffmpeg_reads_it() {
    let desktop = Desktop::start();
    desktop.scratch.write("config/spellbound/config.toml", "[pad_layout]\nv = 'record-video'");
    let running = desktop.spellbound().arg(desktop.scratch.write("tone", tone())).arg("--mute").spawn();
    wait_for("the picture", || desktop.orange_box());
    desktop.control("windowfocus --sync");
    desktop.xdotool("key v");
    let video = desktop.scratch.path("tone-001.avi");
    wait_for("half a second", || video.metadata().ok().filter(|file| file.len() > 100_000));
    running.stop_with("INT").exits(130, &["wrote tone-001.avi"]);
    let sound = ffmpeg(&video, "-f s16le");
    let left: Vec<_> = sound.as_chunks::<4>().0.iter().map(|pair| i16::from_le_bytes([pair[0], pair[1]])).collect();
    let rises = left.windows(2).filter(|pair| pair[0] < 3000 && pair[1] >= 3000).count();
    assert!(left.len() > 15_000 && (rises * 44_100 / left.len()).abs_diff(1000) < 10, "{rises} in {}", left.len());
    let frames = ffmpeg(&video, "-f rawvideo -pix_fmt rgb24 -s 2x2 -sws_flags neighbor").len() / 12;
    assert!(frames.abs_diff(left.len() * 50 / 44_100) <= 1, "{frames} frames");
}

#[test]
fn every_frame_of_a_video_is_the_machines_own() {
    let (scratch, context) = (Scratch::new(), Context::default());
    let (mut machine, mut session) =
        Session::start_with(&context, &Options::new("demo"), |it| it.sound = true).unwrap();
    (0..170).for_each(|_| session.run_frame(&mut machine).unwrap());
    let file = OutputFile::check(&context, &scratch.path("demo.avi"), Kind::Video, "the test").unwrap();
    let (mut video, mut played) =
        (VideoFile::create(file, &machine.picture(), machine.frame_rate()).unwrap(), Vec::new());
    for _ in 0..8 {
        session.run_frame(&mut machine).unwrap();
        video.add(&machine.picture(), session.sound()).unwrap();
        played.extend_from_slice(machine.picture().pixels());
    }
    video.add(&machine.picture(), &[]).unwrap();
    video.finish().unwrap();
    assert!(!ffmpeg(&scratch.path("demo.avi"), "-xerror -f s16le").is_empty());
    let decoded = ffmpeg(&scratch.path("demo.avi"), "-f rawvideo -pix_fmt bgr0");
    assert!(decoded.as_chunks().0.iter().map(|&pixel| u32::from_le_bytes(pixel) & 0xFF_FFFF).eq(played));
}

#[test]
fn an_ntsc_video_has_the_shape_of_the_monitor() {
    let (scratch, context) = (Scratch::new(), Context::default());
    let options = Options { video: spellbound_emu::VideoStandard::Ntsc, ..Options::new("demo") };
    let (machine, _) = Session::start(&context, &options).unwrap();
    let file = OutputFile::check(&context, &scratch.path("demo.avi"), Kind::Video, "the test").unwrap();
    let mut video = VideoFile::create(file, &machine.picture(), machine.frame_rate()).unwrap();
    video.add(&machine.picture(), &[[0; 2]; 735]).unwrap();
    video.finish().unwrap();
    let squared = ffmpeg(&scratch.path("demo.avi"), "-vf scale=iw:iw/dar -f rawvideo -pix_fmt gray");
    assert_eq!((machine.picture().height(), squared.len() / 752), (484, 574));
}

fn ffmpeg(video: &Path, format: &str) -> Vec<u8> {
    let run = Command::new("ffmpeg")
        .args(["-v", "warning", "-i"])
        .arg(video)
        .args(format.split(' '))
        .arg("-")
        .output()
        .unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&run.stderr));
    run.stdout
}
