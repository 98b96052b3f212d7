//! The priorities and flags of the ROM's resident tags. Programs that install a resident module of their own choose its
//! priority by these. Our modules start in the order of `MODULES`, whatever their tags say.

use spellbound_amiga::exec::{RTF_AFTERDOS, RTF_COLDSTART, RTF_SINGLETASK};

use crate::modules::Module;

impl Module {
    /// `rt_Pri` and `rt_Flags`. None has `RTF_AUTOINIT`, since there are no tables for `rt_Init` to point at.
    pub fn start_order(&self) -> (i8, u8) {
        let priority = match self.name {
            "exec.library" => return (120, RTF_SINGLETASK),
            "expansion.library" => return (110, RTF_SINGLETASK),
            "nonvolatile.library" => return (-126, RTF_AFTERDOS),
            "utility.library" => 103,
            "potgo.resource" => 100,
            "ciaa.resource" | "ciab.resource" | "FileSystem.resource" => 80,
            "battclock.resource" => 70,
            "battmem.resource" => 69,
            "graphics.library" => 65,
            "layers.library" => 64,
            "timer.device" => 50,
            "card.resource" => 48,
            "misc.resource" => 45,
            "keyboard.device" | "gameport.device" => 44,
            "keymap.library" => 40,
            "disk.resource" => 39,
            "trackdisk.device" => 35,
            "input.device" => 30,
            "ramdrive.device" => 25,
            "intuition.library" => 15,
            "cd.device" => 5,
            "console.device" => 4,
            "mathieeesingbas.library" | "lowlevel.library" | "freeanim.library" => 0,
            // The boot block starts dos.library, and the rest start when they are first opened.
            _ => return (-120, 0),
        };
        (priority, RTF_COLDSTART)
    }
}
