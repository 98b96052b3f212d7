//! Letting one patch see every screen and window that opens.
//!
//! `OpenScreenTagList` and `OpenWindowTagList` hand an extended structure to a patch of `OpenScreen` or `OpenWindow`.
//! Its tags carry a mark, so a patch may go on through either function of the pair.

use super::INTUITION;
use super::types::*;
use crate::modules::Module;
use crate::prelude::*;
use crate::rom::{self, RomStub};
use crate::utility::tags::{TAG_MORE, TAG_USER, Tags};

declare! {
    steps {
        OpeningForwarded(size: u32) -> Ptr = |os: &mut Context, size| {
            os.release(size);
            os.returned.d0::<Ptr>()
        };
    }
}

/// The mark. Its data is the structure that the program gave, or NULL.
const FORWARDED: u32 = TAG_USER + 0x3_FFFF;
const MARK_SIZE: u32 = 16;

/// Whether a vector leads anywhere but to the ROM's own function.
pub fn is_patched(os: &Context, module: &Module, lvo: i16) -> bool {
    let own = rom::jump_to(RomStub::Function { slot: module.slot, lvo }.address());
    let vector = os.base(module).before::<u8>(lvo.unsigned_abs().into());
    (0..).zip(own).any(|(i, byte)| os.get(vector.index(i)) != byte)
}

/// A structure that describes something to open, and that may point to tags.
pub trait Extensible: Layout + Sized {
    /// The function that takes the structure alone.
    const OPEN: i16;
    /// NULL unless it is extended.
    fn tags(os: &Context, new: Ptr<Self>) -> Ptr;
    fn extend(os: &mut Context, new: Ptr<Self>, tags: Ptr);
}

impl Extensible for NewScreen {
    const OPEN: i16 = super::screens::OpenScreen;

    fn tags(os: &Context, new: Ptr<Self>) -> Ptr {
        if !new.is_null() && os.get(new.kind()) & NS_EXTENDED != 0 { os.get(new.extension()) } else { Ptr::NULL }
    }

    fn extend(os: &mut Context, new: Ptr<Self>, tags: Ptr) {
        os.set_bits(new.kind(), NS_EXTENDED);
        os.set(new.extension(), tags);
    }
}

impl Extensible for NewWindow {
    const OPEN: i16 = super::windows::OpenWindow;

    fn tags(os: &Context, new: Ptr<Self>) -> Ptr {
        if !new.is_null() && os.get(new.flags()) & WFLG_NW_EXTENDED != 0 { os.get(new.extension()) } else { Ptr::NULL }
    }

    fn extend(os: &mut Context, new: Ptr<Self>, tags: Ptr) {
        os.set_bits(new.flags(), WFLG_NW_EXTENDED);
        os.set(new.extension(), tags);
    }
}

/// The structure that counts, and all the tags. They are reversed, because the last of a tag's items counts.
pub fn gather<T: Extensible>(os: &Context, new: Ptr<T>, tags: Ptr) -> Result<(Ptr<T>, Tags)> {
    let mut all = Tags::read(os, T::tags(os, new))?;
    all.0.extend(Tags::read(os, tags)?.0);
    let original = all.get::<Ptr<T>>(FORWARDED);
    if let Some(original) = original {
        all.0.splice(0..0, Tags::read(os, T::tags(os, original))?.0);
    }
    all.0.reverse();
    Ok((if original == Some(Ptr::NULL) { Ptr::NULL } else { new }, all))
}

/// The call of the patch, if there is one and it has not seen this request.
pub fn forward<T: Extensible, R>(os: &mut Context, new: Ptr<T>, tags: Ptr) -> Result<Option<Flow<R>>> {
    if !is_patched(os, &INTUITION, T::OPEN) || gather(os, new, tags)?.1.get::<u32>(FORWARDED).is_some() {
        return Ok(None);
    }
    let size = T::SIZE + MARK_SIZE;
    let fields = if new.is_null() { vec![0; T::SIZE as usize] } else { os.read_block(new.cast(), T::SIZE)? };
    let copy = os.reserve::<T>(size);
    let mark = [FORWARDED, new.address(), TAG_MORE, tags.address()].map(u32::to_be_bytes);
    os.write_block(copy.cast(), &[&fields, mark.as_flattened()].concat());
    T::extend(os, copy, copy.after(T::SIZE));
    let open = Call::vector(os.base(&INTUITION), T::OPEN).with(Reg::A0, copy);
    Ok(Some(Flow::Call(open, crate::call::Step::resume(OpeningForwarded(size)))))
}
