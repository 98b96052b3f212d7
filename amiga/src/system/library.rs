//! A library's base and its jump table.

use std::ops::Range;

use super::view::View;
use crate::exec::{self, JMP_ABSOLUTE, LIB_VECTSIZE, NT_DEVICE, NT_LIBRARY, NT_RESOURCE, Node, Vector};
use crate::ptr::ADDRESS_MASK;
use crate::{Field, GuestMemory, Layout, Ptr};

/// An LVO is 16 bits, so no jump table is much longer.
const MAX_VECTORS: u16 = 5000;

/// A library, device or resource.
pub type Library<'a> = View<'a, exec::Library>;

impl<'a> Library<'a> {
    /// The library at `base`, and the LVO of its vector at `address`. It need not be in a list yet.
    pub fn with_vector(memory: &'a dyn GuestMemory, base: u32, address: u32) -> Option<(Self, i16)> {
        let lvo = -i16::try_from(base.wrapping_sub(address) & ADDRESS_MASK).ok()?;
        let library = Self::at(memory, base);
        let is_library = || matches!(library.node_type(), NT_LIBRARY | NT_DEVICE | NT_RESOURCE);
        (library.has_vector(lvo.into()) && is_library()).then_some((library, lvo))
    }

    /// Whether its jump table has a vector at an LVO.
    pub fn has_vector(self, lvo: i32) -> bool {
        let below = lvo.unsigned_abs();
        lvo < 0 && below.is_multiple_of(LIB_VECTSIZE) && below <= self.word(exec::Library::neg_size).into()
    }

    /// Where the `JMP` at an LVO goes. A few of Kickstart's vectors hold their code themselves.
    pub fn function(self, lvo: i32) -> u32 {
        self.jump_target(lvo).unwrap_or(self.address().wrapping_add_signed(lvo))
    }

    /// The LVOs of its jump table, from −6 down.
    pub fn vectors(self) -> impl Iterator<Item = i16> + use<> {
        let count = (self.word(exec::Library::neg_size) / LIB_VECTSIZE as u16).min(MAX_VECTORS);
        (1..=count as i16).map(|index| -index * LIB_VECTSIZE as i16)
    }

    /// From the start of the jump table to the end of the base.
    pub fn extent(self) -> Range<u32> {
        let [below, above] = [exec::Library::neg_size, exec::Library::pos_size].map(|size| u32::from(self.word(size)));
        self.address().saturating_sub(below)..self.address() + above.max(Node::SIZE)
    }

    /// Its version and revision.
    pub fn version(self) -> (u16, u16) {
        (self.word(exec::Library::version), self.word(exec::Library::revision))
    }

    /// How many have it open.
    pub fn open_count(self) -> u16 {
        self.word(exec::Library::open_count)
    }

    fn jump_target(self, lvo: i32) -> Option<u32> {
        let (memory, vector) = (&self.memory, Ptr::<Vector>::at(self.address().wrapping_add_signed(lvo)));
        (memory.get(vector.opcode()) == JMP_ABSOLUTE).then(|| memory.get(vector.target()).address())
    }

    /// A resource may be a bare node, as `FileSystem.resource` is. The fields that it lacks read as zero.
    fn word(self, field: Field<exec::Library, u16>) -> u16 {
        let is_bare = self.node_type() == NT_RESOURCE && self.jump_target(-(LIB_VECTSIZE as i32)).is_none();
        if is_bare { 0 } else { self.get(field) }
    }
}
