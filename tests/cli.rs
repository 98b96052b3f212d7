//! `run` and `demo-disc`: options, streams and exit statuses.

use std::fs;
use std::io::Read;

use spellbound_media::{IsoBuilder, Media};

use crate::support::guest::{HANG, ILLEGAL, RTS, exit, fill_screen, forever, program, send};
use crate::support::{Image, Scratch, headless, spellbound, wait_for};

/// More frames than a test could wait for.
const ENDLESS: u64 = u64::MAX;

fn centre(image: &Image) -> u32 {
    image.pixel(image.width / 2, image.height / 2)
}

#[test]
fn help_and_version_need_no_display() {
    assert!(spellbound().arg("--help").run().succeeds().stdout.contains("demo-disc"));
    assert!(spellbound().args(["run", "--help"]).run().succeeds().stdout.contains("--screenshot"));
    assert_eq!(
        spellbound().arg("--version").run().succeeds().stdout,
        format!("spellbound {}\n", env!("CARGO_PKG_VERSION"))
    );
}

#[test]
fn with_no_display_the_error_suggests_headless() {
    spellbound().run().exits(2, &["--headless"]);
}

#[test]
fn media_alone_is_short_for_run_and_a_headless_run_ends_with_its_guest() {
    let scratch = Scratch::new();
    let hello = scratch.write("hello", program(&[&send("hello\n"), &exit(0)]));
    let run = spellbound().arg(hello).args(["--headless", "--serial", "-"]).run().succeeds();
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("hello\n", ""));
}

#[test]
fn a_folder_an_image_and_a_cue_sheet_all_boot() {
    let (scratch, game) = (Scratch::new(), program(&[&send("booted"), &exit(0)]));
    scratch.write("folder/S/startup-sequence", "game\n");
    scratch.write("folder/Game", &game);
    let image = IsoBuilder::new("Disc").file("s/Startup-Sequence", "game\n").file("Game", game).build().unwrap();
    scratch.write("disc.iso", image);
    scratch.write("disc.cue", "FILE \"DISC.ISO\" BINARY\r\nTRACK 01 MODE1/2048\r\nINDEX 01 00:00:00\r\n");
    for media in ["folder", "disc.iso", "disc.cue"] {
        assert_eq!(headless(scratch.path(media), 500).args(["--serial", "-"]).run().succeeds().stdout, "booted");
    }
}

#[test]
fn a_return_code_is_reported_and_becomes_the_status_only_on_request() {
    let scratch = Scratch::new();
    for (code, status) in [(20, 20), (256, 255), (-1, 255)] {
        let failing = scratch.write("failing", program(&[&exit(code)]));
        headless(&failing, 100).run().exits(0, &[&format!("return code is {code}")]);
        headless(&failing, 100).arg("--guest-status").run().exits(status, &[]);
    }
    headless(scratch.write("hang", program(&[HANG])), 7).arg("--guest-status").run().exits(3, &["after 7 frames"]);
}

#[test]
fn guest_arguments_follow_two_dashes() {
    // A program starts with the length of its argument line, newline included, in d0.
    let scratch = Scratch::new();
    let length = scratch.write("length", program(&[RTS]));
    headless(length, 100).args(["--guest-status", "--", "one", "--ntsc"]).run().exits("one --ntsc\n".len() as i32, &[]);
}

#[test]
fn guest_arguments_that_no_program_gets_are_warned_of() {
    headless("demo", 1).args(["--", "one"]).run().exits(0, &["arguments are not used"]);
}

#[test]
fn machine_options_reach_the_guest() {
    let scratch = Scratch::new();
    let status = |code: &[u16], options: &str| {
        let path = scratch.write("ask", program(&[code, RTS]));
        headless(path, 100).arg("--guest-status").args(options.split_whitespace()).run().status
    };
    // move.b VPOSR,d0; and.l #$72,d0. Of the Agnus id, $10 is NTSC and $22 is Alice.
    let agnus = [0x1039, 0x00DF, 0xF004, 0x0280, 0, 0x72];
    let machines = ["", "--ntsc", "--machine a1200", "--machine a500", "--machine a500 --ntsc"];
    assert_eq!(machines.map(|options| status(&agnus, options)), [0x22, 0x32, 0x22, 0x00, 0x10]);
    // moveq #0,d0; moveq #8,d1; lea (0,a0,d1.w*2),a1; suba.l a0,a1; move.w a1,d0. A 68000 ignores the scale.
    let scaled = [0x7000, 0x7208, 0x43F0, 0x1200, 0x93C8, 0x3009];
    let cpus = ["", "--cpu 68000", "--machine a500", "--machine a500 --cpu 68ec020"];
    assert_eq!(cpus.map(|options| status(&scaled, options)), [16, 8, 8, 16]);
    // AvailMem(MEMF_FAST), in whole megabytes: a little is in use.
    let megabytes = [0x2C78, 4, 0x7204, 0x4EAE, -216_i16 as u16, 0x7214, 0xE2A8];
    assert_eq!(["", "--fast-ram 2M", "--fast-ram 8M"].map(|options| status(&megabytes, options)), [0, 1, 7]);
}

#[test]
fn the_trace_goes_to_standard_error() {
    let scratch = Scratch::new();
    // move.l 4.w,a6; moveq #2,d1; jsr AvailMem(a6)
    let caller = scratch.write("caller", program(&[&[0x2C78, 4, 0x7202, 0x4EAE, -216_i16 as u16], &exit(0)]));
    assert_eq!(headless(caller, 100).args(["--trace", "os"]).run().exits(0, &["AvailMem"]).stdout, "");
}

#[test]
fn a_crash_names_its_place_and_the_outputs_are_still_written() {
    let scratch = Scratch::new();
    // About four frames at 115200 baud.
    let text = "0123456789".repeat(90);
    let before = [fill_screen(0xF80), send(&text)].concat();
    let crash = scratch.write("crash", program(&[&before, ILLEGAL]));
    let (shot, log) = (scratch.write("shot.png", b"\x89PNG old"), scratch.write("serial.txt", "old"));
    let run = headless(crash, 100).option("--screenshot", &shot).option("--serial", &log).run();
    run.exits(3, &[&format!("crash+{:#x}", 2 * before.len())]);
    assert_eq!((fs::read_to_string(log).unwrap(), centre(&Image::open(shot))), (text, 0xFF8800));
    assert_eq!(scratch.names(), ["crash", "serial.txt", "shot.png"]);
}

#[test]
#[cfg(unix)]
fn the_serial_log_grows_during_the_run_and_a_signal_ends_it_cleanly() {
    let text = "0123456789".repeat(90);
    for (signal, status) in [("INT", 130), ("TERM", 143)] {
        let scratch = Scratch::new();
        let guest = scratch.write("guest", program(&[&fill_screen(0x08F), &send(&text), HANG]));
        let (shot, log) = (scratch.path("shot.png"), scratch.path("serial.txt"));
        let running = headless(guest, ENDLESS).option("--screenshot", &shot).option("--serial", &log).spawn();
        wait_for("the serial log", || fs::read_to_string(&log).ok().filter(|log| *log == text));
        assert_eq!(running.stop_with(signal).exits(status, &[]).stderr, "");
        assert_eq!(centre(&Image::open(shot)), 0x0088FF);
    }
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let scratch = Scratch::new();
    let chatter = scratch.write("chatter", program(&[&forever(&send("yes\n"))]));
    let mut running = headless(chatter, ENDLESS).args(["--serial", "-"]).spawn();
    let mut first = [0; 4];
    running.child().stdout.take().unwrap().read_exact(&mut first).unwrap();
    wait_for("the run to end", || running.child().try_wait().unwrap());
    assert_eq!((&first, running.wait().succeeds().stderr.as_str()), (b"yes\n", ""));
}

#[test]
#[cfg(unix)]
fn outputs_follow_links_and_may_be_streams() {
    let scratch = Scratch::new();
    let hello = scratch.write("hello", program(&[&send("hello"), &exit(0)]));
    let (target, link) = (scratch.write("target.log", "old"), scratch.path("link"));
    std::os::unix::fs::symlink(&target, &link).unwrap();
    headless(&hello, 100).option("--serial", &link).run().succeeds();
    assert_eq!((link.is_symlink(), fs::read_to_string(target).unwrap().as_str()), (true, "hello"));
    assert_eq!(headless(&hello, 100).args(["--serial", "/dev/stdout"]).run().succeeds().stdout, "hello");
}

#[test]
fn the_written_demo_disc_shows_what_the_built_in_one_does() {
    let scratch = Scratch::new();
    assert_eq!(spellbound().arg("demo-disc").arg(scratch.path("new/folder")).run().succeeds().stdout, "");
    let sheet = scratch.path("new/folder/demo.cue");
    assert!(Media::open(&sheet).unwrap().volume().find("libs/math.library").unwrap().is_some());
    let (built_in, written) = (scratch.path("built-in.png"), scratch.path("written.png"));
    spellbound().args(["--headless", "--frames", "250"]).option("--screenshot", &built_in).run().succeeds();
    headless(sheet, 250).arg("--instant-loads").option("--screenshot", &written).run().succeeds();
    let picture = Image::open(built_in);
    assert!(picture == Image::open(written));
    assert!(picture.pixels.iter().any(|&pixel| pixel != picture.pixels[0]));
}

#[test]
fn the_completions_and_the_manual_page_have_every_command() {
    let page = spellbound().arg("man").run().succeeds().stdout;
    for shell in ["bash", "zsh", "fish"] {
        let script = spellbound().args(["completions", shell]).run().succeeds().stdout;
        for command in ["run", "call", "debug", "compare", "verify", "demo-disc"] {
            assert!(script.contains(command) && page.contains(&format!("SPELLBOUND {}", command.to_uppercase())));
        }
        assert!(script.contains("load-state") && page.contains(r"load\-state"));
    }
}

#[test]
fn a_mistyped_or_misplaced_command_is_named() {
    let scratch = Scratch::new();
    for (line, advice) in [
        ("rnu", "try `spellbound run`"),
        ("comapre a.png b.png --json", "try `spellbound compare`"),
        ("Verify demo", "try `spellbound verify`"),
        ("--headless run demo", "comes before its options"),
        ("disassemble demo", "--help` lists the commands"),
        ("demo --frmes 3", "--frames"),
    ] {
        spellbound().in_folder(scratch.root()).args(line.split(' ')).run().exits(2, &[advice]);
    }
    scratch.write("rnu", program(&[&exit(0)]));
    spellbound().in_folder(scratch.root()).args(["rnu", "--headless"]).run().succeeds();
}

#[cfg(unix)]
#[test]
fn ctrl_c_during_an_extraction_leaves_no_file() {
    let (media, out) = (Scratch::new(), Scratch::new());
    fs::File::create(media.path("Film")).unwrap().set_len(600 << 20).unwrap();
    let running = spellbound().arg("extract").arg(media.root()).arg("Film").arg(out.path("film")).spawn();
    wait_for("the copy to start", || out.names().pop());
    running.stop_with("INT").exits(130, &[]);
    assert_eq!(out.names(), [""; 0]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_batch_of_debugger_commands_and_a_comparison_with_no_result() {
    let scratch = Scratch::new();
    scratch.write("talk", program(&[&fill_screen(0x123), &forever(&send("a"))]));
    scratch.write("capture.ppm", [&b"P6 64 64 255\n"[..], &[0xff; 64 * 64 * 3]].concat());
    for line in
        ["debug talk --batch -c continue -c regs", "compare talk capture.ppm --frames 0..999999 --report r.html"]
    {
        let running = spellbound().in_folder(scratch.root()).args(line.split(' ')).args(["--serial", "log"]).spawn();
        wait_for("the guest to start", || fs::read(scratch.path("log")).ok().filter(|log| !log.is_empty()));
        let run = running.stop_with("INT").exits(130, &[]);
        assert!(!run.stdout.contains("usp") && !run.stdout.contains("differ"), "{}", run.stdout);
        fs::remove_file(scratch.path("log")).unwrap();
        assert_eq!(scratch.names(), ["capture.ppm", "talk"]);
    }
}
