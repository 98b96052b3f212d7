//! The window's options. The doc comments here are the text of `--help`.

use std::path::PathBuf;

use super::presenter::PresenterName;

#[derive(clap::Args)]
#[command(next_help_heading = "The window")]
pub struct WindowArgs {
    /// Read keys and settings from this file; see "spellbound controls --help"
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Start in full screen
    #[arg(long, conflicts_with = "headless")]
    pub fullscreen: bool,
    /// Start paused, before the first frame
    #[arg(long, conflicts_with = "headless")]
    pub paused: bool,
    /// Open no sound device
    #[arg(long)]
    pub mute: bool,
    /// How the window is drawn [default: gpu where there is one]
    #[arg(long, value_enum, conflicts_with = "headless")]
    pub presenter: Option<PresenterName>,
}
