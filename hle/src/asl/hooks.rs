//! A program's callbacks: the hooks of version 38, and the one C function that came before them.

use super::types::*;
use super::{ASL, Requester, RequesterKind};
use crate::intuition::call_queue::CallQueue;
use crate::prelude::*;

declare! {
    routines of ASL {
        0 CallHookFunc(function: Ptr = A0, mask: u32 = D0, subject: u32 = A1, requester: u32 = A2) -> ()
            = call_hook_func;
        4 HookFuncReturned() -> () = |os: &mut Context| os.release(12);
    }
}

pub const ASLSM_FILTER_FUNC: u32 = ASL_TB + 122;

#[derive(Clone, Copy)]
pub enum Callback {
    Hook(Ptr),
    /// With the flag that tells it why it is called.
    Function(Ptr, u32),
}

fn callback(requester: &Requester, hook_tag: u32, flag: u32) -> Option<Callback> {
    let is_asked_for = requester.get::<u32>(ASL_FUNC_FLAGS).unwrap_or(0) & flag != 0;
    let function =
        requester.pointer(ASL_HOOK_FUNC).filter(|_| is_asked_for && requester.kind != RequesterKind::ScreenMode);
    requester.pointer(hook_tag).map(Callback::Hook).or(function.map(|function| Callback::Function(function, flag)))
}

pub(super) fn filter(requester: &Requester) -> Option<Callback> {
    let tag = if requester.kind == RequesterKind::ScreenMode { ASLSM_FILTER_FUNC } else { ASL_FILTER_FUNC };
    callback(requester, tag, FRF_FILTERFUNC)
}

/// For messages to the program's own windows.
pub(super) fn messenger(requester: &Requester) -> Option<Callback> {
    callback(requester, ASL_INTUI_MSG_FUNC, FRF_INTUIFUNC)
}

impl Callback {
    pub(super) fn queue(self, os: &Context, calls: &mut CallQueue, requester: &Requester, subject: u32) {
        match self {
            Self::Hook(hook) => calls.hook(os, hook, requester.pointer(OWNER).unwrap_or(requester.address), subject),
            Self::Function(function, flag) => {
                let call = calls.add(CallHookFunc.address()).with(Reg::A0, function).with(Reg::D0, flag);
                call.with(Reg::A1, subject).with(Reg::A2, requester.address)
            }
        };
    }
}

/// The function takes its arguments on the stack, and its result stays in D0.
fn call_hook_func(os: &mut Context, function: Ptr, mask: u32, subject: u32, requester: u32) -> Flow<()> {
    [requester, subject, mask, HookFuncReturned.address().raw()].into_iter().for_each(|long| os.push(long));
    Flow::Jump(function)
}
