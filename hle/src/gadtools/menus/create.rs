//! `CreateMenusA` and `FreeMenus`. A whole menu strip is one block, with its size before it.

use super::*;
use crate::exec::memory;
use crate::gadtools::tags::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -48 CreateMenusA(new_menus: Ptr<NewMenu> = A0, tags: Ptr = A1) -> Ptr = create_menus;
        -54 FreeMenus(menu: Ptr = A0) -> () = free_menus;
    }
}

const NM_END: u8 = 0;
const NM_TITLE: u8 = 1;
const NM_ITEM: u8 = 2;
const NM_SUB: u8 = 3;
const NM_IGNORE: u8 = 64;
const MENU_IMAGE: u8 = 128;
const NM_BARLABEL: u32 = !0;

const GTMENU_TRIMMED: u32 = 1;
const GTMENU_INVALID: u32 = 2;
const GTMENU_NOMEM: u32 = 3;

/// More than the fullest menu strip has.
const MAX_ENTRIES: u32 = 1 << 16;
/// Marks an item that has sub-items: a closing guillemet.
const ARROW: u8 = 0xBB;

layout! {
    NewMenu[20] {
        0 kind: u8,
        2 label: Text,
        6 comm_key: Text,
        10 flags: u16,
        12 mutual_exclude: u32,
        16 user_data: u32,
    }

    Header[8] {
        0 size: u32,
        4 first: Ptr,
    }
}

/// The entries to be made, each with its level.
struct MenuPlan {
    entries: Vec<(u8, Ptr<NewMenu>)>,
    is_trimmed: bool,
}

/// Validates a `NewMenu` array. It gives `None` if the array does not describe a menu.
fn plan(os: &Context, first: Ptr<NewMenu>, must_be_full: bool) -> Option<MenuPlan> {
    let mut plan = MenuPlan { entries: Vec::new(), is_trimmed: false };
    let (mut counts, mut outermost, mut last) = ([0; 3], None, NM_TITLE);
    for new in (0..MAX_ENTRIES).map(|index| first.index(index)) {
        let level = match os.get(new.kind()) {
            NM_END => return outermost.map(|_| plan),
            kind if kind & NM_IGNORE != 0 => continue,
            kind => kind & !MENU_IMAGE,
        };
        let top = *outermost.get_or_insert(level);
        if !(top..=last + 1).contains(&level)
            || !(NM_TITLE..=NM_SUB).contains(&level)
            || must_be_full && top != NM_TITLE
        {
            return None;
        }
        last = level;
        counts[usize::from(level - NM_TITLE)] += 1;
        counts[usize::from(level)..].fill(0);
        if counts.iter().zip([MAX_MENUS, MAX_ITEMS, MAX_SUB_ITEMS]).all(|(&count, limit)| count <= limit) {
            plan.entries.push((level, new));
        } else {
            plan.is_trimmed = true;
        }
    }
    None
}

fn create_menus(os: &mut Context, new_menus: Ptr<NewMenu>, tags: Ptr) -> Result<Ptr> {
    let tags = Tags::read(os, tags)?;
    let (menu, error) = match plan(os, new_menus, tags.get(GTMN_FULL_MENU).unwrap_or(false)) {
        None => (Ptr::NULL, GTMENU_INVALID),
        Some(plan) => match build(os, &plan, tags.get(GTMN_FRONT_PEN).unwrap_or(0))? {
            None => (Ptr::NULL, GTMENU_NOMEM),
            Some(menu) => (menu, if plan.is_trimmed { GTMENU_TRIMMED } else { 0 }),
        },
    };
    if let Some(place) = tags.get(GTMN_SECONDARY_ERROR).and_then(Ptr::<u32>::non_null) {
        os.set(place, error);
    }
    Ok(menu)
}

fn build(os: &mut Context, plan: &MenuPlan, pen: u8) -> Result<Option<Ptr>> {
    let size_of = |level| if level == NM_TITLE { Title::SIZE } else { Item::SIZE };
    let size = Header::SIZE + plan.entries.iter().map(|&(level, _)| size_of(level)).sum::<u32>();
    let Some(header) = memory::allocate_own::<Header>(os, size)? else { return Ok(None) };
    os.set(header.size(), size);
    os.charge_transfer(4 * size);
    // Where the next entry of each level is to be linked in.
    let mut links = [header.first(); 3];
    let (mut place, mut parent) = (header.after::<u8>(Header::SIZE), Ptr::<Item>::NULL);
    for &(level, new) in &plan.entries {
        let index = usize::from(level - NM_TITLE);
        os.set(std::mem::replace(&mut links[index], place.cast()), place);
        let (title, item) = (place.cast::<Title>(), place.cast::<Item>());
        match level {
            NM_TITLE => {
                make_title(os, title, new);
                links[index + 1] = title.public().first_item().cast();
            }
            NM_ITEM => {
                make_item(os, item, new, pen);
                (links[index + 1], parent) = (item.public().sub_item().cast(), item);
            }
            _ => {
                make_item(os, item, new, pen);
                if os.get(parent.public().flags()) & ITEMTEXT != 0 {
                    os.set(parent.arrow(), ARROW);
                    add_hint(os, parent, Text(parent.arrow()), pen);
                }
            }
        }
        place = place.index(size_of(level));
    }
    Ok(Some(header.after(Header::SIZE)))
}

fn make_title(os: &mut Context, title: Ptr<Title>, new: Ptr<NewMenu>) {
    os.set(title.public().flags(), os.get(new.flags()) ^ MENUENABLED);
    os.set(title.public().name(), os.get(new.label()));
    os.set(title.user_data(), os.get(new.user_data()));
}

fn make_item(os: &mut Context, item: Ptr<Item>, new: Ptr<NewMenu>, pen: u8) {
    let (label, key, given) = (os.get(new.label()), os.get(new.comm_key()), os.get(new.flags()));
    os.set(item.public().mutual_exclude(), os.get(new.mutual_exclude()));
    os.set(item.user_data(), os.get(new.user_data()));
    os.set(item.public().item_fill(), item.label().cast());
    if label.raw() == NM_BARLABEL {
        os.set(item.public().flags(), HIGHFLAGS);
        os.set(item.bar().plane_on_off(), pen);
        return;
    }
    let mut flags = (given ^ ITEMENABLED) & !(ITEMTEXT | COMMSEQ | HIGHFLAGS) | HIGHCOMP;
    if os.get(new.kind()) & MENU_IMAGE != 0 {
        os.set(item.public().item_fill(), label.0);
    } else {
        flags |= ITEMTEXT;
        os.set(item.label().front_pen(), pen);
        os.set(item.label().text(), label);
    }
    if !key.0.is_null() {
        // In a `NewMenu`, COMMSEQ is NM_COMMANDSTRING: the key is a text to show, and Intuition does not act on it.
        if given & COMMSEQ != 0 && flags & ITEMTEXT != 0 {
            add_hint(os, item, key, pen);
        } else if os.get(key.0) != 0 {
            flags |= COMMSEQ;
            os.set(item.public().command(), os.get(key.0));
        }
    }
    os.set(item.public().flags(), flags);
}

/// A second text, at the item's right edge.
fn add_hint(os: &mut Context, item: Ptr<Item>, text: Text, pen: u8) {
    os.set(item.label().next(), item.hint());
    os.set(item.hint().front_pen(), pen);
    os.set(item.hint().text(), text);
}

fn free_menus(os: &mut Context, menu: Ptr) -> Result<()> {
    let header = menu.before::<Header>(Header::SIZE);
    if menu.is_null() || os.get(header.first()) != menu {
        return Ok(());
    }
    os.set(header.first(), Ptr::NULL);
    memory::free(os, header, os.get(header.size()))
}
