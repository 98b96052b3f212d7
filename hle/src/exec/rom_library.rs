//! The four standard vectors, as every library in the ROM has them.

use spellbound_amiga::exec::Library;

use crate::prelude::*;

declare! {
    functions {
        -6 Open(base: Ptr<Library> = A6) -> Ptr<Library> = open;
        -12 Close(base: Ptr<Library> = A6) -> Bptr = close;
        -18 Expunge() -> Bptr = stay;
        -24 Reserved() -> Bptr = stay;
    }
}

fn open(os: &mut Context, base: Ptr<Library>) -> Ptr<Library> {
    os.add(base.open_count(), 1);
    base
}

fn close(os: &mut Context, base: Ptr<Library>) -> Bptr {
    os.set(base.open_count(), os.get(base.open_count()).saturating_sub(1));
    stay(os)
}

/// There is no segment list to unload.
fn stay(_os: &mut Context) -> Bptr {
    Bptr::NULL
}
