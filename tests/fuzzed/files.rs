//! Files that the built-in OS reads for the guest: icons.

use spellbound_media::icon::Icon;

/// Says whether it was accepted. What is accepted is written so that it reads the same.
pub fn run(bytes: &[u8]) -> bool {
    let Ok(icon) = Icon::parse(bytes) else { return false };
    let again = Icon::parse(&icon.to_bytes()).expect("what was written can be read");
    // The gadget's pointers say only whether there is a picture.
    assert_eq!(Icon { gadget: icon.gadget, ..again }, icon);
    true
}

fn counted(text: &str) -> Vec<u8> {
    [&(text.len() as u32 + 1).to_be_bytes(), text.as_bytes(), &[0]].concat()
}

/// An icon with two pictures, laid out by hand from the includes. Types 1 and 2 have a drawer.
pub fn icon(kind: u8, default_tool: &str, tool_types: &[&str], stack_size: u32) -> Vec<u8> {
    let (has_drawer, has_tool) = (kind <= 2, !default_tool.is_empty());
    let gadget: [u16; 22] = [0, 0, 0, 0, 17, 2, 6, 3, 1, 0xC0, 0x100, 0xC0, 0x200, 0, 0, 0, 0, 0, 0, 0, 0, 1];
    let fields = [has_tool.into(), 0xC0_0300, 40, 20, has_drawer.into(), 0, stack_size];
    let image: [u16; 14] = [0, 0, 17, 2, 1, 0xC0, 0x400, 0x0100, 0, 0, 0x1234, 0x8000, 0x5678, 0];
    let image = image.map(u16::to_be_bytes);
    [
        &[0xE3, 0x10, 0, 1][..],
        gadget.map(u16::to_be_bytes).as_flattened(),
        &[kind, 0],
        fields.map(u32::to_be_bytes).as_flattened(),
        if has_drawer { &[7; 56] } else { &[] },
        image.as_flattened(),
        image.as_flattened(),
        &if has_tool { counted(default_tool) } else { Vec::new() },
        &(4 * tool_types.len() as u32 + 4).to_be_bytes(),
        &tool_types.iter().flat_map(|entry| counted(entry)).collect::<Vec<_>>(),
        if has_drawer { &[0, 0, 0, 2, 0, 1] } else { &[] },
    ]
    .concat()
}

pub fn seeds() -> Vec<Vec<u8>> {
    vec![icon(1, "SYS:System/DiskCopy", &[], 0), icon(3, "", &["A=b|c", "DONOTWAIT"], 8000), icon(4, "IconX", &[""], 0)]
}
