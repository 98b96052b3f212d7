//! System requesters. A CD32 may have nothing to click with, so each question is told to the user and gets its negative
//! answer at once. A patch of the functions that build them may answer otherwise, or open a window of its own.

use super::alerts::{MAX_LINES, tell};
use super::types::*;
use super::{INTUITION, check_window, windows};
use crate::devices::input_events::IEQUALIFIER_LCOMMAND;
use crate::exec::raw_do_fmt::format;
use crate::exec::{lists, ports};
use crate::graphics::chain;
use crate::prelude::*;

declare! {
    functions {
        -348 AutoRequest(
            body: Ptr<IntuiText> = A1, negative: Ptr<IntuiText> = A3, yes: Bits = D0, no: Bits = D1, width: i16 = D2,
            height: i16 = D3
        ) -> i32 = |os, _, _, yes, no, width, height| auto_request(os, yes, no, [width, height]);
        -360 BuildSysRequest(body: Ptr<IntuiText> = A1, negative: Ptr<IntuiText> = A3) -> Ptr<Window>
            = build_sys_request;
        -372 FreeSysRequest(window: Ptr<Window> = A0) -> () = free_sys_request;
        -588 EasyRequestArgs(easy: Ptr<EasyStruct> = A1, classes: Ptr<u32> = A2, arguments: Ptr = A3) -> i32
            = |os, _, classes, _| easy_request(os, classes);
        -594 BuildEasyRequestArgs(easy: Ptr<EasyStruct> = A1, arguments: Ptr = A3) -> Ptr<Window> = build_easy_request;
        -600 SysReqHandler(window: Ptr<Window> = A0, class: Ptr<u32> = A1, wait: u16 = D0) -> i32 = sys_req_handler;
    }
    steps {
        SysRequestBuilt(class: Ptr<u32>, yes: Bits) -> i32
            = |os: &mut Context, class, yes| handle(os, os.returned.d0(), class, yes);
        SysRequestHandled(window: Ptr<Window>, class: Ptr<u32>, yes: Bits) -> i32 = handled;
        SysRequestFreed(answer: i32) -> i32 = |os: &mut Context, answer| {
            os.release(CLASS_SIZE);
            answer
        };
        SysRequestHasInput(window: Ptr<Window>, class: Ptr<u32>) -> i32
            = |os, window, class| sys_req_handler(os, window, class, 0);
    }
}

/// The room on the stack in which `AutoRequest` learns the class that ended it.
const CLASS_SIZE: u32 = 4;
/// `SysReqHandler`'s results other than a gadget's number.
const OTHER_CLASS: i32 = -1;
const UNANSWERED: i32 = -2;
/// Raw key codes. With the left Amiga key, they choose the leftmost and the rightmost gadget.
const KEY_V: u16 = 0x34;
const KEY_B: u16 = 0x35;

fn vector(os: &Context, lvo: i16) -> Call {
    Call::vector(os.base(&INTUITION), lvo)
}

fn auto_request(os: &mut Context, yes: Bits, no: Bits, [width, height]: [i16; 2]) -> Flow<i32> {
    let build = vector(os, BuildSysRequest).with(Reg::D0, yes.0 | no.0).with(Reg::D1, width).with(Reg::D2, height);
    Flow::call(build, SysRequestBuilt(os.reserve(CLASS_SIZE), yes))
}

fn easy_request(os: &mut Context, classes: Ptr<u32>) -> Flow<i32> {
    let build = vector(os, BuildEasyRequestArgs).with(Reg::D0, classes.non_null().map_or(0, |it| os.get(it)));
    os.reserve::<u32>(CLASS_SIZE);
    Flow::call(build, SysRequestBuilt(classes, Bits(0)))
}

fn handle(os: &mut Context, window: Ptr<Window>, class: Ptr<u32>, yes: Bits) -> Flow<i32> {
    let handler = vector(os, SysReqHandler).with(Reg::A0, window).with(Reg::A1, class).with(Reg::D0, true);
    Flow::call(handler, SysRequestHandled(window, class, yes))
}

fn handled(os: &mut Context, window: Ptr<Window>, class: Ptr<u32>, yes: Bits) -> Flow<i32> {
    let is_auto_request = class == os.sp();
    let answer = match os.returned.d0() {
        UNANSWERED => return handle(os, window, class, yes),
        OTHER_CLASS if is_auto_request => i32::from(os.get(class) & yes.0 != 0),
        answer => answer,
    };
    Flow::call(vector(os, FreeSysRequest).with(Reg::A0, window), SysRequestFreed(answer))
}

fn lines(os: &Context, first: Ptr<IntuiText>) -> Result<Vec<String>> {
    Ok(chain(os, first, IntuiText::next)?.iter().take(MAX_LINES).map(|it| os.text(os.get(it.text()))).collect())
}

pub fn build_sys_request(os: &mut Context, body: Ptr<IntuiText>, negative: Ptr<IntuiText>) -> Result<Ptr<Window>> {
    let (body, negative) = (lines(os, body)?, lines(os, negative)?);
    tell(os, "a requester", &body, &negative.join(" "));
    Ok(Ptr::NULL)
}

/// The rightmost gadget is number 0.
fn build_easy_request(os: &mut Context, easy: Ptr<EasyStruct>, arguments: Ptr) -> Result<Ptr<Window>> {
    if crate::dos::error_report::supply_awaited_disk(os)? {
        return Ok(Ptr::at(1));
    }
    let (body, rest) = format(os, os.get(easy.text_format()), arguments);
    let gadgets = latin1::decode(&format(os, os.get(easy.gadget_format()), rest).0);
    let title = os.get(easy.title()).0.non_null().map(|title| format!("{}:", os.text(Text(title))));
    let lines = [title.unwrap_or_default(), latin1::decode(&body)];
    tell(os, "a requester", &lines, gadgets.rsplit('|').next().unwrap_or_default());
    Ok(Ptr::NULL)
}

/// `BuildSysRequest` may give 0 or 1 in place of a window. That value is then the answer.
fn sys_req_handler(os: &mut Context, window: Ptr<Window>, class: Ptr<u32>, wait: u16) -> Result<Flow<i32>> {
    let Some(port) = check_window(os, window).ok().and_then(|()| os.get(window.user_port()).non_null()) else {
        return Ok(Flow::Done(i32::from(window.address() == 1)));
    };
    let messages = lists::nodes::<IntuiMessage>(os, port.messages())?;
    if messages.is_empty() && wait != 0 {
        let wait = Call::vector(os.sys(), ports::WaitPort).with(Reg::A0, port);
        return Ok(Flow::call(wait, SysRequestHasInput(window, class)));
    }
    for message in messages {
        lists::remove(os, message.message().node());
        let answer = answer_in(os, message);
        if answer == OTHER_CLASS && !class.is_null() {
            os.set(class, os.get(message.class()));
        }
        ports::reply(os, message.message())?;
        if answer != UNANSWERED {
            return Ok(Flow::Done(answer));
        }
    }
    Ok(Flow::Done(UNANSWERED))
}

fn answer_in(os: &Context, message: Ptr<IntuiMessage>) -> i32 {
    let is_command = os.get(message.qualifier()) & IEQUALIFIER_LCOMMAND != 0;
    match (os.get(message.class()), os.get(message.code())) {
        (IDCMP_GADGETUP, _) => os.get(os.get(message.i_address()).cast::<Gadget>().gadget_id()).into(),
        (IDCMP_RAWKEY, KEY_V) if is_command => 1,
        (IDCMP_RAWKEY, KEY_B) if is_command => 0,
        (IDCMP_RAWKEY, _) => UNANSWERED,
        _ => OTHER_CLASS,
    }
}

fn free_sys_request(os: &mut Context, window: Ptr<Window>) -> Flow<()> {
    if check_window(os, window).is_err() {
        return Flow::Done(());
    }
    Flow::Jump(os.base(&INTUITION).after(windows::CloseWindow as u32))
}
