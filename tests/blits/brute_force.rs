//! What `why` says, against what happens when a bit is turned over and the machine is run again.

use spellbound_debug::Past;
use spellbound_debug::why::{explain, trace_frame};
use spellbound_emu::{Config, Layer, Machine, Media, Model, Picture, SlotOwner};
use spellbound_libs_shim::demo;

use crate::support::repository;

const BBUSY: u16 = 0x4000;

fn run_to(machine: &mut Machine, frames: u64, mut past: Option<&mut Past>) -> Picture {
    while machine.frames() < frames {
        machine.run_frame().unwrap();
        past.iter_mut().for_each(|past| past.record(machine));
    }
    machine.picture()
}

fn flip(machine: &mut Machine, address: u32, bit: u8) {
    machine.write_memory(address, &(machine.read_word(address) ^ 1 << bit).to_be_bytes());
}

/// A blit drew a bit if turning the bit over after it changes the pixel, and doing so before it does not.
#[test]
fn on_the_demo_polygon_pixels_lead_to_the_blit_that_drew_them() {
    const FRAME: u64 = 200;
    let mut config = Config::default();
    config.os.instant_loads = true;
    let mut machine = Machine::new(&config, demo::disc()).unwrap();
    run_to(&mut machine, FRAME - 12, None);
    let (start, mut past) = (machine.clone(), Past::new(&machine));
    let picture = run_to(&mut machine, FRAME + 1, Some(&mut past));
    let (mut random, mut polygons) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..6 {
        let (x, y, plane) = (random.usize(100..680), random.usize(180..420), random.usize(..5));
        let found = explain(&mut past, FRAME, x, y).unwrap();
        let (history, at) = (&found.planes[plane], y * picture.width() + x);
        let drawer = history.drawn_by.as_ref().unwrap();
        let (id, place) = (drawer.blit_id().unwrap(), drawer.place.as_ref().unwrap());
        assert!(place.location.starts_with("vector.library+0x"), "{place}");
        assert!(drawer.blit.as_ref().unwrap().call.as_ref().unwrap().name.starts_with("vector.library:"));
        assert!(history.writes[0].writer.blit_id() > Some(id), "it was drawn off screen");
        polygons +=
            usize::from(found.planes.iter().flat_map(|it| &it.writes).any(|write| write.how.name() == "filled"));

        let write = history.writes.iter().find(|write| write.writer.blit_id() == Some(id)).unwrap();
        let mut stepped = start.clone();
        run_to(&mut stepped, drawer.frame, None);
        let mut changes_pixel_when = |is_time: &dyn Fn(&mut Machine) -> bool| {
            while !is_time(&mut stepped) {
                stepped.step().unwrap();
            }
            let mut flipped = stepped.clone();
            flip(&mut flipped, write.address, write.bit);
            let changed = run_to(&mut flipped, FRAME + 1, None).pixels()[at] != picture.pixels()[at];
            (changed, stepped.read_word(write.address) >> write.bit & 1 != 0)
        };
        // With the Blitter's priority, a small blit may be over by the end of the instruction that starts it.
        let (before, _) = changes_pixel_when(&|it| it.blits() == id && it.chip_register(2) & BBUSY == 0);
        let (after, value) = changes_pixel_when(&|it| it.blits() > id && it.chip_register(2) & BBUSY == 0);
        assert_eq!((before, after, value), (false, true, history.value), "{x},{y}: {:#?}", found.lines());
    }
    assert!(polygons > 0);
}

#[test]
fn in_every_display_mode_each_pixel_has_the_bits_that_it_is_said_to_have() {
    let scenes = [
        ("scroll", Model::A500, &["indexed"][..]),
        ("modes", Model::A500, &["half-brite", "ham6", "dual-playfield", "indexed"]),
        ("sprites", Model::A500, &["sprite"]),
        ("aga-modes", Model::A1200, &["ham8", "indexed"]),
        ("aga-sprites", Model::A1200, &["sprite"]),
    ];
    for (name, model, modes) in scenes {
        let mut config = Config::default();
        config.model = model;
        let media = Media::open(repository(&format!("guest/probes/bin/scene-{name}.exe"))).unwrap();
        let mut machine = Machine::new(&config, media).unwrap();
        run_to(&mut machine, 98, None);
        let mut past = Past::new(&machine);
        let picture = run_to(&mut machine, 100, None);
        let survey = trace_frame(&mut past, 99).unwrap();
        let (mut random, mut flipped, mut expected) = (fastrand::Rng::with_seed(7), machine.clone(), Vec::new());
        let mut seen = std::collections::BTreeSet::new();
        for (x, y) in (0..30_000).map(|_| (random.usize(1..752), random.usize(..574))) {
            let Some(dot) = survey.pixel(x, y) else { continue };
            assert_eq!(dot.colour, picture.pixels()[752 * y + x], "{name} {x},{y}");
            let planes = (0..survey.depth(dot)).map(|plane| (survey.plane_bit(dot, plane), dot.planes >> plane));
            let sprite =
                survey.sprite_bits(dot).into_iter().enumerate().map(|(n, (_, bit))| (Some(bit), dot.index >> n));
            for (shown, value) in planes.chain(sprite) {
                let stored = shown.map_or(0, |it| machine.read_word(it.address) >> it.bit & 1);
                assert_eq!(stored, u16::from(value & 1), "{name} {x},{y}");
            }
            // The noise repeats for four rows, so only a change shows that the row is the right one.
            let mode = if matches!(dot.layer, Layer::Sprite(_)) { "sprite" } else { survey.mode(dot) };
            if let Some(shown) = survey.plane_bit(dot, 0).filter(|_| seen.insert((mode, y / 16)))
                && dot.layer == Layer::Playfield
                && !mode.starts_with("ham")
                && !name.ends_with("sprites")
            {
                flip(&mut flipped, shown.address, shown.bit);
                expected.push((752 * y + x, survey.colour_with(dot, dot.planes ^ 1, 0)));
            }
        }
        let changed = run_to(&mut flipped, 102, None);
        assert!(expected.iter().all(|&(at, colour)| changed.pixels()[at] == colour), "{name}");
        assert!(modes.iter().all(|mode| seen.iter().any(|(it, _)| it == mode)), "{name}: {seen:?}");

        if name == "scroll" {
            // Five planes of 21 words, and four slots of refresh, as in the Hardware Reference Manual's chart.
            let count = |owner| survey.slots()[100].iter().filter(|&&it| it == owner).count();
            assert_eq!([SlotOwner::Bitplane, SlotOwner::Refresh, SlotOwner::Copper].map(count), [105, 4, 8]);
        }
    }
}
