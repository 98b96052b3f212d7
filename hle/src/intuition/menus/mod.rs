//! Menu strips, and choosing their items.

pub mod paint;
mod panel;
pub mod session;
pub mod types;

use self::types::*;
use super::call_queue::CallQueue;
use super::idcmp::{self, Notification};
use super::idcmp_verify::{CANCELLED, MENUHOT, VERIFIED};
use super::types::*;
use super::{INTUITION, check_window, idcmp_verify, input, switch};
use crate::graphics::chain;
use crate::layers::layer_info::{LockLayerInfo, UnlockLayerInfo};
use crate::prelude::*;

declare! {
    functions {
        -54 ClearMenuStrip(window: Ptr<Window> = A0) -> () = |os, window| set_menu_strip(os, window, Ptr::NULL, ());
        -144 ItemAddress(strip: Ptr<Menu> = A0, number: u16 = D0) -> Ptr<MenuItem>
            = |os, strip, number| item(os, strip, number).map(Option::unwrap_or_default);
        -180 OffMenu(window: Ptr<Window> = A0, number: u16 = D0) -> () = |os, it, number| enable(os, it, number, false);
        -192 OnMenu(window: Ptr<Window> = A0, number: u16 = D0) -> () = |os, it, number| enable(os, it, number, true);
        -264 SetMenuStrip(window: Ptr<Window> = A0, strip: Ptr<Menu> = A1) -> bool
            = |os, window, strip| set_menu_strip(os, window, strip, true);
        -702 ResetMenuStrip(window: Ptr<Window> = A0, strip: Ptr<Menu> = A1) -> bool
            = |os, window, strip| set_menu_strip(os, window, strip, true);
        -804 LendMenus(from: Ptr<Window> = A0, to: Ptr<Window> = A1) -> () = lend_menus;
    }
    routines of INTUITION {
        105 PickCommand(window: Ptr<Window> = A0, verdict: u32 = D0, number: u16 = D1, qualifier: u16 = D2) -> ()
            = pick_command;
    }
}

/// While the old strip shows, the layers are locked. The caller waits for that to end, since it may free it.
fn set_menu_strip<R: Value>(os: &mut Context, window: Ptr<Window>, strip: Ptr<Menu>, result: R) -> Result<Flow<R>> {
    // Published programs clear the menus of a window that they have yet to open.
    if window.is_null() && strip.is_null() {
        return Ok(Flow::Done(result));
    }
    check_window(os, window)?;
    os.set(window.menu_strip(), strip);
    let (screen, mut calls) = (os.get(window.screen()), CallQueue::default());
    if session::shows_on(os, screen) && !input::is_own_task(os) {
        calls.layers(os, LockLayerInfo).with(Reg::A0, screen.layer_info());
        calls.layers(os, UnlockLayerInfo).with(Reg::A0, screen.layer_info());
    }
    calls.run(os, result)
}

fn lend_menus(os: &mut Context, from: Ptr<Window>, to: Ptr<Window>) -> Result<()> {
    check_window(os, from)?;
    os.state.intuition.extras.entry(from).or_default().menus_from = to;
    Ok(())
}

/// The window whose menus the menu button brings up in this one.
fn owner(os: &Context, window: Ptr<Window>) -> Ptr<Window> {
    let lender = super::windows::extras(os, window).menus_from;
    if check_window(os, lender).is_ok() { lender } else { window }
}

/// As many as a menu number can count.
fn menus(os: &Context, strip: Ptr<Menu>) -> Result<Vec<Ptr<Menu>>> {
    Ok(chain(os, strip, Menu::next)?.into_iter().take(NOMENU.into()).collect())
}

fn items(os: &Context, first: Ptr<MenuItem>) -> Result<Vec<Ptr<MenuItem>>> {
    Ok(chain(os, first, MenuItem::next)?.into_iter().take(NOITEM.into()).collect())
}

fn menu(os: &Context, strip: Ptr<Menu>, number: u16) -> Result<Option<Ptr<Menu>>> {
    Ok(menus(os, strip)?.get(usize::from(number & NOMENU)).copied())
}

/// The item or sub-item of a menu number, as the list that it is on and its place there.
fn locate(os: &Context, strip: Ptr<Menu>, number: u16) -> Result<Option<(Vec<Ptr<MenuItem>>, usize)>> {
    let Some(menu) = menu(os, strip, number)? else { return Ok(None) };
    let (list, index) = (items(os, os.get(menu.first_item()))?, usize::from(number >> 5 & NOITEM));
    let Some(item) = list.get(index) else { return Ok(None) };
    let (subs, sub) = (items(os, os.get(item.sub_item()))?, usize::from(number >> 11));
    Ok(Some(if sub < subs.len().min(NOSUB.into()) { (subs, sub) } else { (list, index) }))
}

fn item(os: &Context, strip: Ptr<Menu>, number: u16) -> Result<Option<Ptr<MenuItem>>> {
    Ok(locate(os, strip, number)?.map(|(list, index)| list[index]))
}

fn enable(os: &mut Context, window: Ptr<Window>, number: u16, on: bool) -> Result<()> {
    let strip = os.get(window.menu_strip());
    match (menu(os, strip, number)?, item(os, strip, number)?) {
        (_, Some(item)) => switch(os, item.flags(), ITEMENABLED, on),
        (Some(menu), None) => switch(os, menu.flags(), MENUENABLED, on),
        (None, None) => {}
    }
    Ok(())
}

/// Sets or toggles an item's checkmark, and clears those that it excludes.
fn check(os: &mut Context, strip: Ptr<Menu>, number: u16) -> Result<()> {
    let Some((list, index)) = locate(os, strip, number)? else { return Ok(()) };
    let (item, flags) = (list[index], os.get(list[index].flags()));
    if flags & CHECKIT != 0 {
        switch(os, item.flags(), CHECKED, flags & (MENUTOGGLE | CHECKED) != MENUTOGGLE | CHECKED);
    }
    for (bit, other) in (0..u32::BITS).zip(list).filter(|&(_, other)| other != item) {
        if os.get(item.mutual_exclude()) >> bit & 1 != 0 && os.get(other.flags()) & CHECKIT != 0 {
            os.clear_bits(other.flags(), CHECKED);
        }
    }
    Ok(())
}

/// Chains the chosen items through `NextSelect`, and tells the window of the first.
fn report(
    os: &mut Context,
    window: Ptr<Window>,
    strip: Ptr<Menu>,
    picks: &[u16],
    qualifier: Option<u16>,
) -> Result<()> {
    let mut code = MENUNULL;
    for &number in picks.iter().rev() {
        if let Some(item) = item(os, strip, number)? {
            os.set(item.next_select(), std::mem::replace(&mut code, number));
        }
    }
    idcmp::send(os, window, Notification { code, qualifier, ..Notification::of(IDCMP_MENUPICK) }).map(drop)
}

/// The number of the first enabled item with this command key, in either case.
fn find_command(os: &Context, strip: Ptr<Menu>, key: u8) -> Result<Option<u16>> {
    let is_enabled = |(_, item): &(u16, Ptr<MenuItem>)| os.get(item.flags()) & ITEMENABLED != 0;
    let has_key = |(_, item): &(u16, Ptr<MenuItem>)| {
        os.get(item.flags()) & COMMSEQ != 0 && latin1::same_name(&[os.get(item.command())], &[key])
    };
    for (m, menu) in (0..).zip(menus(os, strip)?).filter(|(_, menu)| os.get(menu.flags()) & MENUENABLED != 0) {
        for (i, item) in (0..).zip(items(os, os.get(menu.first_item()))?).filter(is_enabled) {
            let subs = (0..NOSUB).zip(items(os, os.get(item.sub_item()))?).filter(is_enabled);
            if let Some((s, _)) = subs.chain([(NOSUB, item)]).find(has_key) {
                return Ok(Some(s << 11 | i << 5 | m));
            }
        }
    }
    Ok(None)
}

pub fn command_key(
    os: &mut Context,
    window: Ptr<Window>,
    key: u8,
    qualifier: u16,
    calls: &mut CallQueue,
) -> Result<bool> {
    let window = owner(os, window);
    let Some(number) = find_command(os, os.get(window.menu_strip()), key)? else { return Ok(false) };
    idcmp_verify::queue(os, IDCMP_MENUVERIFY, &[(window, MENUHOT)], calls)?;
    calls.add(PickCommand.address()).with(Reg::A0, window).with(Reg::D1, number).with(Reg::D2, qualifier);
    Ok(true)
}

fn pick_command(os: &mut Context, window: Ptr<Window>, verdict: u32, number: u16, qualifier: u16) -> Result<()> {
    if check_window(os, window).is_err() || verdict == CANCELLED {
        return Ok(());
    }
    let (strip, picks) = (os.get(window.menu_strip()), if verdict == VERIFIED { vec![number] } else { Vec::new() });
    picks.iter().try_for_each(|&number| check(os, strip, number))?;
    report(os, window, strip, &picks, Some(qualifier))
}
