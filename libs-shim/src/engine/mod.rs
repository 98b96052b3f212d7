//! Typed calls into `math.library`, `tridee.library` and `vector.library`.
//!
//! Nothing here computes a result: each method runs the code of whichever disc is mounted, on the emulated machine.
//! Only functions whose behaviour is published have types. The rest take [`Library::call`].
//!
//! ```
//! use spellbound_libs_shim::demo;
//! use spellbound_libs_shim::engine::{Engine, Point, Projection};
//!
//! let mut engine = Engine::new(demo::disc())?;
//! let mut math = engine.math()?;
//! let point = Projection { x: 100, y: -40, z: 499, distance: 1, scale: 256, centre: Point { x: 96, y: 50 } };
//! assert_eq!(math.project(point)?, Point { x: 147, y: 30 });
//! assert_eq!(math.square_root(144)?, 12);
//! # Ok::<(), spellbound_libs_shim::engine::CallError>(())
//! ```

mod math;

pub use math::{Math, Point, Projection};
use spellbound_emu::call::Caller;
pub use spellbound_emu::call::{Arguments, CallError, Outcome};
use spellbound_emu::{Config, Machine, Media};

/// The name and text of each built-in call script. `docs/reference/calling.md` describes their language.
pub const SCRIPTS: &[(&str, &str)] = &[
    ("render-object", include_str!("../../scripts/render-object.call")),
    ("generate-city", include_str!("../../scripts/generate-city.call")),
];

/// A target such as `math.library:project` with the LVO in place of a published name, for a library that has no
/// symbols. Letter case and underscores do not matter.
pub fn published_target(target: &str) -> Option<String> {
    let (library, function) = target.rsplit_once(':')?;
    let is_math = library.to_lowercase().trim_end_matches(".library").rsplit(['/', ':']).next() == Some("math");
    let function = function.replace('_', "");
    let (_, lvo) = math::NAMES.iter().find(|(name, _)| is_math && name.eq_ignore_ascii_case(&function))?;
    Some(format!("{library}:{lvo}"))
}

/// A machine that has booted a disc as far as being able to open its libraries. The boot script is not run.
///
/// Calls follow one another on the one machine. One that crashes or never returns is undone, so the engine stays
/// usable.
#[derive(Clone)]
pub struct Engine {
    machine: Machine,
    caller: Caller,
    /// Where the typed calls keep their records.
    scratch: u32,
}

impl Engine {
    /// Mounts the media in a stock CD32.
    pub fn new(media: Media) -> Result<Self, CallError> {
        Self::with_config(&Config::default(), media)
    }

    /// Mounts the media in another machine.
    pub fn with_config(config: &Config, media: Media) -> Result<Self, CallError> {
        let mut config = config.clone();
        Caller::configure(&mut config);
        let mut machine = Machine::new(&config, media).map_err(|error| CallError::Input(error.to_string()))?;
        let mut caller = Caller::boot(&mut machine)?;
        let scratch = caller.allocate(&mut machine, &[0; math::PROJECTION_BYTES])?;
        Ok(Self { machine, caller, scratch })
    }

    /// Opens `math.library`.
    pub fn math(&mut self) -> Result<Math<'_>, CallError> {
        self.library("math.library").map(Math)
    }

    /// Opens `tridee.library`, none of whose signatures is published.
    pub fn tridee(&mut self) -> Result<Library<'_>, CallError> {
        self.library("tridee.library")
    }

    /// Opens `vector.library`, none of whose signatures is published.
    pub fn vector(&mut self) -> Result<Library<'_>, CallError> {
        self.library("vector.library")
    }

    /// Opens any library on the media or in the ROM.
    pub fn library(&mut self, name: &str) -> Result<Library<'_>, CallError> {
        let open = self.attempt(|machine, caller| caller.find(machine, &format!("{name}:-6")))?;
        Ok(Library { engine: self, name: name.into(), base: open.base.unwrap_or_default() })
    }

    /// Calls any target that [`Caller::find`] knows, such as `CityGen+2`.
    pub fn call(&mut self, target: &str, arguments: &Arguments) -> Result<Outcome, CallError> {
        self.attempt(|machine, caller| {
            let function = caller.find(machine, target)?;
            caller.call(machine, function, arguments)
        })
    }

    /// Copies bytes into newly allocated chip RAM, and gives their address.
    pub fn allocate(&mut self, bytes: &[u8]) -> Result<u32, CallError> {
        self.attempt(|machine, caller| caller.allocate(machine, bytes))
    }

    /// Copies bytes out of the guest's memory.
    pub fn read(&self, address: u32, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.machine.read_memory(address, &mut bytes);
        bytes
    }

    /// Copies bytes into the guest's memory.
    pub fn write(&mut self, address: u32, bytes: &[u8]) {
        self.machine.write_memory(address, bytes);
    }

    /// Sets how many emulated frames a call may take before it counts as never returning. The default is 1,000.
    pub fn set_limit(&mut self, frames: u64) {
        self.caller.set_limit(frames);
    }

    /// The machine, to look at.
    pub fn machine(&self) -> &Machine {
        &self.machine
    }

    /// Does something to the guest, and undoes it if it fails.
    fn attempt<T>(
        &mut self,
        action: impl FnOnce(&mut Machine, &mut Caller) -> Result<T, CallError>,
    ) -> Result<T, CallError> {
        let (checkpoint, caller) = (self.machine.checkpoint(), self.caller.clone());
        action(&mut self.machine, &mut self.caller).inspect_err(|_| {
            self.machine.rewind(&checkpoint);
            self.caller = caller;
        })
    }
}

/// An open library of an [`Engine`].
pub struct Library<'a> {
    engine: &'a mut Engine,
    name: String,
    base: u32,
}

impl Library<'_> {
    /// The address of its base.
    pub fn base(&self) -> u32 {
        self.base
    }

    /// The raw call: any LVO, with the base in A6.
    ///
    /// ```
    /// # use spellbound_libs_shim::{demo, engine::{Arguments, Engine}};
    /// let mut engine = Engine::new(demo::disc())?;
    /// let shape = Arguments::new().d(0, 320).d(1, 200).d(2, 4).d(3, 1);
    /// let context = engine.vector()?.call(-30, &shape)?.d[0];
    /// assert_eq!(engine.read(context + 8, 2), 320_u16.to_be_bytes());
    /// # Ok::<(), spellbound_libs_shim::engine::CallError>(())
    /// ```
    pub fn call(&mut self, lvo: i16, arguments: &Arguments) -> Result<Outcome, CallError> {
        self.engine.attempt(|machine, caller| {
            let function = spellbound_emu::call::Function::from_lvo(machine, &self.name, self.base, lvo.into())?;
            caller.call(machine, function, arguments)
        })
    }
}
