//! The history behind the window's rewinding, driven through the library.

use spellbound_debug::debugger::NoHost;
use spellbound_debug::{History, Timeline};
use spellbound_driver::play::{Play, Recent};
use spellbound_driver::{Context, Options, Session};
use spellbound_emu::{Input, Machine, PadButton};

use crate::support::guest::{fill_screen, forever, program};
use crate::support::{Image, Scratch, headless, repository};

fn start(options: &Options) -> Play {
    let (machine, session) = Session::start(&Context::default(), options).unwrap();
    Play::new(machine, session, Box::new(NoHost))
}

#[test]
fn any_jump_comes_to_the_machine_that_was_played_and_the_recording_follows_rewinding() {
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(21));
    let script = scratch.write("script.txt", "170 pad red down\n174 pad red up\n");
    let (recording, seen) = (scratch.path("play.txt"), scratch.path("seen.png"));
    let files = Options { input: Some(script), record_input: Some(recording.clone()), ..Options::new("demo") };
    let mut play = start(&Options { screenshot: Some(seen.clone()), ..files });
    let look = |play: &Play| {
        let mut memory = vec![0; 1 << 19];
        play.machine().read_memory(0, &mut memory);
        (play.machine().moment(), play.machine().registers(), play.machine().picture(), memory)
    };
    (0..160).for_each(|_| play.run_frame().unwrap());
    let mut played = Vec::new();
    for turn in 0..60 {
        if turn % 20 == 19 {
            let frames = random.usize(5..18);
            assert!(play.rewind(frames as u64).unwrap());
            played.truncate(played.len() - frames);
        }
        play.hold(&[Input::Pad(PadButton::Left, true)][..random.usize(..2)]).unwrap();
        played.push(look(&play));
        play.run_frame().unwrap();
    }
    let last = play.machine().frames();
    for index in (0..12).map(|_| random.usize(..played.len())) {
        play.debugger.seek_frame(160 + index as u64);
        assert!(look(&play) == played[index], "frame {}", 160 + index);
    }
    play.debugger.seek_frame(last);
    let (mut machine, session, outcome) = play.into_parts();
    session.finish(&mut machine, outcome).unwrap();
    let replayed = scratch.path("replayed.png");
    headless("demo", last).option("--input", &recording).option("--screenshot", &replayed).run().succeeds();
    assert!(Image::open(seen) == Image::open(replayed));
    assert_eq!(std::fs::read_to_string(recording).unwrap().matches("pad red down").count(), 1);
}

#[test]
fn a_loaded_state_has_the_buttons_as_they_are_now() {
    let scratch = Scratch::new();
    // move.b $bfec01,$200.w keeps the keyboard's last code.
    let listen = forever(&[0x11F9, 0x00BF, 0xEC01, 0x0200]);
    let guest = scratch.write("listener", program(&[&fill_screen(0), &listen]));
    let mut play = start(&Options { saves: Some(scratch.path("saves")), ..Options::new(guest) });
    let last_code = |play: &mut Play| {
        (0..10).for_each(|_| play.run_frame().unwrap());
        (!(play.machine().read_word(0x200) >> 8) as u8).rotate_right(1)
    };
    let (space, left, right) = (0x40, Input::Pad(PadButton::Left, true), Input::Pad(PadButton::Right, true));
    (0..40).for_each(|_| play.run_frame().unwrap());
    play.hold(&[left, Input::Key(space, true)]).unwrap();
    assert_eq!(last_code(&mut play), space);
    play.save_slot(3).unwrap();
    play.load_slot(3).unwrap();
    play.hold(&[right]).unwrap();
    assert_eq!((play.machine().held(), last_code(&mut play)), (vec![right], space | 0x80));
}

#[test]
fn at_its_limit_the_timeline_drops_its_oldest_frames_which_can_still_be_reached() {
    const LIMIT: usize = 16 << 20;
    let scratch = Scratch::new();
    // lea $80000,a0; moveq #127,d0; then addq.l #1,(a0); lea $1000(a0),a0; dbra d0,back. It changes 512 KB of pages.
    let scribble = forever(&[0x41F9, 0x0008, 0x0000, 0x707F, 0x5290, 0x41E8, 0x1000, 0x51C8, 0xFFF8]);
    let guest = scratch.write("scribble", program(&[&fill_screen(0), &scribble]));
    let (machine, _) = Session::start(&Context::default(), &Options::new(guest)).unwrap();
    let (mut history, mut counts) = (History::for_play(machine, LIMIT), Vec::new());
    for _ in 0..400 {
        counts.push(history.machine().read_long(0x8_0000));
        history.play_frame(Machine::run_frame).unwrap();
        assert!(history.timeline().bytes <= LIMIT * 3 / 4);
    }
    // 12 MB hold a first keyframe with 2 MB of RAM and some 15 more, at 8 frames each.
    let Timeline { first, last, .. } = history.timeline();
    assert!((100..160).contains(&(last - first)), "{first}..{last}");
    for frame in [first + 3, 399, 60, first] {
        history.seek(history.moment_of_frame(frame));
        assert_eq!(history.machine().read_long(0x8_0000), counts[frame as usize], "frame {frame}");
    }
}

#[test]
fn a_released_list_of_recent_files_is_read_and_added_to() {
    let (scratch, context) = (Scratch::new(), Context::default());
    let path = scratch.write("recent.json", std::fs::read(repository("tests/samples/recent-1.json")).unwrap());
    Recent::add(&context, &path, &["/games/Other.cue".into()]).unwrap();
    let lists = Recent::read(&context, &path).unwrap().media;
    let names: Vec<Vec<_>> = lists.iter().map(|files| files.iter().map(|it| it.to_str().unwrap()).collect()).collect();
    assert_eq!(names, [&["/games/Other.cue"][..], &["/games/Game.cue"], &["/games/One.adf", "/games/Two.adf"]]);
}
