//! The tags that every requester takes.

use spellbound_amiga::dos::Process;

use super::REQTOOLS;
use super::types::*;
use crate::asl::types::*;
use crate::call::stubs;
use crate::dos::process;
use crate::intuition::types::Window;
use crate::prelude::*;
use crate::utility::tags::Tags;

pub type AslTags = Vec<(u32, u32)>;

/// A requester that returns at once needs `rtReqHandlerA`. So asking for one stops the run, or gives its stub's answer.
pub fn refuse_handler(os: &mut Context, tags: &Tags) -> Result<Option<u32>> {
    let is_asked_for = tags.get(RT_REQ_HANDLER) == Some(true);
    is_asked_for.then(|| stubs::answer(os, &REQTOOLS, (-108, "rtReqHandlerA"))).transpose()
}

/// The window that is named, or else the process's.
pub fn window(os: &Context, tags: &Tags) -> Ptr<Window> {
    let own = || Ptr::at(process::field(os, Process::window_ptr).max(0) as u32);
    tags.get(RT_WINDOW).and_then(Ptr::non_null).unwrap_or_else(own)
}

/// Takes the marks of keyboard shortcuts out of buttons' labels.
pub fn without_underscores(tags: &Tags, labels: &str) -> String {
    labels.chars().filter(|&it| Some(it) != tags.get::<u8>(RT_UNDERSCORE).map(char::from)).collect()
}

/// Those of the tags that are given, under asl.library's names.
pub fn renamed(tags: &Tags, names: impl IntoIterator<Item = (u32, u32)>) -> AslTags {
    names.into_iter().filter_map(|(name, asl_name)| Some((asl_name, tags.get(name)?))).collect()
}

/// A tag overrides the structure's field.
pub fn common(os: &Context, tags: &Tags, title: Text, sharing: Option<Ptr<Sharing>>) -> AslTags {
    let setting = |tag, field: Field<Sharing, u32>| {
        tags.get::<u32>(tag).or(sharing.map(|sharing| os.get(field(*sharing)))).unwrap_or(0)
    };
    let names = [(RT_SCREEN, ASL_SCREEN), (RT_PUB_SCR_NAME, ASL_PUB_SCREEN_NAME), (RT_TEXT_ATTR, ASL_TEXT_ATTR)];
    let settings = vec![
        (IS_CENTRED, 1),
        (ASL_TITLE_TEXT, title.raw()),
        (ASL_WINDOW, window(os, tags).raw()),
        (
            ASL_SLEEP_WINDOW,
            setting(RT_LOCK_WINDOW, Sharing::lock_window) | setting(RT_WAIT_POINTER, Sharing::wait_pointer),
        ),
        (ASL_PRIVATE_IDCMP, (setting(RT_SHARE_IDCMP, Sharing::share_idcmp) == 0).into()),
        (ASL_INTUI_MSG_FUNC, setting(RT_INTUI_MSG_FUNC, Sharing::intui_msg_func)),
    ];
    [settings, renamed(tags, names)].concat()
}
