//! The OS as the machine sees it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;

use spellbound_amiga::exec::Library;
use spellbound_media::Media;

use crate::board::Board;
use crate::call::stubs::StubbedCall;
use crate::config::{Hardware, Options};
use crate::dos::cd_file_system::Disc;
use crate::event::Event;
use crate::locate::{LoadedModule, Location, Segments};
use crate::prelude::*;
use crate::{call, dos, exec, graphics, rom, shell};

/// All that the OS keeps outside guest memory. It is plain data: a copy of it and of the machine is a snapshot.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Each ROM module's base, by its slot.
    pub bases: BTreeMap<u8, Ptr<Library>>,
    pub segments: Segments,
    pub exec: exec::State,
    pub dos: dos::State,
    pub graphics: graphics::State,
    pub drawing: graphics::DrawingState,
    pub intuition: crate::intuition::State,
    #[serde(default)]
    pub commodities: crate::commodities::State,
    pub resources: crate::resources::State,
    pub devices: crate::devices::State,
    pub floppy: crate::devices::trackdisk::State,
    pub shell: shell::State,
    #[serde(default)]
    pub shortfalls: crate::diagnosis::State,
    #[serde(default)]
    pub workbench: crate::workbench::State,
    #[serde(default)]
    pub asl: crate::asl::State,
    pub no_process_left: bool,
    pub last_notice: String,
    pub stubbed: Vec<StubbedCall>,
    /// The save files that this run has written, by name.
    pub saved: BTreeMap<String, Vec<u8>>,
}

impl State {
    fn new(media: &Media, options: &Options) -> Result<Self> {
        Ok(Self { shell: shell::State::new(media, options)?, ..Self::default() })
    }

    /// The state at power-on, with what belongs to the whole run.
    pub fn after_reset(&self, media: &Media, options: &Options) -> Result<Self> {
        let (stubbed, mut saved, last_notice) = (self.stubbed.clone(), self.saved.clone(), self.last_notice.clone());
        // A hardfile is mounted afresh from its save, in which a file that is still being written is as it was before.
        let hardfiles = crate::dos::hardfile::volumes(&self.dos, media, Some(u64::MAX), true);
        saved.extend(hardfiles.map(|(name, sections)| (name, crate::saves::encode(&sections))));
        Ok(Self { stubbed, saved, last_notice, ..Self::new(media, options)? })
    }
}

/// The OS's section of a saved state.
#[derive(Serialize, Deserialize)]
pub struct SavedOs {
    hardware: Hardware,
    state: State,
}

/// The built-in operating system of one machine.
///
/// A clone shares its state with the original until one of them serves a trap.
#[derive(Clone)]
pub struct Os {
    hardware: Hardware,
    options: Arc<Options>,
    media: Arc<Media>,
    disc: Arc<Disc>,
    state: Arc<State>,
    events: Vec<Event>,
}

impl Os {
    pub(crate) fn media(&self) -> &Media {
        &self.media
    }

    /// Prepares to boot from `media`. This fails with bad input if there is no boot script or icon, or a stub is of no
    /// use.
    pub fn new(hardware: &Hardware, media: Media, options: Options) -> Result<Self> {
        let events = call::stubs::check(&options)?;
        let (state, disc) = (State::new(&media, &options)?.into(), Disc::new(&media).into());
        Ok(Self { hardware: *hardware, disc, options: options.into(), media: media.into(), state, events })
    }

    /// All that it keeps outside guest memory.
    pub fn save(&self) -> SavedOs {
        SavedOs { hardware: self.hardware, state: State::clone(&self.state) }
    }

    /// The OS that [`Os::save`] stored, with this one's media and options.
    pub fn restored(&self, SavedOs { hardware, state }: SavedOs) -> Self {
        Self { hardware, state: state.into(), events: Vec::new(), ..self.clone() }
    }

    /// The same, reading its files from other media.
    pub fn with_media(self, media: Media) -> Self {
        Self { disc: Disc::new(&media).into(), media: media.into(), ..self }
    }

    /// The image to map at [`ROM_BASE`](crate::ROM_BASE) and reset into.
    pub fn rom(&self) -> Vec<u8> {
        rom::image()
    }

    pub(crate) fn state(&self) -> &State {
        &self.state
    }

    /// Its options, to be changed from now on.
    pub fn options_mut(&mut self) -> &mut Options {
        Arc::make_mut(&mut self.options)
    }

    /// The user, who had some floppy disks at the start, now has this many.
    pub fn set_floppy_disks(&mut self, count: u8) {
        self.hardware.floppy_disks = count;
    }

    /// Whether a floppy drive is still at work for it at this colour clock.
    pub fn is_using_floppy(&self, unit: u8, now: u64) -> bool {
        self.state.floppy.mechanisms.get(usize::from(unit)).is_some_and(|drive| drive.free_at > now)
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    fn context<'a>(&'a mut self, board: &'a mut dyn Board) -> Context<'a> {
        Context {
            board: RefCell::new(board),
            hardware: &self.hardware,
            options: &self.options,
            media: &self.media,
            disc: Arc::make_mut(&mut self.disc),
            state: Arc::make_mut(&mut self.state),
            events: &mut self.events,
            function: Ptr::NULL,
            returned: call::Returned::default(),
            condition_codes: None,
            debt: Cell::new(0),
        }
    }

    /// Serves the A-line opcode that the CPU has met at `address` in the ROM.
    pub fn trap(&mut self, board: &mut dyn Board, address: u32) -> Result<()> {
        let mut os = self.context(board);
        let next = call::trap(&mut os, Ptr::at(address & 0xFF_FFFF)).map_err(|fault| shell::advise(&os, fault))?;
        os.board().jump(next.address());
        Ok(())
    }

    /// The stub of the function that the trap at `address` is a step of. `stack` gives a long above the stack pointer.
    pub fn function_of_trap(address: u32, stack: impl FnOnce(u32) -> u32) -> u32 {
        // A suspended function's frame has the number of its next step, and then its stub.
        (if call::saved_by_trap_at(Ptr::at(address)).is_some() { stack(4) } else { address }) & 0xFF_FFFF
    }

    /// The user has reset the machine, so no command is to blame for it.
    pub fn expect_reset(&mut self) {
        Arc::make_mut(&mut self.state).shell.command.clear();
    }

    /// What has happened since the last call, in order.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.events)
    }

    /// The return code of the last command, once no process is left.
    pub fn return_code(&self) -> Option<i32> {
        self.state.no_process_left.then_some(self.state.shell.return_code)
    }

    /// The missing functions that were answered by a stub or under `keep_going`, in the order of their first calls.
    pub fn stubbed_calls(&self) -> &[StubbedCall] {
        &self.state.stubbed
    }

    /// One line for each task, which says where it runs or what it waits for. `pc` is the CPU's program counter.
    pub fn task_report(&mut self, board: &mut dyn Board, pc: u32) -> Vec<String> {
        exec::task_report::tasks(&self.context(board), Ptr::at(pc & 0xFF_FFFF))
    }

    /// Whether a program has asked for something in vain, and has not yet shown that it can do without.
    pub fn has_shortfalls(&self) -> bool {
        !self.state.shortfalls.is_empty()
    }

    /// What was asked for in vain, if that is likely to be why the run ended as it did.
    pub fn blame(&mut self, board: &mut dyn Board, ending: crate::Ending) -> Option<crate::Blame> {
        crate::diagnosis::verdict::blame(&self.context(board), ending)
    }

    /// The fault for runaway recursion, if a stack shows it. A small overflow counts only as the cause of a `crash`.
    pub fn stack_overflow(&mut self, board: &mut dyn Board, crash: Option<&Fault>) -> Option<Fault> {
        exec::stack_overflow::find(&mut self.context(board), crash)
    }

    /// The address to which a process returns when it has no more to do.
    pub fn process_exit(&self) -> u32 {
        dos::create_proc::ProcessExit.address().address()
    }

    /// The loaded file or ROM module that an address lies in.
    pub fn locate(&self, address: u32) -> Option<Location> {
        self.state.segments.locate_with_rom(address)
    }

    /// The blocks of the system's memory that are in use, in order of address.
    pub fn allocations(&self) -> Vec<crate::Allocation> {
        self.state.exec.owners.list()
    }

    /// The files that are loaded, in order of address, and then the ROM's modules.
    pub fn modules(&self) -> Vec<LoadedModule> {
        self.state.segments.modules()
    }

    /// Changes whenever a hunk is loaded or unloaded.
    pub fn module_changes(&self) -> u64 {
        self.state.segments.changes
    }
}
