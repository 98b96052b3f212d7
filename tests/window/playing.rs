//! Playing in the window: its keys, its mouse and its settings.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use super::{Desktop, ORANGE};
use crate::support::guest::{HANG, fill_screen, program};
use crate::support::{Background, Image, Scratch, headless, spellbound, wait_for};

/// The top of the demo's sky, from `guest/demo/art/palette.py`.
const DUSK: u32 = 0x10_123E;
const NIGHT: u32 = 0x02_030E;

impl Desktop {
    fn wait_for_sky(&self, sky: u32) {
        wait_for("the sky", || self.rows(100).contains(&sky).then_some(()));
    }

    fn wait_for_line(&self, file: &str, words: &str) -> String {
        wait_for(words, || fs::read_to_string(self.scratch.path(file)).ok().filter(|text| text.contains(words)))
    }
}

/// A recording's events, without their frames.
fn events(recording: &str) -> Vec<&str> {
    recording
        .lines()
        .filter_map(|line| line.split_once(' ').filter(|it| it.0.parse::<u64>().is_ok()))
        .map(|it| it.1)
        .collect()
}

#[test]
fn the_demo_answers_the_keys_and_the_recording_replays_what_was_seen() {
    let desktop = Desktop::start();
    let running =
        desktop.spellbound().args(["demo", "--record-input", "flight.txt", "--screenshot", "seen.png"]).spawn();
    desktop.wait_for_sky(DUSK);
    desktop.control("windowfocus --sync");
    desktop.xdotool("key F5 keydown z");
    desktop.wait_for_sky(NIGHT);
    desktop.xdotool("keyup z key F9");
    desktop.wait_for_sky(DUSK);
    desktop.xdotool("keydown z");
    desktop.wait_for_sky(NIGHT);
    desktop.xdotool("keyup z keydown Left");
    desktop.wait_for_line("flight.txt", "pad left down");
    desktop.xdotool("key ctrl+q");
    running.wait().exits(0, &["quick.state"]);

    let recording = desktop.wait_for_line("flight.txt", "stopped after");
    assert_eq!(events(&recording).iter().filter(|&&event| event == "pad red down").count(), 1, "{recording}");
    let frames = recording.split(' ').nth_back(1).unwrap().parse().unwrap();
    let [script, seen, replayed] = ["flight.txt", "seen.png", "replayed.png"].map(|name| desktop.scratch.path(name));
    headless("demo", frames).option("--input", script).option("--screenshot", &replayed).run().succeeds();
    assert!(Image::open(seen) == Image::open(replayed));
}

#[test]
fn a_held_key_rewinds() {
    let desktop = Desktop::start();
    let running = desktop.orange_screen().arg("--paused").spawn();
    desktop.wait_for_title("paused after 0 frames");
    desktop.control("windowfocus --sync");
    desktop.xdotool("key --repeat 21 F7");
    desktop.wait_for_title("paused after 21 frames");
    desktop.xdotool("keydown Home");
    desktop.wait_for_title("paused after 0 frames");
    desktop.xdotool("keyup Home key F7");
    desktop.wait_for_title("paused after 1 frames");
    running.stop_with("INT").exits(130, &[]);
}

#[test]
fn a_key_goes_round_the_floppy_disks() {
    let desktop = Desktop::start();
    let disk = desktop.scratch.write("blank.adf", vec![0; 901_120]);
    let start = desktop.orange_screen().option("--disk", &disk).option("--disk", &disk);
    let running = start.args(["--record-input", "swaps.txt"]).spawn();
    wait_for("the picture", || desktop.orange_box());
    desktop.control("windowfocus --sync");
    desktop.xdotool("key F4 key F4");
    let recording = desktop.wait_for_line("swaps.txt", "df0 insert 1");
    assert_eq!(events(&recording), ["df0 insert 2", "df0 insert 1"]);
    running.stop_with("INT").exits(130, &["Disk 2 of 2"]);
}

#[test]
fn a_paused_machine_is_stepped_pictured_and_asked_about() {
    let desktop = Desktop::start();
    let running = desktop.orange_screen().arg("--paused").spawn();
    desktop.wait_for_title("paused after 0 frames");
    desktop.control("windowfocus --sync");
    desktop.xdotool("key --repeat 12 F7");
    desktop.wait_for_title("paused after 12 frames");
    desktop.xdotool("key F1");
    wait_for("the help", || desktop.rows(100).contains(&0xFF_FFFF).then_some(()));
    desktop.xdotool("key F2 F2 F1 F3");
    desktop.control("windowsize 1000 800");
    wait_for("whole pixels", || desktop.orange_box().filter(|&found| found == [124, 113, 752, 574]));
    desktop.xdotool("mousemove 130 120 click 1 key ctrl+q");
    running.wait().exits(0, &["orange-002.png", "pixel 6,7 of frame 11"]);
    assert!(Image::open(desktop.scratch.path("orange-001.png")).pixels.iter().all(|&pixel| pixel == ORANGE));
}

#[test]
fn the_keyboard_the_mouse_and_a_changed_map_reach_the_machine() {
    let desktop = Desktop::start();
    desktop
        .scratch
        .write("config/spellbound/config.toml", "port2 = 'joystick'\n[pad_layout]\nspace = 'pad red'\nr = 'reset'");
    let running = desktop.orange_screen().args(["--record-input", "heard.txt"]).spawn();
    wait_for("the picture", || desktop.orange_box());
    desktop.control("windowfocus --sync");
    desktop.xdotool("key space Escape F12 z F1 F12 r mousemove 300 200 click 1");
    desktop.wait_for_title("F10 frees the mouse");
    desktop.xdotool("mousemove_relative -- 20 -7 click 3 key F10 mousemove_relative 9 9 key x");
    let recording = desktop.wait_for_line("heard.txt", "pad blue up");
    running.stop_with("INT").exits(130, &[]);
    let expected = "port 2 joystick, pad red down, key esc down, key z down, key f1 down, machine reset, \
                    mouse move 20 -7, mouse right down, pad blue down";
    let heard: Vec<_> = events(&recording).into_iter().filter(|event| !event.ends_with(" up")).collect();
    assert_eq!(heard.join(", "), expected);
}

#[test]
fn controls_prints_a_file_that_it_reads_and_a_mistake_stops_the_run() {
    let scratch = Scratch::new();
    let defaults = spellbound().arg("controls").run().succeeds().stdout;
    let changed = defaults.replace("z = \"pad red\"", "z = \"key esc\"");
    assert_ne!(changed, defaults);
    let printed = spellbound().arg("controls").option("--config", scratch.write("mine.toml", &changed)).run();
    assert_eq!(printed.succeeds().stdout, changed);
    let bad = scratch.write("bad.toml", "[gamepad]\nsouth = 'pad purple'");
    spellbound().option("--config", bad).run().exits(2, &["bad.toml line 2", "purple"]);
}

#[test]
fn the_debuggers_key_opens_its_prompt_and_stops_its_runs() {
    let desktop = Desktop::start();
    let mut running = desktop.spellbound().arg("demo").piped().spawn();
    let mut typed = running.child().stdin.take().unwrap();
    desktop.wait_for_sky(DUSK);
    desktop.control("windowfocus --sync");
    writeln!(typed, "continue\nprint 6 * 5\ndump stopped 0 2\nquit").unwrap();
    desktop.xdotool("key F8");
    // The pad still works, so the sky changes, during "continue".
    wait_for("the night", || {
        desktop.xdotool("keydown z sleep 0.2 keyup z sleep 0.5");
        desktop.rows(100).contains(&NIGHT).then_some(())
    });
    desktop.xdotool("key F8");
    wait_for("the run to stop", || desktop.scratch.path("stopped").exists().then_some(()));
    let output = running.stop_with("TERM").exits(143, &["the debugger has the machine"]).stdout;
    assert!(output.contains("Interrupted.") && output.contains("= 0x0000001e"), "{output}");
}

/// It runs a command on a terminal of its own, types `prin`, Tab and a sum at the prompt, and then the key for the line
/// before. With both answered it ends the command, and prints its status and whether the terminal echoes.
const TYPIST: &str = r#"
import os, pty, subprocess, sys, termios
master, terminal = pty.openpty()
run, shown = subprocess.Popen(sys.argv[1:], stdin=terminal, stdout=terminal, stderr=terminal), b""
for answers, keys in enumerate([b"prin\t 6 * 5\r", b"\x1b[A\r", b""]):
    while shown.count(b"0x0000001e") < answers or b"(spellbound)" not in shown.rpartition(b"0x0000001e")[2]:
        shown += os.read(master, 4096)
    os.write(master, keys)
run.terminate()
print(run.wait(), termios.tcgetattr(terminal)[3] & termios.ECHO != 0)
"#;

#[test]
fn the_terminals_prompt_completes_and_recalls_and_leaves_the_terminal_as_it_was() {
    let desktop = Desktop::start();
    let guest = desktop.scratch.write("orange", program(&[&fill_screen(0xF80), HANG]));
    let mut typist = Command::new("python3");
    typist.args(["-c", TYPIST, env!("CARGO_BIN_EXE_spellbound"), "--mute"]).arg(guest).stdout(Stdio::piped());
    typist.env("DISPLAY", &desktop.name).env("TERM", "xterm").env_remove("WAYLAND_DISPLAY");
    typist.envs(["XDG_DATA_HOME", "XDG_CONFIG_HOME"].map(|name| (name, desktop.scratch.root())));
    let running = Background::start(&mut typist);
    wait_for("the picture", || desktop.orange_box());
    desktop.control("windowfocus --sync");
    desktop.xdotool("key F8");
    assert_eq!(running.wait().succeeds().stdout, "143 True\n");
}
