//! Properties of the OS's functions, called on a board with no chips.

mod support;

use spellbound_hle::Reg::*;
use spellbound_hle::{Board, coverage_table};
use support::{RAM_SIZE, Rig};

const MEMF_LARGEST: u32 = 1 << 17;
const MEMF_REVERSE: u32 = 1 << 18;

#[test]
fn memory_is_handed_out_as_a_map_of_free_grains_predicts() {
    let (mut rig, mut random) = (Rig::boot(false), fastrand::Rng::with_seed(2));
    // Leave one free block, so that the model knows all there is.
    let size = rig.exec(-216, &[(D1, MEMF_LARGEST)]).unwrap();
    let start = rig.exec(-198, &[(D0, size), (D1, 0)]).unwrap();
    while rig.exec(-198, &[(D0, 8), (D1, 0)]).unwrap() != 0 {}
    let mut free = [true; 400];
    rig.exec(-210, &[(A1, start), (D0, 8 * free.len() as u32)]).unwrap();

    let mut held: Vec<(usize, u32)> = Vec::new();
    for _ in 0..5000 {
        let bytes = random.u32(1..200);
        let grains = bytes.div_ceil(8) as usize;
        let mut fits = (0..=free.len() - grains).filter(|&at| free[at..][..grains].iter().all(|&free| free));
        let (expected, found) = match random.u8(..6) {
            0 => (fits.next(), rig.exec(-198, &[(D0, bytes), (D1, 0)])),
            1 => (fits.next_back(), rig.exec(-198, &[(D0, bytes), (D1, MEMF_REVERSE)])),
            2 => {
                let at = random.usize(..free.len());
                (fits.find(|&fit| fit == at), rig.exec(-204, &[(D0, bytes), (A1, start + 8 * at as u32)]))
            }
            _ if held.is_empty() || random.u8(..4) == 0 => continue,
            _ => {
                let (at, bytes) = held.swap_remove(random.usize(..held.len()));
                rig.exec(-210, &[(A1, start + 8 * at as u32), (D0, bytes)]).unwrap();
                free[at..][..bytes.div_ceil(8) as usize].fill(true);
                continue;
            }
        };
        assert_eq!(found, Ok(expected.map_or(0, |at| start + 8 * at as u32)));
        if let Some(at) = expected {
            free[at..][..grains].fill(false);
            held.push((at, bytes));
        }
        let runs = || free.split(|&free| !free).map(|run| 8 * run.len() as u32);
        assert_eq!(rig.exec(-216, &[(D1, 0)]), Ok(runs().sum()));
        assert_eq!(rig.exec(-216, &[(D1, MEMF_LARGEST)]), Ok(runs().max().unwrap()));
    }
}

#[test]
fn damaged_lists_and_bad_frees_are_named() {
    let mut rig = Rig::boot(false);
    let message = |result: Result<u32, spellbound_hle::Fault>| result.unwrap_err().to_string();
    rig.board.set_long(0x600, 0x600);
    assert!(message(rig.exec(-276, &[(A0, 0x600), (A1, 0)])).contains("runs in a circle, in exec.library FindName"));
    assert!(message(rig.exec(-624, &[(D0, u32::MAX)])).contains("larger than the address space"));
    assert!(message(rig.exec(-210, &[(A1, 0x4_0000), (D0, 8)])).contains("freed twice"));
    assert!(message(rig.exec(-210, &[(A1, 0x90_0000), (D0, 8)])).contains("bad free"));

    let block = rig.exec(-198, &[(D0, 64), (D1, 0)]).unwrap();
    rig.board.write_bytes(block, &[0x55; 72]);
    let overrun = message(rig.exec(-198, &[(D0, 64), (D1, 0)]));
    assert!(overrun.contains(&format!("corrupt memory list (alert $81000005): free memory at ${:x}", block + 64)));
}

/// Damage piles up from call to call. Passing is returning: an overflow or a bad index would panic.
#[test]
fn wild_arguments_neither_panic_nor_hang() {
    const NAMES: [&str; 10] = ["", "/", "go", "RAM:a", "ram:a/b", "T:", ":s//", "*", "dos.library", "%s%-09.3ld%b%"];
    let seeds = std::env::var("SPELLBOUND_SEEDS").map_or(12, |count| count.parse().unwrap());
    let (mut returned, mut faults) = (0, 0);
    for seed in 0..seeds {
        let (mut rig, mut random) = (Rig::boot(seed % 2 == 0), fastrand::Rng::with_seed(seed));
        let bases = ["exec.library", "dos.library", "graphics.library"].map(|name| rig.open_library(name));
        let mut known = bases.to_vec();
        for (name, address) in NAMES.into_iter().zip((0x600..).step_by(0x20)) {
            rig.board.write_bytes(address, name.as_bytes());
            known.push(address);
        }
        for _ in 0..400 {
            let mut wild = || match random.u8(..8) {
                0 => random.u32(..),
                1 => random.u32(..RAM_SIZE),
                2 => random.i32(-4..20) as u32,
                3 => [0, 1004, 1005, 1006, 0x7FFF_FFFF, 0x8000_0000][random.usize(..6)],
                _ => known[random.usize(..known.len())],
            };
            let registers = [D0, D1, D2, D3, D4, A0, A1, A2, A3, A5].map(|reg| (reg, wild()));
            // Half of the seeds keep to dos.library, whose state would not last long under wild exec calls.
            let base = bases[if seed % 4 < 2 { 1 } else { random.usize(..3) }];
            let vectors = if random.bool() { 40 } else { 160 };
            match rig.call(base, -6 * random.i32(1..vectors), &registers) {
                Ok(result) => {
                    known.push(result);
                    returned += 1;
                }
                Err(_) => faults += 1,
            }
        }
    }
    assert!(returned > 1000 && faults > 100, "{returned} calls returned and {faults} faulted");
}

#[test]
fn the_manual_has_the_present_coverage_table() {
    const HEADER: &str = "| Module | Working |";
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/os/README.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let expected = format!("{}{}", &manual[..manual.find(HEADER).unwrap()], coverage_table());
    if std::env::var_os("SPELLBOUND_BLESS").is_some() {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(
        manual == expected,
        "docs/reference/os/README.md is out of date: run SPELLBOUND_BLESS=1 cargo test -p spellbound-hle"
    );
}
