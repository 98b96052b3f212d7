//! `SystemControlA`, and the raw keys that it can make of a controller's buttons.

use std::collections::BTreeMap;

use spellbound_amiga::dos::Process;
use spellbound_amiga::exec::{NT_PROCESS, Task};

use super::{LOWLEVEL, joyport};
use crate::devices::input;
use crate::devices::input_events::{IECLASS_RAWKEY, IECODE_UP_PREFIX, Report};
use crate::exec::interrupts::INTB_VERTB;
use crate::exec::{interrupts, scheduler};
use crate::prelude::*;
use crate::utility::tags::{TAG_USER, Tags};

declare! {
    functions {
        -72 SystemControlA(tags: Ptr = A1) -> Bits = system_control;
        -120 KillReq() -> () = |os| kill_requesters(os, true);
        -126 RestoreReq() -> () = |os| kill_requesters(os, false);
    }
    routines of LOWLEVEL {
        0 CreateKeys() -> bool = create_keys;
    }
}

const SCON_TAKE_OVER_SYS: u32 = TAG_USER + 0xC0_0000;
const SCON_KILL_REQ: u32 = SCON_TAKE_OVER_SYS + 1;
const SCON_CD_REBOOT: u32 = SCON_TAKE_OVER_SYS + 2;
const SCON_STOP_INPUT: u32 = SCON_TAKE_OVER_SYS + 3;
const SCON_ADD_CREATE_KEYS: u32 = SCON_TAKE_OVER_SYS + 4;
const SCON_REM_CREATE_KEYS: u32 = SCON_TAKE_OVER_SYS + 5;
const CD_REBOOT_DEFAULT: u32 = 2;

/// Each bit of a `ReadJoyPort` result, and its raw key on port 0.
const KEYS: [(u32, u16); 11] = [
    (23, 0x72),
    (22, 0x78),
    (21, 0x77),
    (20, 0x76),
    (19, 0x75),
    (18, 0x74),
    (17, 0x73),
    (3, 0x79),
    (2, 0x7A),
    (1, 0x7C),
    (0, 0x7B),
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Who has taken the system over, and how many times.
    owner: Option<(Ptr<Task>, u32)>,
    input_stopper: Option<Ptr<Task>>,
    /// For each process without requesters: how many times it has asked, and the `pr_WindowPtr` that it had.
    quiet: BTreeMap<Ptr<Task>, (u32, i32)>,
    has_server: bool,
    /// For each port: how many times keys have been asked for, and the switches that were closed a frame ago.
    keys: [(u32, u32); 2],
}

fn state<'a>(os: &'a mut Context) -> &'a mut State {
    &mut os.state.devices.lowlevel.control
}

fn is_allowed(os: &Context, tag: u32, data: u32) -> bool {
    let state = &os.state.devices.lowlevel.control;
    match tag {
        SCON_TAKE_OVER_SYS => state.owner.is_none_or(|(owner, _)| owner == os.this_task()),
        SCON_STOP_INPUT => state.input_stopper.is_none_or(|owner| owner == os.this_task()),
        SCON_CD_REBOOT => data <= CD_REBOOT_DEFAULT,
        SCON_ADD_CREATE_KEYS | SCON_REM_CREATE_KEYS => data < 2,
        _ => true,
    }
}

/// Gives the tag that fails, in which case none has any effect.
fn system_control(os: &mut Context, tags: Ptr) -> Result<Bits> {
    let Tags(tags) = Tags::read(os, tags)?;
    if let Some(&(tag, _)) = tags.iter().find(|&&(tag, data)| !is_allowed(os, tag, data)) {
        return Ok(Bits(tag));
    }
    for (tag, data) in tags {
        match tag {
            SCON_TAKE_OVER_SYS => take_over(os, data != 0),
            SCON_KILL_REQ => kill_requesters(os, data != 0),
            SCON_CD_REBOOT => os.state.devices.cd.config.eject_reset = data != 0,
            SCON_STOP_INPUT => {
                state(os).input_stopper = (data != 0).then_some(os.this_task());
                os.state.devices.input.stopped = data != 0;
            }
            SCON_ADD_CREATE_KEYS | SCON_REM_CREATE_KEYS => {
                let (users, _) = &mut state(os).keys[data as usize];
                *users = users.saturating_add_signed(if tag == SCON_ADD_CREATE_KEYS { 1 } else { -1 });
                if !std::mem::replace(&mut state(os).has_server, true) {
                    interrupts::add_own_server(os, INTB_VERTB, 0, CreateKeys.address(), Ptr::NULL)?;
                }
            }
            _ => {}
        }
    }
    Ok(Bits(0))
}

fn take_over(os: &mut Context, is_taking: bool) {
    let (task, before) = (os.this_task(), state(os).owner.map_or(0, |(_, count)| count));
    let count = before.saturating_add_signed(if is_taking { 1 } else { -1 });
    state(os).owner = (count > 0).then_some((task, count));
    match (before, count) {
        (0, 1) => scheduler::forbid(os),
        (1, 0) => scheduler::permit(os),
        _ => {}
    }
}

fn kill_requesters(os: &mut Context, is_killing: bool) {
    let task = os.this_task();
    if os.get(task.node().kind()) != NT_PROCESS {
        return;
    }
    let field = task.cast::<Process>().window_ptr();
    let window = os.get(field);
    let (count, window) = state(os).quiet.remove(&task).unwrap_or((0, window));
    let count = count.saturating_add_signed(if is_killing { 1 } else { -1 });
    state(os).quiet.extend((count > 0).then_some((task, (count, window))));
    os.set(field, if count > 0 { -1 } else { window });
}

fn create_keys(os: &mut Context) -> Result<bool> {
    for port in 0..2 {
        let (users, before) = state(os).keys[usize::from(port)];
        if users == 0 {
            continue;
        }
        let now = joyport::switches(joyport::read(os, port.into()));
        state(os).keys[usize::from(port)].1 = now;
        for (bit, key) in KEYS.into_iter().filter(|(bit, _)| (before ^ now) >> bit & 1 != 0) {
            let code = port << 8 | key | if now >> bit & 1 == 0 { IECODE_UP_PREFIX } else { 0 };
            input::post(os, Report { class: IECLASS_RAWKEY, code, ..Report::default() })?;
        }
    }
    Ok(false)
}
