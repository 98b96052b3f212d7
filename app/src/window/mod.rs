//! The window. The machine runs on a thread of its own and hands over each finished picture, so a slow or hidden
//! window drops pictures and never slows the guest.
//!
//! The `Viewer` has the desktop's events and sends `Request`s. The `Player` has the machine and sends `Message`s back.

mod args;
mod debugger;
mod display;
mod gamepads;
mod host_input;
mod input_queue;
mod messages;
mod overlay;
mod pacer;
mod player;
mod pointer;
mod presenter;
mod scale;
mod screenshots;
mod view;
mod viewer;
mod why;

pub use args::WindowArgs;
pub use display::Display;
