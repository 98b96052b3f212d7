//! Declaring where the fields of a guest structure lie.

use ref_cast::RefCast;

use crate::Ptr;

/// Anything that has a size in guest memory.
pub trait Layout {
    /// In bytes.
    const SIZE: u32;
}

/// A structure that [`layout!`](crate::layout!) has declared.
///
/// A value of the type holds only the structure's address, and its methods give the addresses of the fields. A [`Ptr`]
/// dereferences to it, which lets any crate declare structures whose fields are reached as `pointer.field()`.
pub trait Structure: Layout + Copy + RefCast<From = u32> {
    /// The pointer that dereferences to this.
    fn ptr(self) -> Ptr<Self>;
}

/// A field of type `T` in the structure `S`, such as `Node::succ`.
pub type Field<S, T> = fn(S) -> Ptr<T>;

/// Declares guest structures, each with its size and the offsets of the fields that are used. An array is declared by
/// its first element. A field that does not fit in its structure does not compile. The crate must depend on `ref-cast`.
///
/// ```
/// use spellbound_amiga::{Ptr, layout};
///
/// layout! {
///     TagItem[8] {
///         0 tag: u32,
///         4 data: u32,
///     }
/// }
///
/// assert_eq!(Ptr::<TagItem>::at(0x1000).index(1).data().address(), 0x100C);
/// ```
#[macro_export]
macro_rules! layout {
    ($($(#[$doc:meta])* $name:ident[$size:literal] { $($offset:literal $field:ident: $type:ty,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, ::ref_cast::RefCast)]
        #[repr(transparent)]
        pub struct $name(u32);

        impl $crate::Layout for $name {
            const SIZE: u32 = $size;
        }

        impl $crate::Structure for $name {
            fn ptr(self) -> $crate::Ptr<Self> {
                $crate::Ptr::at(self.0)
            }
        }

        #[allow(dead_code, clippy::int_plus_one)]
        impl $name {$(
            #[doc = concat!("At offset ", $offset, ".")]
            #[inline]
            pub fn $field(self) -> $crate::Ptr<$type> {
                const { assert!(<$type as $crate::Layout>::SIZE <= $size - $offset) };
                $crate::Ptr::at(self.0.wrapping_add($offset))
            }
        )*}
    )*};
}
