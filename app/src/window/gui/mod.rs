//! All that is drawn in the window, with `egui`. It knows nothing of the desktop, so tests can drive it.
//!
//! | File | Job |
//! |---|---|
//! | `root.rs` | The state, the messages from the machine, and the commands |
//! | `menu.rs`, `overlay.rs` | The menus, and the lights and notices over the picture |
//! | `dialogs.rs`, with `help.rs`, `open.rs`, `problem.rs` and `states.rs` | One dialog at a time |
//! | `study/` | The panels, a file for each |
//! | `query.rs` | Asking the machine's thread for something, without waiting for it |

mod dialogs;
mod help;
mod menu;
mod open;
mod overlay;
mod problem;
mod query;
mod root;
mod stage;
mod states;
mod study;
mod theme;

pub use root::Gui;
pub use stage::Shown;
