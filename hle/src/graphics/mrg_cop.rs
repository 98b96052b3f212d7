//! Merging a view's intermediate lists into the lists that the Copper runs.

use spellbound_amiga::custom::ptr::BPLCON0;
use spellbound_amiga::exec::{MEMF_CHIP, MEMF_REVERSE};

use super::copper::{CPR_NT_LOF, CPR_NT_SHT, CopperOp, Instruction, offset_of};
use super::types::*;
use super::view_geometry::ViewGeometry;
use super::{boot, color_map, copper, gfx};
use crate::exec::memory;
use crate::prelude::*;

declare! {
    functions {
        -210 MrgCop(view: Ptr<View> = A1) -> u32 = mrg_cop;
        -564 FreeCprList(list: Ptr<CprList> = A0) -> () = free_cpr_list;
    }
}

const MCOP_OK: u32 = 0;
pub const MCOP_NO_MEM: u32 = 1;
const MCOP_NOP: u32 = 2;
pub const COPPER_END: [u16; 2] = [0xFFFF, 0xFFFE];
/// The Copper compares eight bits of the line, so a list must first wait for the end of line 255.
const PAST_LINE_255: [u16; 2] = [0xFFDF, 0xFFFE];
const LINE: i32 = 227;
const LAST_LINE: i32 = 312;
const LAST_CLOCK: u16 = 0xE2;
const CLOCKS_PER_INSTRUCTION: u32 = 30;

/// Where a viewport's display instructions lie in one field's list.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Placement {
    pub view: Ptr<View>,
    pub view_port: Ptr<ViewPort>,
    pub list: Ptr<CopList>,
    cpr_list: Ptr<CprList>,
    /// The address of each instruction in the Copper's list, or NULL if it was left out.
    pub places: Vec<Ptr<u16>>,
}

struct MergedInstruction {
    /// The line and colour clock of the last WAIT before it.
    due: (i32, u16),
    instruction: Instruction,
    /// For a display instruction, the numbers of its viewport and of itself.
    source: Option<(usize, usize)>,
}

fn display_items(
    os: &Context,
    view_port: Ptr<ViewPort>,
    index: usize,
    items: &mut Vec<MergedInstruction>,
) -> Result<(i32, u16)> {
    let mut instructions: Vec<_> = copper::read(os, os.get(view_port.dsp_ins()))?.into_iter().enumerate().collect();
    if let Some(wait) =
        instructions.iter().position(|(_, it)| matches!(it.op, CopperOp::Wait(..))).filter(|_| index != 0)
    {
        instructions[..=wait].rotate_right(1);
    }
    let (mut due, mut setup) = ((0, 0), None);
    for (number, instruction) in instructions {
        if let CopperOp::Wait(line, clock) = instruction.op {
            due = due.max((line, clock));
            setup.get_or_insert(due);
        }
        items.push(MergedInstruction { due, instruction, source: Some((index, number)) });
    }
    Ok(setup.unwrap_or(due))
}

/// The lines of a user's list count from the top of its viewport.
fn user_items(
    os: &Context,
    view: Ptr<View>,
    view_port: Ptr<ViewPort>,
    setup: (i32, u16),
) -> Result<Vec<MergedInstruction>> {
    let geometry = ViewGeometry::of(os, view, view_port);
    let clips = color_map::extended_map(os, view_port).is_some_and(|map| os.get(map.flags()) & USER_COPPER_CLIP != 0);
    let end = if clips { geometry.lines.end } else { LAST_LINE + 1 };
    let users = super::chain(os, os.get(view_port.u_cop_ins()), UCopList::next)?;
    let lists =
        [view_port.clr_ins(), view_port.spr_ins()].into_iter().chain(users.iter().map(|it| it.first_cop_list()));
    let mut items = Vec::new();
    for list in lists {
        let mut due = setup;
        for mut instruction in copper::read(os, os.get(list))? {
            if let CopperOp::Wait(row, clock) = instruction.op {
                let line = geometry.origin[1] + row.div_euclid(geometry.mode.rows_per_line());
                due = due.max((line, (clock & 0xFF).min(LAST_CLOCK)));
                instruction.op = CopperOp::Wait(due.0, due.1);
            }
            if due.0 >= end {
                break;
            }
            items.push(MergedInstruction { due, instruction, source: None });
        }
        too_long(view, items.len())?;
    }
    Ok(items)
}

fn too_long(view: Ptr<View>, instructions: usize) -> Result<()> {
    match instructions < i16::MAX as usize - 2 {
        true => Ok(()),
        false => Err(Fault::misuse(format!("the view at {view:?} has more Copper instructions than fit"))),
    }
}

/// One field's words, and the number of each item's instruction among them.
fn assemble(items: &[MergedInstruction], field: u16, lace: u16) -> (Vec<[u16; 2]>, Vec<(&MergedInstruction, u32)>) {
    let (mut words, mut numbers) = (Vec::new(), Vec::new());
    // The earliest that the Copper can have got to, in colour clocks.
    let mut time = 0;
    for item in items.iter().filter(|item| item.instruction.not_in & field == 0) {
        match item.instruction.op {
            CopperOp::Move(register, value) => {
                let is_mode = item.source.is_some() && register == offset_of(BPLCON0);
                numbers.push((item, words.len() as u32));
                words.push([register, if is_mode { value | lace } else { value }]);
                time += 4;
            }
            CopperOp::Wait(line, clock) => {
                let (line, has_wrapped) = (line.clamp(0, 0x1FF), time >= 256 * LINE - 4);
                if line > 255 && !has_wrapped {
                    words.push(PAST_LINE_255);
                }
                if line > 255 || !has_wrapped {
                    words.push([(line as u16) << 8 | clock & 0xFE | 1, 0xFFFE]);
                }
                time = (time + 4).max(line * LINE + i32::from(clock & 0xFE)) + 2;
            }
        }
    }
    words.push(COPPER_END);
    (words, numbers)
}

/// Puts words in a view's list, which is replaced only if it is too short.
fn store(os: &mut Context, field: Ptr<Ptr<CprList>>, words: &[[u16; 2]]) -> Result<Option<Ptr<CprList>>> {
    let (old, count) = (os.get(field), words.len() as u32);
    if old.is_null() || i32::from(os.get(old.max_count())) < count as i32 {
        let Some(list) = memory::allocate_own::<CprList>(os, CprList::SIZE)? else { return Ok(None) };
        // The blank list exists from boot, so it goes in low memory, below where loaders read to. Other lists come from
        // the top.
        let end = if words == boot::blank(os) { 0 } else { MEMF_REVERSE };
        let Some(start) = memory::allocate(os, 4 * count, MEMF_CHIP | end)? else {
            return memory::free(os, list, CprList::SIZE).map(|()| None);
        };
        os.set(list.start(), start);
        os.set(list.max_count(), count as i16);
        os.set(field, list);
        release(os, old, start)?;
    }
    let list = os.get(field);
    let bytes: Vec<u8> = words.as_flattened().iter().flat_map(|word| word.to_be_bytes()).collect();
    os.write_block(os.get(list.start()), &bytes);
    os.charge(CLOCKS_PER_INSTRUCTION * count);
    Ok(Some(list))
}

pub fn mrg_cop(os: &mut Context, view: Ptr<View>) -> Result<u32> {
    let mut shown = super::chain(os, os.get(view.view_port()), ViewPort::next)?;
    shown.retain(|&it| {
        os.get(it.modes()) & VP_HIDE == 0
            && !os.get(it.dsp_ins()).is_null()
            && !ViewGeometry::of(os, view, it).is_empty()
    });
    shown.sort_by_cached_key(|&it| ViewGeometry::of(os, view, it).lines.start);
    if shown.iter().any(|&it| ViewGeometry::of(os, view, it).mode.has(LACE)) {
        os.set_bits(view.modes(), LACE);
    }
    let items = merge(os, view, &shown)?;
    let lists: Vec<_> = shown.iter().map(|it| os.get(it.dsp_ins())).collect();
    os.state.graphics.placements.retain(|placement| !lists.contains(&placement.list));

    let lace = os.get(view.modes()) & LACE;
    let fields = [(view.lof_cpr_list(), CPR_NT_LOF), (view.shf_cpr_list(), CPR_NT_SHT)];
    for (field, not_in) in fields.into_iter().take(if lace != 0 { 2 } else { 1 }) {
        let (words, numbers) =
            if shown.is_empty() { (boot::blank(os), Vec::new()) } else { assemble(&items, not_in, lace) };
        let Some(cpr_list) = store(os, field, &words)? else { return Ok(MCOP_NO_MEM) };
        os.state.graphics.placements.retain(|placement| placement.cpr_list != cpr_list);
        let start = os.get(cpr_list.start()).cast::<u16>();
        for (index, (&view_port, &list)) in shown.iter().zip(&lists).enumerate() {
            let mut places = Vec::new();
            for (item, at) in &numbers {
                if let Some((_, number)) = item.source.filter(|&(owner, _)| owner == index) {
                    places.resize(number, Ptr::NULL);
                    places.push(start.index(2 * at));
                }
            }
            let first = places.iter().copied().find_map(Ptr::non_null).unwrap_or_default();
            os.set(if not_in == CPR_NT_LOF { list.cop_l_start() } else { list.cop_s_start() }, first);
            os.state.graphics.placements.push(Placement { view, view_port, list, cpr_list, places });
        }
    }
    Ok(if shown.is_empty() { MCOP_NOP } else { MCOP_OK })
}

/// Every instruction of these viewports, in the order of the beam.
fn merge(os: &Context, view: Ptr<View>, shown: &[Ptr<ViewPort>]) -> Result<Vec<MergedInstruction>> {
    let mut items: Vec<MergedInstruction> = Vec::new();
    for (index, &view_port) in shown.iter().enumerate() {
        let earlier = items.len();
        let setup = display_items(os, view_port, index, &mut items)?;
        // A viewport that is too close to this one is cut short, and must not turn this one's planes off.
        let own = items.split_off(earlier);
        items.retain(|item| item.source.is_none() || item.due <= setup);
        items.extend(own);
        items.extend(user_items(os, view, view_port, setup)?);
        too_long(view, items.len())?;
    }
    items.sort_by_key(|item| item.due);
    Ok(items)
}

/// Frees a list. If it is on show, `successor` is shown from the next frame on.
fn release(os: &mut Context, list: Ptr<CprList>, successor: Ptr) -> Result<()> {
    for list in super::chain(os, list, CprList::next)? {
        let (gfx, start) = (gfx(os), os.get(list.start()));
        for shown in [gfx.lof_list(), gfx.shf_list()] {
            if os.get(shown) == start {
                os.set(shown, successor);
            }
        }
        os.state.graphics.placements.retain(|placement| placement.cpr_list != list);
        memory::free(os, start, 4 * os.get(list.max_count()).max(0) as u32)?;
        memory::free(os, list, CprList::SIZE)?;
    }
    Ok(())
}

pub fn free_cpr_list(os: &mut Context, list: Ptr<CprList>) -> Result<()> {
    release(os, list, os.state.graphics.blank_list)
}
