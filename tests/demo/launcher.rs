//! The demo's city, reached through a boot script and a launcher with the habits that are published of Liberation's.

use std::fs;

use spellbound_emu::{Event, Model};

use super::flight::Flight;
use super::{config, demo, remastered};
use crate::support::repository;

const SCRIPT: &str = "\
SetPatch QUIET
launcher N
Assign >NIL: Game: CD0:
Mount >NIL: RRD: FROM Game:DEVS/Mountlist
IF NOT EXISTS \"RRD:s\"
  MakeDir >NIL: rrd:s
  Copy >NIL: game:s/startup-sequence2 rrd:s/startup-sequence
ENDIF
Relabel >NIL: rrd: Ram_Reset
Run >NIL: Execute s:insert
Stack 8192
launcher";

#[test]
fn a_period_launcher_leads_to_the_same_city() {
    let launcher = fs::read(repository("tests/os/disc/c/launcher")).unwrap();
    let insert = b"Wait 3\nAssign Game_Disk2: CD0:\n";
    for (model, tier) in [(Model::Cd32, "tier 2\n"), (Model::A500, "tier 1\n")] {
        let config = config(model, None);
        let disc = remastered(SCRIPT, &[("c/Launcher", &launcher), ("s/insert", insert)]);
        let (mut launched, mut plain) = (Flight::start(&config, disc), Flight::start(&config, demo::disc()));
        let printed = launched.machine.take_events().into_iter().flat_map(|event| match event {
            Event::Console(bytes) => bytes,
            _ => Vec::new(),
        });
        assert_eq!(String::from_utf8(printed.collect()).unwrap(), tier);

        let (mut ours, mut theirs) = (launched.next_picture(), plain.next_picture());
        while ours.number != theirs.number {
            if ours.number < theirs.number { ours = launched.next_picture() } else { theirs = plain.next_picture() }
        }
        assert!(ours.list.len() > 20 && ours.page == theirs.page, "{model:?}");
    }
}
