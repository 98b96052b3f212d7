//! The requesters that ask for a button, a string or a number.

use super::choosers::finish;
use super::types::*;
use super::{REQTOOLS, options};
use crate::asl::prompt::Prompt;
use crate::asl::types::{ASL_HEIGHT, ASL_WIDTH, OWNER, PromptRequester};
use crate::asl::{self, RequesterKind};
use crate::exec::raw_do_fmt::format;
use crate::intuition::INTUITION;
use crate::intuition::call_queue::CallQueue;
use crate::intuition::easy_request::EasyRequestArgs;
use crate::intuition::types::EasyStruct;
use crate::prelude::*;
use crate::utility::tags::Tags;

declare! {
    functions {
        -66 rtEZRequestA(
            body: Text = A1, buttons: Text = A2, info: Ptr<ReqInfo> = A3, arguments: Ptr = A4, tags: Ptr = A0
        ) -> u32 = ez_request;
        -72 rtGetStringA(buffer: Ptr = A1, length: u32 = D0, title: Text = A2, info: Ptr<ReqInfo> = A3, tags: Ptr = A0)
            -> u32 = get_string;
        -78 rtGetLongA(number: Ptr<i32> = A1, title: Text = A2, info: Ptr<ReqInfo> = A3, tags: Ptr = A0) -> u32
            = get_long;
    }
    routines of REQTOOLS {
        // `EasyRequestArgs` gives −1 for an IDCMP class, where `rtEZRequestA` gives the class.
        0 TranslateAnswer(answer: i32 = D0, class: Ptr<u32> = A0) -> u32
            = |os: &mut Context, answer: i32, class| if answer == -1 { os.get(class) } else { answer.raw() };
    }
    steps {
        RtStringEntered(asl: Ptr, buffer: Ptr, size: u32, allows_empty: bool) -> u32 = string_entered;
        RtLongEntered(asl: Ptr, number: Ptr<i32>) -> u32 = long_entered;
    }
}

/// The length of the longest number, −2147483648.
const MAX_NUMBER_LENGTH: u8 = 11;

fn ez_request(
    os: &mut Context,
    body: Text,
    buttons: Text,
    info: Ptr<ReqInfo>,
    data: Ptr,
    tags: Ptr,
) -> Result<Flow<u32>> {
    let (tags, mut calls) = (Tags::read(os, tags)?, CallQueue::default());
    if let Some(answer) = options::refuse_handler(os, &tags)? {
        return Ok(Flow::Done(answer));
    }
    let buttons = buttons.0.non_null().map(|_| options::without_underscores(&tags, &os.text(buttons)));
    let buttons = buttons.unwrap_or_default();
    let size = buttons.chars().count() as u32 + 1;
    let (easy, labels) = (calls.scratch::<EasyStruct>(os)?, calls.scratch_bytes(os, size)?);
    let classes = calls.scratch::<u32>(os)?;
    os.write_text(labels, size, &buttons);
    os.set(classes, tags.get(RT_IDCMP_FLAGS).unwrap_or(0));
    os.set(easy.cast(), EasyStruct::SIZE);
    os.set(easy.title(), tags.get(RTEZ_REQ_TITLE).or(info.non_null().map(|it| os.get(it.title()))).unwrap_or_default());
    os.set(easy.text_format(), body);
    os.set(easy.gadget_format(), Text(labels));
    let ask = calls.call(os, &INTUITION, EasyRequestArgs).with(Reg::A0, options::window(os, &tags));
    ask.with(Reg::A1, easy).with(Reg::A2, classes).with(Reg::A3, data);
    calls.routine(&TranslateAnswer, classes);
    calls.run_for_result(os)
}

/// Opens a prompt for this field, and goes on at the step that `then` makes of asl.library's requester.
fn ask<S: crate::call::Step<Output = u32>>(
    os: &mut Context,
    field: Prompt,
    (title, info, tags): (Text, Ptr<ReqInfo>, &Tags),
    then: impl FnOnce(Ptr) -> S,
) -> Result<Flow<u32>> {
    if let Some(answer) = options::refuse_handler(os, tags)? {
        return Ok(Flow::Done(answer));
    }
    let formatted = |text, arguments| {
        let text = Text(tags.get(text).and_then(Ptr::non_null)?);
        Some(latin1::decode(&format(os, text, tags.get(arguments).unwrap_or_default()).0))
    };
    let lines = formatted(RTGL_TEXT_FMT, RTGL_TEXT_FMT_ARGS).unwrap_or_default().lines().map(String::from).collect();
    let buttons = formatted(RTGL_GAD_FMT, RTGL_GAD_FMT_ARGS).unwrap_or("OK|Cancel".into());
    let buttons = options::without_underscores(tags, &buttons).split('|').map(|it| it.trim().into()).collect();
    let mut settings = options::common(os, tags, title, info.non_null().map(|info| info.sharing()));
    let width = tags.get(RTGL_WIDTH).or(info.non_null().map(|info| os.get(info.width())));
    settings.extend([(OWNER, info.raw()), (ASL_WIDTH, width.unwrap_or(0)), (ASL_HEIGHT, 0)]);
    let asl = asl::create(os, RequesterKind::Prompt, &settings, Prompt { lines, buttons, ..field })?;
    Ok(if asl.is_null() { Flow::Done(0) } else { Flow::call(asl::request_call(asl), then(asl)) })
}

fn get_string(
    os: &mut Context,
    buffer: Ptr,
    length: u32,
    title: Text,
    info: Ptr<ReqInfo>,
    tags: Ptr,
) -> Result<Flow<u32>> {
    let (tags, max_length) = (Tags::read(os, tags)?, u8::try_from(length).unwrap_or(u8::MAX));
    let field = Prompt { text: os.text(Text(buffer)), max_length, ..Prompt::default() };
    let allows_empty = tags.get(RTGS_ALLOW_EMPTY) == Some(true);
    ask(os, field, (title, info, &tags), |asl| RtStringEntered(asl, buffer, u32::from(max_length) + 1, allows_empty))
}

fn get_long(os: &mut Context, number: Ptr<i32>, title: Text, info: Ptr<ReqInfo>, tags: Ptr) -> Result<Flow<u32>> {
    let tags = Tags::read(os, tags)?;
    let text = if tags.get(RTGL_SHOW_DEFAULT) == Some(false) { String::new() } else { os.get(number).to_string() };
    let range = Some([tags.get(RTGL_MIN).unwrap_or(i32::MIN), tags.get(RTGL_MAX).unwrap_or(i32::MAX)]);
    let field = Prompt { text, max_length: MAX_NUMBER_LENGTH, range, ..Prompt::default() };
    ask(os, field, (title, info, &tags), |asl| RtLongEntered(asl, number))
}

/// `store` says whether it took the text. If it did not, the first button counts as Cancel.
fn entered(os: &mut Context, asl: Ptr, store: impl FnOnce(&mut Context, &str) -> Option<()>) -> Result<u32> {
    finish(os, asl, |os| {
        let prompt = asl.cast::<PromptRequester>();
        let (button, text) = (os.get(prompt.button()), os.text(Text(prompt.text())));
        Ok(if store(os, &text).is_none() && button == 1 { 0 } else { button })
    })
}

fn string_entered(os: &mut Context, asl: Ptr, buffer: Ptr, size: u32, allows_empty: bool) -> Result<u32> {
    entered(os, asl, |os, text| (allows_empty || !text.is_empty()).then(|| _ = os.write_text(buffer, size, text)))
}

fn long_entered(os: &mut Context, asl: Ptr, number: Ptr<i32>) -> Result<u32> {
    entered(os, asl, |os, text| text.trim().parse().ok().map(|value| os.set(number, value)))
}
