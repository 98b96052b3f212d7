//! The four standard vectors, as every library in the ROM has them.

use spellbound_amiga::exec::Library;

use crate::prelude::*;

declare! {
    functions {
        -6 Open(base: Ptr<Library> = A6) -> Ptr<Library> = open;
        -12 Close(base: Ptr<Library> = A6) -> Bptr = close;
        -18 Expunge() -> Bptr = no_seg_list;
        -24 Reserved() -> Bptr = no_seg_list;
    }
}

fn open(os: &mut Context, base: Ptr<Library>) -> Ptr<Library> {
    os.add(base.open_count(), 1);
    base
}

fn close(os: &mut Context, base: Ptr<Library>) -> Bptr {
    os.set(base.open_count(), os.get(base.open_count()).saturating_sub(1));
    no_seg_list(os)
}

/// Close and Expunge both return NULL, since a library in the ROM has no segment list to unload.
fn no_seg_list(_os: &mut Context) -> Bptr {
    Bptr::NULL
}
