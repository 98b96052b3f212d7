//! A requester that asks for one line of text or one number.

use super::dialog::{Dialog, DialogEnd};
use super::form::{Control, Form, FormEvent, Id, Widget};
use super::types::*;
use super::{Behaviour, Requester};
use crate::prelude::*;

pub(super) static BEHAVIOUR: Behaviour = Behaviour {
    size: PromptRequester::SIZE,
    bounds: |address| address.cast::<PromptRequester>().bounds(),
    user_data: |address| address.cast::<PromptRequester>().user_data(),
    init: |_, _| {},
    apply: |_, _, _, _| {},
    form,
    scan: |_, _| Ok(Vec::new()),
    describe: |_, _, _, _| Ok(0),
    react,
    accept,
};

const MAX_LINES: u8 = 24;
const MAX_BUTTONS: u8 = 12;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Prompt {
    /// What is shown above the field.
    pub lines: Vec<String>,
    /// The last of several cancels.
    pub buttons: Vec<String>,
    pub text: String,
    pub max_length: u8,
    /// The least and the greatest number, if the answer has to be one.
    pub range: Option<[i32; 2]>,
}

fn form(_: &Context, requester: &Requester) -> Form {
    let Prompt { lines, buttons, text, max_length, .. } = &requester.prompt;
    let line = |(index, text): (u8, &String)| Control::new(Id::Line(index), Widget::Line, "").with_text(text.clone());
    let field = Control::new(Id::Name, Widget::String, "").with_text(text.chars().take((*max_length).into()).collect());
    let field = Control { range: [0, (*max_length).max(1).into()], ..field };
    let button = |(number, label): (u8, &String)| match number {
        1 => Control::new(Id::Ok, Widget::Button, label),
        _ if usize::from(number) == buttons.len() => Control::new(Id::Cancel, Widget::Button, label).beside(),
        _ => Control::new(Id::Button(number), Widget::Button, label).beside(),
    };
    Form((0..MAX_LINES).zip(lines).map(line).chain([field]).chain((1..=MAX_BUTTONS).zip(buttons).map(button)).collect())
}

/// The requester stays open until the field is empty or holds what is asked for.
fn react(os: &mut Context, dialog: &mut Dialog, event: FormEvent) -> Result<()> {
    dialog.focus = Some(Id::Name);
    let button = match event {
        FormEvent::Used(Id::Ok | Id::Name) => 1,
        FormEvent::Used(Id::Button(number)) => number,
        _ => return Ok(()),
    };
    let text = dialog.form.text(Id::Name);
    let is_within = |[least, most]: [i32; 2]| text.trim().parse().is_ok_and(|it: i32| (least..=most).contains(&it));
    dialog.ending =
        (text.is_empty() || dialog.requester.prompt.range.is_none_or(is_within)).then_some(DialogEnd::Accepted);
    os.set(dialog.requester.address.cast::<PromptRequester>().button(), button.into());
    Ok(())
}

fn accept(os: &mut Context, dialog: &Dialog) -> Result<bool> {
    os.write_text(dialog.requester.address.cast::<PromptRequester>().text(), TEXT_SIZE, &dialog.form.text(Id::Name));
    Ok(true)
}
