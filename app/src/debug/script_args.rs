//! The commands that `-c` and `-x` give the debugger.

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};
use spellbound_driver::Error;
use spellbound_driver::debug::ScriptLine;

use crate::host::context;

#[derive(Args)]
struct Flags {
    /// Run this debugger command first; -c and -x are run in the order given
    #[arg(short, long, value_name = "COMMAND")]
    command: Vec<String>,
    /// Run the debugger commands in this file first, one a line
    #[arg(short = 'x', long, value_name = "SCRIPT")]
    command_file: Vec<PathBuf>,
}

enum Script {
    Text(String),
    File(PathBuf),
}

/// The `-c` and `-x` flags, in the order in which they were given.
pub struct ScriptArgs(Vec<Script>);

impl Args for ScriptArgs {
    fn augment_args(command: clap::Command) -> clap::Command {
        Flags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        Flags::augment_args_for_update(command)
    }
}

impl FromArgMatches for ScriptArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (flags, places) = (Flags::from_arg_matches(matches)?, |id| matches.indices_of(id).into_iter().flatten());
        let mut scripts: Vec<_> = places("command").zip(flags.command.into_iter().map(Script::Text)).collect();
        scripts.extend(places("command_file").zip(flags.command_file.into_iter().map(Script::File)));
        scripts.sort_by_key(|&(place, _)| place);
        Ok(Self(scripts.into_iter().map(|(_, script)| script).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|scripts| *self = scripts)
    }
}

impl ScriptArgs {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads the scripts.
    pub fn commands(&self) -> Result<Vec<ScriptLine>, Error> {
        let lines = |script: &Script| match script {
            Script::Text(text) => Ok(ScriptLine::split(text)),
            Script::File(path) => ScriptLine::read(context(), path),
        };
        Ok(self.0.iter().map(lines).collect::<Result<Vec<_>, _>>()?.concat())
    }
}
