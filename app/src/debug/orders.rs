//! The commands that `-c` and `-x` give the debugger.

use std::path::PathBuf;

use clap::{ArgMatches, Args, FromArgMatches};

use crate::host::context;
use spellbound_driver::Error;
use spellbound_driver::text_file::{TextKind, read_text};

/// A line, and what to say before its error.
pub type Command = (String, String);

#[derive(Args)]
struct OrderFlags {
    /// Run this debugger command first; -c and -x are run in the order given
    #[arg(short, long, value_name = "COMMAND")]
    command: Vec<String>,
    /// Run the debugger commands in this file first, one a line
    #[arg(short = 'x', long, value_name = "SCRIPT")]
    command_file: Vec<PathBuf>,
}

enum Order {
    Command(String),
    Script(PathBuf),
}

/// The `-c` and `-x` flags, in the order in which they were given.
pub struct Orders(Vec<Order>);

impl Args for Orders {
    fn augment_args(command: clap::Command) -> clap::Command {
        OrderFlags::augment_args(command)
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        OrderFlags::augment_args_for_update(command)
    }
}

impl FromArgMatches for Orders {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let (flags, places) =
            (OrderFlags::from_arg_matches(matches)?, |id| matches.indices_of(id).into_iter().flatten());
        let mut orders: Vec<_> = places("command").zip(flags.command.into_iter().map(Order::Command)).collect();
        orders.extend(places("command_file").zip(flags.command_file.into_iter().map(Order::Script)));
        orders.sort_by_key(|&(place, _)| place);
        Ok(Self(orders.into_iter().map(|(_, order)| order).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|orders| *self = orders)
    }
}

impl Orders {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Reads the scripts.
    pub fn commands(&self) -> Result<Vec<Command>, Error> {
        let mut commands = self.0.iter().map(Order::commands).collect::<Result<Vec<_>, _>>()?.concat();
        commands.retain(|(line, _)| !line.trim().is_empty() && !line.trim().starts_with('#'));
        Ok(commands)
    }
}

impl Order {
    fn commands(&self) -> Result<Vec<Command>, Error> {
        Ok(match self {
            Self::Command(text) => text.lines().map(|line| (line.into(), format!("{}: ", line.trim()))).collect(),
            Self::Script(path) => {
                let script = read_text(context(), path, TextKind::DEBUGGER_SCRIPT)?;
                script
                    .lines()
                    .zip(1..)
                    .map(|(line, n)| (line.into(), format!("{} line {n}: ", path.display())))
                    .collect()
            }
        })
    }
}
