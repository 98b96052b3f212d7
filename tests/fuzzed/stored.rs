//! Saves with right checksums, the raw tracks of a floppy's copy, and ROM images. The first byte says which.

use spellbound_emu::{Adf, Event, Machine, Rom};

use super::rig::{self, Bytes};

const NVRAM: u8 = 0;
const RAM_DRIVE: u8 = 1;
const ROM: u8 = 2;
const RAW_TRACKS: u8 = 3;
const ADF_SIZE: usize = 901_120;
const SAVES: [&str; 2] = ["nvram.sav", "ramdrive-0.sav"];
/// A save's magic and version.
const HEAD: &[u8] = b"SPELSAVE\0\x01";

/// Says whether the file was accepted.
pub fn run(bytes: &[u8]) -> bool {
    let mut bytes = Bytes(bytes);
    match bytes.byte() % 4 {
        ROM => rom(bytes),
        RAW_TRACKS => raw_tracks(bytes.0),
        kind => {
            let mut file = [HEAD, bytes.0].concat();
            file.extend(crc32fast::hash(&file).to_be_bytes());
            user_of(kind, Some(file)).is_some_and(|mut machine| {
                rig::run_frames(&mut machine, 20);
                machine.fault().is_none()
            })
        }
    }
}

/// A machine that will read and change a save.
fn user_of(kind: u8, save: Option<Vec<u8>>) -> Option<Machine> {
    let mut config = rig::config(if kind == NVRAM { 3 } else { 1 });
    config.os.saves.extend(save.map(|save| (SAVES[usize::from(kind)].into(), save)));
    let script = match kind {
        NVRAM => "go",
        _ => "FailAt 99\nMount RRD:\nCopy RRD: RAM: ALL\nDelete RRD:#? ALL\nCopy Data RRD: ALL",
    };
    let (program, list) = (rig::read("tests/os/disc/c/nvram"), rig::read("libs-shim/disc/devs/Mountlist"));
    Machine::new(&config, rig::disc(script.as_bytes(), &[("go", &program), ("Devs/Mountlist", &list)])).ok()
}

/// The input is what follows the sectors in the copy of a blank disk.
fn raw_tracks(trailer: &[u8]) -> bool {
    let (mut config, image) = (rig::config(0), vec![0; ADF_SIZE]);
    config.floppies = vec![Adf::from_bytes("blank.adf", image.clone()).unwrap()];
    let name = Machine::floppy_save_names(&config, None).remove(0);
    config.os.saves.insert(name.clone(), [&image, trailer].concat());
    Machine::new(&config, rig::disc(b"", &[])).is_ok_and(|machine| machine.saves()[&name].len() >= ADF_SIZE)
}

/// The input is a size and a machine, and then the start of each 512 KB or, in a small ROM, its start and its end.
fn rom(mut bytes: Bytes) -> bool {
    let choice = bytes.byte();
    let mut image = vec![0; (256 << 10) << (choice / 4 % 3)];
    let (first, second) = bytes.0[..bytes.0.len().min(0x1000)].split_at(bytes.0.len().min(0x200));
    let at = (image.len() - second.len()).min(512 << 10);
    image[..first.len()].copy_from_slice(first);
    image[at..][..second.len()].copy_from_slice(second);
    let Ok(rom) = Rom::from_bytes("input.rom", image) else { return false };
    assert!(!rom.to_string().is_empty());
    let Ok(mut machine) = Machine::from_rom(&rig::config(choice), rom, None) else { return false };
    rig::run_frames(&mut machine, 1);
    drop((machine.modules(), machine.locate(machine.pc())));
    true
}

/// A header, code that stops, and a resident tag for each name.
fn rom_start(base: u32, vector: u32, title: &[u8], names: [&str; 2]) -> Vec<u8> {
    let mut start = [0x1114_4ef9, vector, 0xffff, 0x28_003c, 0, 0].map(u32::to_be_bytes).concat();
    start.extend(title);
    start.resize(0x40, 0);
    start.extend([0x4e, 0x72, 0x27, 0]);
    for (name, at) in names.into_iter().zip([0x80, 0xc0]) {
        start.resize(at as usize, 0);
        let [tag, text] = [base + at, base + at + 26].map(u32::to_be_bytes);
        start.extend([&[0x4a, 0xfc][..], &tag, &[0; 8], &text, &[0; 8], name.as_bytes()].concat());
    }
    start.resize(0x200, 0);
    start
}

pub fn seeds() -> Vec<Vec<u8>> {
    let saved = |kind| {
        let mut machine = user_of(kind, None).unwrap();
        (0..20).for_each(|_| machine.run_frame().unwrap());
        let contents = |event| if let Event::Save { bytes, .. } = event { Some(bytes) } else { None };
        let file = machine.take_events().into_iter().rev().find_map(contents).unwrap();
        [&[kind], &file[HEAD.len()..file.len() - 4]].concat()
    };
    let main = |title: &[u8]| rom_start(0xf8_0000, 0xf8_0040, title, ["exec.library", "intuition.library"]);
    let extended = rom_start(0xe0_0000, 0xf8_0002, b"", ["cd.device", "lowlevel.library"]);
    let roms = [(1, main(b"AROS ROM\0(c) 1995-2015")), (6, main(b"AROS ")), (8, [extended, main(b"")].concat())];
    let roms = roms.map(|(choice, image)| [vec![ROM, choice], image].concat());
    let track = [0, 9, 0, 3, 0x44, 0x89, 0x2a, 0xaa, 0x55, 0x55];
    let tracks = [&[RAW_TRACKS][..], &track, &(ADF_SIZE as u32).to_be_bytes(), b"SPELTRK1"].concat();
    [NVRAM, RAM_DRIVE].map(saved).into_iter().chain(roms).chain([tracks]).collect()
}
