//! When a save is stored, and by which commands.

use spellbound_emu::{Config, Event, Machine, Media};

use super::*;

#[test]
#[cfg(unix)]
fn a_guest_that_never_pauses_has_its_saves_after_a_hang_up_or_a_kill() {
    for kind in KINDS {
        let (player, name) = (Player::new(), format!("{kind}n"));
        let playing = || until_printed(player.play(&format!("loop {name} 20")), 16);
        drop(playing());
        // Sixteen counts take 300 frames, of which no more than 225 may be lost.
        assert!(player.get(&name).parse::<u32>().unwrap() >= 4, "{name}");
        let hung_up = playing().stop_with("HUP").exits(129, &[]);
        let count = player.get(&name).parse::<u32>().unwrap();
        assert!(count >= value(&hung_up.stdout).parse().unwrap_or(16), "{name}");
    }
}

#[test]
fn a_finished_file_is_stored_while_half_written_ones_stay_as_they_were() {
    for kind in ["RRD:", "DF0:"] {
        let player = Player::new();
        player.play(&format!("set {kind}a whole set {kind}b whole")).run().succeeds();
        let orders = format!("open {kind}log new open {kind}a ha set {kind}c done wait 300 edit {kind}b ha wait 9000");
        let run = |frames| player.play(&orders).args(["--frames", frames]).run().succeeds();
        let found = || ["a", "b", "c", "log"].map(|name| player.get(&format!("{kind}{name}")));
        run("335");
        assert_eq!(found(), ["whole", "whole", "done", "new"], "{kind}");
        // A file that is changed in place is whole once the writing has paused.
        run("400");
        assert_eq!(found(), ["whole", "haole", "done", "new"], "{kind}");
        // No process is left to finish it.
        player.play(&format!("open {kind}a left")).run().succeeds();
        assert_eq!(player.get(&format!("{kind}a")), "left");
    }
}

#[test]
fn only_run_writes_the_players_saves_and_every_command_says_that_it_starts_from_them() {
    let player = Player::new();
    assert_eq!(player.play("set a first").run().succeeds().stderr, "");
    let blits = || player.guest(&["blits", "Game", "--frames", "0..40"], "get a set a tool");
    blits().run().exits(0, &["starting from the saves in", "nvram.sav; they are not written"]);
    assert_eq!(player.play("get a").run().exits(0, &["starting from the saves in"]).stdout, "a=first\n");
    blits().args(["--saves", "own"]).run().succeeds();
    assert_eq!(player.play("get a").args(["--saves", "own"]).run().stdout, "a=tool\n");
}

#[test]
fn many_files_in_one_frame_make_one_save() {
    let player = Player::new();
    (0..50).for_each(|number| drop(player.0.write(&format!("Game/files/{number}"), "text")));
    player.0.write("Game/S/Startup-Sequence", "Mount RRD:\nCopy SYS:files RRD: ALL QUIET\n");
    let mut config = Config::default();
    config.os.instant_loads = true;
    let mut machine = Machine::new(&config, Media::open(player.0.path("Game")).unwrap()).unwrap();
    while machine.return_code().is_none() {
        machine.run_frame().unwrap();
    }
    assert_eq!(machine.take_events().iter().filter(|event| matches!(event, Event::Save { .. })).count(), 1);
}

#[test]
#[cfg(unix)]
fn a_save_that_cannot_be_written_is_put_elsewhere_and_can_be_imported() {
    use std::os::unix::fs::PermissionsExt;

    let player = Player::new();
    player.play("set a old").run().succeeds();
    let set_mode = |mode| fs::set_permissions(player.folder(), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o555);
    let failed = player.play("set a new").env("TMPDIR", player.0.root()).run();
    set_mode(0o755);
    let rescued = player.0.names().into_iter().find(|name| name.starts_with("spellbound-saves-")).unwrap();
    failed.exits(2, &["read-only", &rescued]);
    assert_eq!(player.get("a"), "old");
    player.command(&["saves", "Game", "--import", &rescued]).run().succeeds();
    assert_eq!(player.get("a"), "new");
}
