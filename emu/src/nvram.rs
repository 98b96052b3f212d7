//! The CD32's EEPROM in `nvram.sav`, which it shares with the built-in `nonvolatile.library`.
//!
//! Commodore never published how its ROM arranges items in the EEPROM, so each has a section of its own.

use spellbound_chipset::Chipset;
use spellbound_hle::{Event, Fault, NVRAM_FILE, NVRAM_ITEMS, Options, Os, SaveFile};

use crate::saves::Unsaved;

const SECTION: &str = "eeprom";
/// A guest's save takes many writes of the chip. It is over when there has been none for this many frames.
const QUIET_FRAMES: u64 = 25;

#[derive(Clone)]
pub(crate) struct Nvram {
    /// The file as it was last read or stored.
    file: SaveFile,
    unsaved: Unsaved,
}

impl Nvram {
    /// Fills the EEPROM from the file, if there is one.
    pub fn load(options: &Options, chipset: &mut Chipset) -> Result<Self, Fault> {
        let file = SaveFile::open(NVRAM_FILE, options)?;
        if let Some(image) = file.section(SECTION) {
            chipset.load_eeprom(image.try_into().map_err(|_| file.damaged("its EEPROM is not 1 KB"))?);
        }
        Ok(Self { file, unsaved: Unsaved::default() })
    }

    /// What to tell a user whose saves were all made by way of the other boot path.
    pub fn unseen_saves(&self, with_rom: bool) -> Option<String> {
        let [items, eeprom] =
            [NVRAM_ITEMS, SECTION].map(|name| self.file.section(name).is_some_and(|it| !it.is_empty()));
        let (made, seen) = match (items, eeprom) {
            (true, false) if with_rom => ("by the built-in OS", "a ROM"),
            (false, true) if !with_rom => {
                ("straight into the EEPROM, as a ROM does", "the built-in nonvolatile.library")
            }
            _ => return None,
        };
        Some(format!("the saves in {NVRAM_FILE} were written {made}; they are kept, but {seen} does not see them"))
    }

    pub fn has_eeprom(&self) -> bool {
        self.file.section(SECTION).is_some()
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        self.file.to_bytes()
    }

    /// A state has been loaded. What it holds is saved only if the guest goes on to write.
    pub fn resume(&mut self, chipset: &Chipset, os: Option<&Os>) {
        self.unsaved = Unsaved::none(chipset.eeprom_changes());
        if self.has_eeprom() || chipset.eeprom().iter().any(|&byte| byte != 0) {
            self.file.set_section(SECTION, chipset.eeprom());
        }
        if let Some(os) = os.filter(|os| os.nvram_items().or(self.file.section(NVRAM_ITEMS)).is_some()) {
            self.file.set_section(NVRAM_ITEMS, os.nvram_items().unwrap_or_default());
        }
    }

    /// Keeps the EEPROM's section in the OS's saves of the file, and adds a save of its own when one is due.
    pub fn add_saves(&mut self, events: &mut Vec<Event>, chipset: &Chipset, frame: u64, at_once: bool) {
        for event in events.iter_mut() {
            if let Event::Save { name, bytes } = event
                && name == NVRAM_FILE
            {
                self.file.follow(bytes, NVRAM_ITEMS);
                *bytes = self.file.to_bytes();
            }
        }
        self.unsaved.follow(chipset.eeprom_changes(), frame);
        if self.unsaved.take_due(frame, QUIET_FRAMES, at_once) {
            self.file.set_section(SECTION, chipset.eeprom());
            events.push(Event::Save { name: NVRAM_FILE.into(), bytes: self.file.to_bytes() });
        }
    }
}

/// The EEPROM's 1,024 bytes in the contents of `nvram.sav`, if anything has written to it. Other emulators keep them as
/// an `.nvr` file.
pub fn eeprom_of_save(save: &[u8]) -> Result<Option<Vec<u8>>, Fault> {
    Ok(SaveFile::from_bytes(NVRAM_FILE, Some(save))?.section(SECTION).map(Vec::from))
}

/// The contents of `nvram.sav` with this EEPROM, and with all else that `save` holds.
pub fn save_with_eeprom(save: Option<&[u8]>, eeprom: &[u8; 1024]) -> Result<Vec<u8>, Fault> {
    let mut file = SaveFile::from_bytes(NVRAM_FILE, save)?;
    file.set_section(SECTION, eeprom);
    Ok(file.to_bytes())
}
