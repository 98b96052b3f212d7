//! Earlier versions, and states that erase nothing.

use super::*;

#[test]
fn an_old_state_erases_no_later_save() {
    for kind in KINDS {
        let (player, orders) = (Player::new(), format!("set {kind}a 1 wait 100 set {kind}c 3 loop {kind}a 30"));
        player.play(&orders).args(["--frames", "60", "--save-state", "early"]).run().succeeds();
        player.play(&format!("set {kind}a later set {kind}b precious")).run().succeeds();
        let resumed = player.play(&orders).args(["--frames", "400", "--load-state", "early"]).run();
        resumed.exits(0, &["held a save that this run had not seen"]);
        let found = |name| player.get(&format!("{kind}{name}"));
        // A disk is replaced as a whole; the others are merged.
        assert_eq!([found("b"), found("c")], [if kind == "DF0:" { "missing" } else { "precious" }, "3"]);
        let [kept] = &player.versions(&["kept"])[..] else { panic!("{}", player.listing()) };
        player.restore(kept);
        assert_eq!([found("a"), found("b")], ["later", "precious"]);
    }
}

#[test]
fn a_few_versions_are_kept_and_a_restore_can_be_undone() {
    let player = Player::new();
    player.play("set a yesterday").run().succeeds();
    player.play("loop a 30").args(["--frames", "400"]).run().succeeds();
    let latest = player.get("a");
    assert_eq!(player.versions(&["recent"]).len(), 5);
    assert_eq!(player.versions(&["start"]), ["nvram.sav@1"]);
    player.restore("nvram.sav@1");
    assert_eq!(player.get("a"), "yesterday");
    player.restore(&player.versions(&["kept"])[0]);
    assert_eq!(player.get("a"), latest);
    player.command(&["saves", "Game", "--restore", "nvram.sav@99"]).run().exits(2, &["there is no nvram.sav@99"]);
    player.command(&["saves", "Game", "--restore", "../x@1"]).run().exits(2, &["such as nvram.sav@3"]);
}

#[test]
fn a_burst_of_writing_does_not_push_out_the_save_from_before_it() {
    let player = Player::new();
    player.play("set a whole wait 600 loop a 30").args(["--frames", "1000"]).run().succeeds();
    assert_eq!(player.versions(&["recent"]).len(), 5);
    player.restore(&player.versions(&["settled"])[0]);
    assert_eq!(player.get("a"), "whole");
}
