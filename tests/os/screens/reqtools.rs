//! reqtools.library's helpers, and its requesters worked with the keyboard.

use crate::os::disc;
use crate::support::{Scratch, headless};

/// The frame by which the first requester is open, and the frames that each one gets.
const READY: u64 = 150;
const TURN: u64 = 150;

#[test]
fn each_requester_gives_what_the_user_chose() {
    // The string has room for one more letter, and the first number is too large.
    let turns = ["c d return", "9 return backspace 2 return", "down return", "return return", "return"];
    let mut input = String::new();
    for (turn, keys) in (0..).zip(turns) {
        for (index, key) in (0..).zip(keys.split(' ')) {
            input += &format!("{} key {key} press\n", READY + TURN * turn + 15 * index);
        }
    }
    for (machine, depth) in [("cd32", 8), ("a500", 4)] {
        let (scratch, files) = (Scratch::new(), ["Texts/a.txt", "Texts/b.txt"].map(|path| (path, &b"1"[..])));
        let run = headless(disc(&scratch, "reqtools", &files), READY + 5 * TURN).args(["--machine", machine]);
        let run = run.option("--input", scratch.write("input", &input)).run().succeeds();
        let answers = "string 1 abc\nnumber 1 12\nfile SYS:Texts b.txt 5\nfont topaz.font 8";
        assert_eq!(run.stdout, format!("{answers}\nmode 29004 640x512x{depth}\n17 of 17 checks passed\n"));
        assert!(run.stderr.contains("Take 12?") && !run.stderr.contains("_No"), "{}", run.stderr);
    }
}
