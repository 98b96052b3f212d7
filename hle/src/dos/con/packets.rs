//! The packets that only a console takes. Each is held until it can be answered, and later packets may overtake it.

use spellbound_amiga::dos::{DosPacket, InfoData};

use super::reading::{self, Want};
use super::{Phase, Port, console, keys, task, waiting};
use crate::dos::actions::{ACTION_DISK_INFO, ACTION_READ};
use crate::dos::errors::{DOSTRUE, DosError};
use crate::dos::handlers::Handler;
use crate::dos::packets::send_pkt;
use crate::prelude::*;

const ACTION_WAIT_CHAR: i32 = 20;
const ACTION_SCREEN_MODE: i32 = 994;
const ACTION_CHANGE_SIGNAL: i32 = 995;

const MAX_HELD: usize = 256;

const ID_CON: u32 = u32::from_be_bytes(*b"CON\0");
const ID_RAWCON: u32 = u32::from_be_bytes(*b"RAW\0");

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct HeldPacket {
    packet: Ptr<DosPacket>,
    /// The colour clock at which `ACTION_WAIT_CHAR` gives up.
    deadline: u64,
}

/// Takes a packet if it is a console's, and says whether it did. The packet is answered now or later.
pub fn accept(os: &mut Context, port: Port, packet: Ptr<DosPacket>) -> Result<bool> {
    let (action, first) = (os.get(packet.action()), os.get(packet.args()));
    let is_ours =
        matches!(action, ACTION_WAIT_CHAR | ACTION_DISK_INFO | ACTION_READ | ACTION_SCREEN_MODE | ACTION_CHANGE_SIGNAL);
    if !is_ours || !matches!(os.state.dos.handlers.get(&port), Some(Handler::Console)) {
        return Ok(false);
    } else if console(os, port).packets.len() >= MAX_HELD {
        return Err(Fault::misuse(format!("{MAX_HELD} packets are waiting at one console")));
    }
    let (now, sender) = (os.now(), os.get(os.get(packet.port()).sig_task()));
    // Only the console's task can come back to a packet when its time is up.
    let is_timed = action == ACTION_WAIT_CHAR && crate::dos::errors::split(task::start(os))?.is_ok();
    let deadline = if is_timed { reading::deadline(os, first) } else { now };
    let console = console(os, port);
    if matches!(action, ACTION_READ | ACTION_WAIT_CHAR) {
        console.reader = sender;
    }
    console.packets.retain(|held| held.packet != packet);
    console.packets.push(HeldPacket { packet, deadline });
    serve(os, port)?;
    waiting::announce(os).map(|()| true)
}

/// Answers the held packets that can be answered, and gives the earliest timeout among the rest.
pub(super) fn serve(os: &mut Context, port: Port) -> Result<Option<u64>> {
    for HeldPacket { packet, deadline } in console(os, port).packets.clone() {
        if let Some((res1, res2)) = attempt(os, port, packet, deadline)? {
            console(os, port).packets.retain(|held| held.packet != packet);
            os.set(packet.res1(), res1);
            os.set(packet.res2(), res2);
            send_pkt(os, packet, os.get(packet.port()), port)?;
        }
    }
    let now = os.now();
    Ok(console(os, port).packets.iter().map(|held| if held.deadline > now { held.deadline } else { u64::MAX }).min())
}

fn attempt(os: &mut Context, port: Port, packet: Ptr<DosPacket>, deadline: u64) -> Result<Option<(u32, i32)>> {
    let (action, [a, b, c]) = (os.get(packet.action()), [0, 1, 2].map(|index| os.get(packet.args().index(index))));
    match action {
        ACTION_SCREEN_MODE => keys::set_mode(os, port, a != 0)?,
        ACTION_CHANGE_SIGNAL => {
            let (old, new) = (console(os, port).owner, Port::at(b).non_null().map(|port| os.get(port.sig_task())));
            console(os, port).owner = new.unwrap_or(old);
            return Ok(Some((DOSTRUE.raw(), old.cast::<spellbound_amiga::dos::Process>().port().raw() as i32)));
        }
        _ => {
            let (is_pending, is_late) = (reading::is_pending(os, port, &[], Want::Any)?, os.now() >= deadline);
            let console = console(os, port);
            let lines = console.typed.iter().filter(|&&byte| byte == Some(b'\n')).count() as i32;
            return Ok(match action {
                _ if is_pending && console.phase != Phase::Open => None,
                ACTION_DISK_INFO => Some(describe(os, port, Bptr::from_raw(a).ptr())),
                ACTION_READ if is_pending => None,
                ACTION_READ => {
                    let length = reading::line_length(os, port, c);
                    let bytes = reading::take(os, port, length);
                    os.write_block(Ptr::at(b), &bytes);
                    Some((bytes.len() as u32, 0))
                }
                _ if console.typed.is_empty() => is_late.then_some((0, 0)),
                _ => Some((DOSTRUE.raw(), lines)),
            });
        }
    }
    Ok(Some((DOSTRUE.raw(), 0)))
}

/// Answers `ACTION_DISK_INFO`. The program may then use the window at any time, so it stops being an `AUTO` one.
fn describe(os: &mut Context, port: Port, data: Ptr<InfoData>) -> (u32, i32) {
    let console = console(os, port);
    if console.phase != Phase::Open {
        return (0, DosError::ActionNotKnown as i32);
    }
    console.spec.is_auto = false;
    let (kind, window, request) =
        (if console.is_raw { ID_RAWCON } else { ID_CON }, console.window, console.block.request());
    os.clear(data, InfoData::SIZE);
    os.set(data.disk_type(), kind);
    os.set(data.volume_node().cast(), window);
    os.set(data.in_use().cast(), request);
    (DOSTRUE.raw(), 0)
}
