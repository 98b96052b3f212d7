//! `spellbound completions` and `spellbound man`, both made from the command line's grammar.

use std::io;

use clap::{Arg, Command};
use clap_complete::Shell;
use clap_mangen::Man;
use spellbound_driver::Error;

use crate::{cli, streams};

pub fn completions(shell: Shell) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut cli::grammar(), "spellbound", &mut script);
    streams::print(&script).map(drop)
}

pub fn man() -> Result<(), Error> {
    let page = page().map_err(|error| Error::input(format!("the manual page cannot be made: {error}")))?;
    streams::print(&page).map(drop)
}

/// One page, with a section for each command.
fn page() -> io::Result<Vec<u8>> {
    let mut grammar = cli::grammar().disable_help_subcommand(true);
    grammar.build();
    let (top, mut page) = (Man::new(grammar.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    page.extend(b".SH SYNOPSIS\n\\fBspellbound\\fR [\\fIMEDIA\\fR] [\\fIOPTIONS\\fR]\n.br\n");
    page.extend(b"\\fBspellbound\\fR \\fICOMMAND\\fR [\\fIARGUMENTS\\fR]\n");
    top.render_description_section(&mut page)?;
    for command in grammar.get_subcommands() {
        page.extend(section(command, &grammar)?.bytes());
    }
    Ok(page)
}

/// The options that choose and set up a guest are described once, under `run`.
fn section(command: &Command, top: &Command) -> io::Result<String> {
    let shares = command.get_name() != "run" && command.get_arguments().any(|it| it.get_id() == "machine");
    let is_repeat = |arg: &Arg| {
        let is_same = |it: &Arg| it.get_long() == arg.get_long() && it.get_help() == arg.get_help();
        arg.get_id() == "help" || (shares && !arg.is_positional() && top.get_arguments().any(is_same))
    };
    let shown = command.clone().mut_args(|arg| if is_repeat(&arg) { arg.hide(true) } else { arg });
    let usage = command.clone().render_usage().to_string().replace("Usage: ", "").replace('-', "\\-");
    let (man, mut text) = (Man::new(shown), format!(".PP\n\\fB{usage}\\fR\n").into_bytes());
    man.render_description_section(&mut text)?;
    if shares {
        text.extend(b".PP\nThe options of \\fBrun\\fR for the machine, its input and its output apply too.\n");
    }
    if command.get_arguments().any(|arg| !is_repeat(arg)) {
        man.render_options_section(&mut text)?;
    }
    if command.get_after_help().is_some() {
        man.render_extra_section(&mut text)?;
    }
    let text = String::from_utf8_lossy(&text).replace(".SH EXTRA", ".PP\n.nf").replace(".SH DESCRIPTION", ".PP");
    Ok(format!(".SH \"SPELLBOUND {}\"\n{}.fi\n", command.get_name().to_uppercase(), text.replace(".SH ", ".SS ")))
}
