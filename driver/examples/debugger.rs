//! Boots a disc, stops at a breakpoint, steps back, and asks which code drew a pixel.
//!
//! `cargo run -p spellbound-driver --example debugger [DISC [LOCATION]]`

use spellbound_driver::{Context, Options, Result, debug};

fn main() -> Result<()> {
    let (disc, location) = (std::env::args().nth(1), std::env::args().nth(2));
    explore(disc.as_deref().unwrap_or("demo"), location.as_deref().unwrap_or("math.library:-36"))
}

/// `location` is anything that names an instruction: `Game+0x1a2`, `math.library:-36`, `AllocMem`.
pub fn explore(disc: &str, location: &str) -> Result<()> {
    let mut debugger = debug::start(&Context::default(), &Options::new(disc))?;
    debugger.set_frame_limit(Some(3000));
    debugger.run_frames(100);

    debugger.add_breakpoint(location)?;
    let stop = debugger.resume();
    println!("{:?} at {}", stop.reason, stop.position.at);

    let stop = debugger.step_back(1);
    println!("One step earlier: {}  {}", stop.position.at, stop.position.instruction);

    let explanation = debugger.why(376, 200)?;
    println!("{explanation}");

    debug::finish(debugger)
}
