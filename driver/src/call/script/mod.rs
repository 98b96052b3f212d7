//! Call scripts: successive calls on one machine. `docs/reference/calling.md` describes the language.

mod parse;
mod run;

pub use parse::Script;
pub use run::ScriptOutput;
