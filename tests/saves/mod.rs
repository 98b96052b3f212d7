//! One set of rules for NVRAM, RAM drives and floppy disks, as `guest/saver/saver.c` meets them.

mod identity;
mod recordings;
mod storing;
#[cfg(unix)]
mod storm;
mod versions;

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;

use spellbound_media::DateStamp;
use spellbound_media::ffs::FileSystem;

use crate::support::{Background, Scratch, Spellbound, repository, spellbound};

const MOUNTLIST: &str =
    "RRD: Device = ramdrive.device\nUnit = 0 ; Surfaces = 2 ; BlocksPerTrack = 11 ; LowCyl = 0 ; HighCyl = 11\n#\n";
/// What a name starts with to be in the NVRAM, on the RAM drive, or on the floppy disk.
const KINDS: [&str; 3] = ["", "RRD:", "DF0:"];

/// A player's computer, with a game in the folder `Game` and an empty disk in `blank.adf`.
struct Player(Scratch);

impl Player {
    fn new() -> Self {
        let player = Self(Scratch::new());
        player.install("Game");
        let mut image = vec![0; 901_120];
        FileSystem::format(&mut image, 0, b"Saves", DateStamp::default()).unwrap();
        player.0.write("blank.adf", image);
        player
    }

    fn install(&self, folder: &str) {
        self.0.write(&format!("{folder}/C/saver"), saver());
        self.0.write(&format!("{folder}/Devs/Mountlist"), MOUNTLIST);
        self.0.write(&format!("{folder}/S/Startup-Sequence"), "Echo ready\n");
    }

    fn command(&self, arguments: &[&str]) -> Spellbound {
        let home = self.0.path("home");
        spellbound().in_folder(self.0.root()).env("XDG_DATA_HOME", &home).env("HOME", &home).args(arguments)
    }

    /// A command whose guest obeys these orders.
    fn guest(&self, arguments: &[&str], orders: &str) -> Spellbound {
        let name = format!("script-{:x}", crc32fast::hash(orders.as_bytes()));
        let script = self.0.path(&name);
        if !script.exists() {
            self.0.write(&name, format!("Mount RRD:\nsaver {orders}\n"));
        }
        self.command(arguments).args(["--headless", "--instant-loads"]).option("--startup", script)
    }

    fn play(&self, orders: &str) -> Spellbound {
        self.guest(&["run", "Game", "--disk", "blank.adf"], orders)
    }

    /// What a new run finds under a name.
    fn get(&self, name: &str) -> String {
        value(&self.play(&format!("get {name}")).run().succeeds().stdout)
    }

    fn listing(&self) -> String {
        self.command(&["saves", "Game"]).run().succeeds().stdout
    }

    fn folder(&self) -> PathBuf {
        self.listing().lines().next().unwrap().into()
    }

    /// Each `NAME@N` of these kinds.
    fn versions(&self, kinds: &[&str]) -> Vec<String> {
        let listing = self.listing();
        let lines = listing.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
        lines
            .filter(|words| words.get(1).is_some_and(|kind| kinds.contains(kind)))
            .map(|words| words[0].into())
            .collect()
    }

    fn restore(&self, version: &str) {
        self.command(&["saves", "Game", "--restore", version]).run().succeeds();
    }
}

fn saver() -> Vec<u8> {
    fs::read(repository("tests/saves/bin/saver")).unwrap()
}

fn value(printed: &str) -> String {
    printed.trim_end().rsplit('=').next().unwrap().into()
}

/// Starts a run, and returns once its guest has printed so many lines.
fn until_printed(command: Spellbound, lines: usize) -> Background {
    let mut running = command.spawn();
    let stdout = BufReader::new(running.child().stdout.as_mut().unwrap());
    assert_eq!(stdout.lines().take(lines).count(), lines);
    running
}
