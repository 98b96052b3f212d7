//! The LVOs (library vector offsets) of the functions that the machine and the tools call or look for. They are the
//! same under a ROM, and each comes from the function's one declaration.

pub use crate::dos::assigns::AssignAdd;
pub use crate::dos::buffered_io::FGetC;
pub use crate::dos::errors::IoErr;
pub use crate::dos::files::Open;
pub use crate::dos::load_seg::{LoadSeg, NewLoadSeg, UnLoadSeg};
pub use crate::dos::locks::{Lock, UnLock};
pub use crate::dos::read_write::Read;
pub use crate::exec::cpu::Supervisor;
pub use crate::exec::io::OpenDevice;
pub use crate::exec::libraries::{OldOpenLibrary, OpenLibrary, OpenResource};
pub use crate::exec::memory::{AllocMem, FreeMem};
pub use crate::exec::residents::InitResident;
pub use crate::exec::signals::Signal;
pub use crate::shell::system::{Execute, SystemTagList};
