//! Disks that the player brings while the game is running.

use spellbound_debug::debugger::NoHost;
use spellbound_driver::play::Play;
use spellbound_driver::{Context, Options, Role, Session};
use spellbound_emu::Input;

use super::*;

/// It looks for a file in `DF0:` after two seconds, and writes another beside it.
const SCRIPT: &str = "Wait 2\nType DF0:Note\nEcho >>Second:Note again\n";

fn start(scratch: &Scratch, disk: &PathBuf) -> Play {
    let saves = Some(scratch.path("saves"));
    let options = Options { role: Role::Headless, saves, instant_loads: true, ..Options::new(disk) };
    let (machine, mut session) = Session::start(&Context::default(), &options).unwrap();
    session.hold_console();
    Play::new(machine, session, Box::new(NoHost))
}

fn printed_in(play: &mut Play, frames: u64) -> String {
    (0..frames).for_each(|_| play.run_frame().unwrap());
    String::from_utf8(play.session().take_console()).unwrap()
}

#[test]
fn a_disk_is_added_without_starting_again_and_outlasts_rewinding_and_an_earlier_state() {
    let scratch = Scratch::new();
    let boot = boot_disk(&scratch, SCRIPT);
    let second = [scratch.write("second.adf", volume(0, "Second", &[("Note", b"first\n")]))];
    let mut play = start(&scratch, &boot);
    assert_eq!(printed_in(&mut play, 30), "");
    play.save_slot(1).unwrap();
    assert!(play.add_disks(&[scratch.write("text.adf", "no disk")]).is_err());
    assert_eq!([&second[..], &second, std::slice::from_ref(&boot)].map(|it| play.add_disks(it).unwrap()), [1, 1, 0]);
    play.rewind(5).unwrap();
    play.input(Input::Disk(0, Some(1))).unwrap();
    assert_eq!(printed_in(&mut play, 150), "first\n");

    // The state is from before the disk came, so the disk stays as the game has left it.
    play.load_slot(1).unwrap();
    play.input(Input::Disk(0, Some(1))).unwrap();
    assert_eq!(printed_in(&mut play, 150), "first\nagain\n");
    play.load_slot(1).unwrap();
    play.save_slot(2).unwrap();
    let (mut machine, session, outcome) = play.into_parts();
    session.finish(&mut machine, outcome).unwrap();

    let mut play = start(&scratch, &boot);
    printed_in(&mut play, 30);
    let disk = play.add_disks(&second).unwrap();
    // A third disk, and going back to before both, leave the second with its save.
    let third = [scratch.write("third.adf", volume(0, "Third", &[]))];
    play.add_disks(&third).unwrap();
    play.rewind(5).unwrap();
    play.input(Input::Disk(0, Some(disk))).unwrap();
    assert_eq!(printed_in(&mut play, 150), "first\nagain\nagain\n");

    let mut play = start(&scratch, &boot);
    play.add_disks(&third).unwrap();
    assert!(play.load_slot(2).unwrap_err().to_string().contains("open the game again"));

    // A state that was saved with the second disk finds it again.
    let mut play = start(&scratch, &boot);
    play.load_slot(2).unwrap();
    play.input(Input::Disk(0, Some(1))).unwrap();
    assert_eq!(printed_in(&mut play, 150), "first\nagain\nagain\n");
}
