//! Writing an icon.

use super::{Icon, MAGIC, RENDER_OFFSETS, REVISION_OFFSET, VERSION};

impl Icon {
    /// The `.info` file that holds it.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut gadget = self.gadget;
        for (at, image) in RENDER_OFFSETS.into_iter().zip(&self.images) {
            gadget[at..at + 4].copy_from_slice(&u32::from(image.is_some()).to_be_bytes());
        }
        let fields = [
            self.default_tool.is_some().into(),
            self.tool_types.is_some().into(),
            self.position[0] as u32,
            self.position[1] as u32,
            self.drawer.is_some().into(),
            self.tool_window.is_some().into(),
            self.stack_size,
        ];
        let mut bytes = [&MAGIC.to_be_bytes()[..], &VERSION.to_be_bytes(), &gadget, &[self.kind, 0]].concat();
        bytes.extend(fields.map(u32::to_be_bytes).as_flattened());

        let (old_drawer, drawer_flags) = self.drawer.as_ref().map(|drawer| drawer.split_at(56)).unwrap_or_default();
        bytes.extend(old_drawer);
        for image in self.images.iter().flatten() {
            bytes.extend(image.header.iter().chain(&image.planes));
        }
        bytes.extend(self.default_tool.iter().flat_map(|tool| string(tool)));
        if let Some(tool_types) = &self.tool_types {
            bytes.extend((4 * (tool_types.len() as u32 + 1)).to_be_bytes());
            bytes.extend(tool_types.iter().flat_map(|entry| string(entry)));
        }
        bytes.extend(self.tool_window.iter().flat_map(|window| string(window)));
        if gadget[REVISION_OFFSET] == 1 {
            bytes.extend(drawer_flags);
        }
        bytes
    }
}

fn string(text: &[u8]) -> Vec<u8> {
    [&(text.len() as u32 + 1).to_be_bytes(), text, &[0]].concat()
}
