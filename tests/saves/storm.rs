//! A saving guest, played through kills, hang-ups, old states, second instances and failed writes.

use std::os::unix::fs::PermissionsExt;

use super::*;

/// Each save goes in a slot of its own that no guest ever deletes, so every one must be there at the end.
#[test]
fn every_save_that_was_stored_can_still_be_had() {
    let seeds = std::env::var("SPELLBOUND_SEEDS").map_or(1, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let (player, mut rng) = (Player::new(), fastrand::Rng::with_seed(seed));
        let set = |slot: &str| KINDS.map(|kind| format!("set {kind}{slot} {slot}")).join(" ");
        // It prints a fourth line when its saves must have been stored, and then goes on writing.
        let lingering = |slot: &str, kind: &str| format!("{} wait 230 get {slot} loop {kind}n 5", set(slot));
        let (mut slots, mut states) = (Vec::new(), Vec::new());
        let mut mishaps: Vec<_> = (0..6).chain(0..6).collect();
        rng.shuffle(&mut mishaps);
        for (step, mishap) in [5].into_iter().chain(mishaps).enumerate() {
            let (slot, kind) = (format!("s{step}"), KINDS[rng.usize(..3)]);
            match mishap {
                0 => drop(until_printed(player.play(&lingering(&slot, kind)), rng.usize(4..12))),
                1 => {
                    let running = until_printed(player.play(&format!("{} loop {kind}n 5", set(&slot))), 3);
                    running.stop_with(["HUP", "TERM", "INT"][rng.usize(..3)]);
                }
                2 => {
                    let state: &(String, String) = &states[rng.usize(..states.len())];
                    player.play(&state.1).args(["--load-state", &state.0]).run().succeeds();
                    slots.push(format!("{}x", state.0));
                    continue;
                }
                3 => {
                    let mut first = until_printed(player.play(&format!("{} loop {kind}n 5", set(&slot))), 3);
                    first.signal(["STOP", "CONT"][rng.usize(..2)]);
                    slots.push(format!("{slot}y"));
                    let second = player.play(&set(&format!("{slot}y"))).spawn();
                    first.signal("CONT");
                    second.wait().succeeds();
                    first.stop_with("HUP");
                }
                4 => {
                    let folder = player.folder();
                    fs::set_permissions(&folder, PermissionsExt::from_mode(0o555)).unwrap();
                    let failed = player.play(&set(&slot)).env("TMPDIR", player.0.root()).run();
                    fs::set_permissions(&folder, PermissionsExt::from_mode(0o755)).unwrap();
                    failed.exits(2, &["read-only"]);
                    continue;
                }
                _ => {
                    let orders = format!("{} wait 100 {}", set(&slot), set(&format!("{slot}x")));
                    player.play(&orders).args(["--frames", "80", "--save-state", &slot]).run().succeeds();
                    states.push((slot.clone(), orders));
                }
            }
            slots.push(slot);
        }
        assert_all_can_be_had(&player, &slots, seed);
    }
}

/// The NVRAM and the RAM drive must have them all now. The disk may need a kept version brought back.
fn assert_all_can_be_had(player: &Player, slots: &[String], seed: u64) {
    let lacking = |kind: &str, slots: &[String]| -> Vec<String> {
        let orders: Vec<_> = slots.iter().map(|slot| format!("get {kind}{slot}")).collect();
        let found = player.play(&orders.join(" ")).run().succeeds().stdout;
        slots.iter().filter(|slot| !found.contains(&format!("{kind}{slot}={slot}\n"))).cloned().collect()
    };
    assert_eq!([lacking("", slots), lacking("RRD:", slots)].concat(), [""; 0], "seed {seed}");
    let mut lost = lacking("DF0:", slots);
    for version in player.versions(&["kept"]).iter().filter(|version| version.starts_with("disk-")) {
        player.restore(version);
        lost = lacking("DF0:", &lost);
    }
    assert_eq!(lost, [""; 0], "seed {seed}");
}
