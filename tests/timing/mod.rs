//! The loops of `guest/timing/loops.S`, against what others have measured on a stock A1200 and a PAL CD32.
//! `docs/reference/accuracy.md` names the sources.

use crate::support::{headless, repository};

const LAPS: f64 = 1024.0;
const CLOCKS_IN_AN_E_CLOCK: f64 = 20.0;
/// What starting and stopping the timer adds, in E clocks.
const OVERHEAD: f64 = 3.0;

/// CPU clocks for a lap. An aligned `DBRA` fills one long.
const REAL: [(&str, f64); 27] = [
    ("an aligned DBRA", 7.01),
    ("a DBRA over two longs", 6.01),
    ("a move, aligned", 9.01),
    ("a move", 8.01),
    ("two moves, aligned", 11.01),
    ("two moves", 10.01),
    ("a shift, aligned", 11.01),
    ("a chip read, aligned", 20.19),
    ("a chip read", 16.09),
    ("a chip write, aligned", 8.05),
    ("a chip write", 8.05),
    ("two chip reads, aligned", 32.22),
    ("two chip reads", 28.17),
    ("a chip read and write, aligned", 20.20),
    ("a chip read and write", 20.19),
    ("BFSET in a register", 20.02),
    ("BFSET in one byte, aligned", 28.10),
    ("BFSET in four bytes", 28.10),
    ("BFSET in five bytes", 44.32),
    ("BFTST", 24.12),
    ("BFEXTU from three bytes", 28.10),
    ("BFINS", 28.10),
    ("a ROM read", 12.0),
    ("a write to nothing", 8.01),
    ("a long read of nothing", 15.03),
    ("a chip write under three planes", 8.11),
    ("a chip write under six planes", 12.52),
];
/// Laps in 280 lines of a loop that writes and reads the beam.
const REAL_POLLING_LAPS: f64 = 4513.0;

fn measure(machine: &str, flags: &[&str]) -> Vec<f64> {
    let command = headless(repository("tests/timing/loops"), 20).args(["--machine", machine, "--serial", "-"]);
    let run = command.args(flags).run().succeeds();
    run.stdout.lines().map(|word| u16::from_str_radix(word, 16).unwrap().into()).collect()
}

#[test]
fn loops_take_within_one_percent_of_their_time_on_real_machines() {
    for machine in ["a1200", "cd32"] {
        let words = measure(machine, &[]);
        assert_eq!(words.len(), REAL.len() + 1);
        let clocks = words.iter().map(|ticks| (ticks - OVERHEAD) * CLOCKS_IN_AN_E_CLOCK / LAPS);
        let polling = (("polling", REAL_POLLING_LAPS), words[REAL.len()]);
        for ((name, real), got) in REAL.into_iter().zip(clocks).chain([polling]) {
            assert!((got / real - 1.0).abs() < 0.01, "{name} on the {machine}: {got}, and really {real}");
        }
    }
}

#[test]
fn the_exact_stepper_gives_the_same_times() {
    assert_eq!(measure("a1200", &["--exact"]), measure("a1200", &[]));
}
