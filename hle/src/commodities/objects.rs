//! Objects and their trees. An object's structure is private, so the guest holds only a node that stands for it.

use std::collections::BTreeMap;

use spellbound_amiga::exec::{MsgPort, Node};

use super::expression::{Expression, InputXpression};
use super::network;
use crate::exec::memory;
use crate::prelude::*;

pub type CxObj = Ptr<Node>;

declare! {
    functions {
        -30 CreateCxObj(kind: u32 = D0, first: u32 = A0, second: u32 = A1) -> CxObj = create;
        -36 CxBroker(new: Ptr<NewBroker> = A0, error: Ptr<u32> = D0) -> CxObj = cx_broker;
        -42 ActivateCxObj(object: CxObj = A0, on: bool = D0) -> bool
            = |os, object, on| edit(os, object, |it| std::mem::replace(&mut it.is_active, on));
        -48 DeleteCxObj(object: CxObj = A0) -> () = delete;
        -54 DeleteCxObjAll(object: CxObj = A0) -> () = delete_all;
        -60 CxObjType(object: CxObj = A0) -> u32 = |os, object| edit(os, object, |it| it.kind);
        -66 CxObjError(object: CxObj = A0) -> u32
            = |os: &mut Context, object| get(os, object).map_or(COERR_ISNULL, |it| it.error);
        -72 ClearCxObjError(object: CxObj = A0) -> () = |os, object| edit(os, object, |it| it.error = 0);
        -78 SetCxObjPri(object: CxObj = A0, pri: i8 = D0) -> i32
            = |os, object, pri| edit(os, object, |it| i32::from(std::mem::replace(&mut it.pri, pri)));
        -84 AttachCxObj(head: CxObj = A0, object: CxObj = A1) -> ()
            = |os, head, it| attach(os, head, it, Position::Last);
        -90 EnqueueCxObj(head: CxObj = A0, object: CxObj = A1) -> ()
            = |os, head, it| attach(os, head, it, Position::ByPriority);
        -96 InsertCxObj(head: CxObj = A0, object: CxObj = A1, after: CxObj = A2) -> ()
            = |os, head, it, after| attach(os, head, it, Position::After(after));
        -102 RemoveCxObj(object: CxObj = A0) -> () = remove;
        -114 SetTranslate(object: CxObj = A0, events: Ptr = A1) -> ()
            = |os, object, events: Ptr| edit_kind(os, object, CX_TRANSLATE, |it| it.arguments[0] = events.address());
        -120 SetFilter(object: CxObj = A0, description: Text = A1) -> () = set_filter;
        -126 SetFilterIX(object: CxObj = A0, ix: Ptr<InputXpression> = A1) -> ()
            = |os: &mut Context, object, ix| set_expression(os, object, Expression::read(os, ix));
    }
}

pub const CX_FILTER: u32 = 1;
pub const CX_TYPEFILTER: u32 = 2;
pub const CX_SEND: u32 = 3;
pub const CX_SIGNAL: u32 = 4;
pub const CX_TRANSLATE: u32 = 5;
pub const CX_BROKER: u32 = 6;
pub const CX_DEBUG: u32 = 7;
pub const CX_CUSTOM: u32 = 8;
pub const CX_ZERO: u32 = 9;

const COERR_ISNULL: u32 = 1;
const COERR_NULLATTACH: u32 = 2;
const COERR_BADFILTER: u32 = 4;
const COERR_BADTYPE: u32 = 8;

const CBERR_SYSERR: u32 = 1;
const CBERR_DUP: u32 = 2;
const CBERR_VERSION: u32 = 3;
const NB_VERSION: u8 = 5;
const NBU_UNIQUE: u16 = 1;
const NBU_NOTIFY: u16 = 2;
const CBD_NAMELEN: usize = 24;
const CXCMD_UNIQUE: u32 = 25;
const MAX_OBJECTS: usize = 4096;

layout! {
    NewBroker[26] {
        0 version: u8,
        2 name: Text,
        14 unique: u16,
        18 pri: i8,
        20 port: Ptr<MsgPort>,
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct CxObject {
    pub kind: u32,
    pub is_active: bool,
    /// As given to `CreateCxObj`. A broker's first is its port.
    pub arguments: [u32; 2],
    pub expression: Expression,
    pri: i8,
    error: u32,
    name: String,
    /// The object whose list it is on. NULL stands for the list of brokers.
    head: Option<CxObj>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    objects: BTreeMap<CxObj, CxObject>,
    lists: BTreeMap<CxObj, Vec<CxObj>>,
}

enum Position {
    Last,
    ByPriority,
    After(CxObj),
}

pub fn get<'a>(os: &'a Context, object: CxObj) -> Option<&'a CxObject> {
    os.state.commodities.objects.objects.get(&object)
}

/// The objects that are attached to one, or with NULL the brokers.
pub fn list<'a>(os: &'a Context, head: CxObj) -> &'a [CxObj] {
    os.state.commodities.objects.lists.get(&head).map_or(&[], Vec::as_slice)
}

/// NULL at the end of a list.
pub fn successor(os: &Context, object: CxObj) -> CxObj {
    let siblings = get(os, object).and_then(|it| it.head).map_or(&[][..], |head| list(os, head));
    siblings.iter().skip_while(|&&it| it != object).nth(1).copied().unwrap_or_default()
}

/// Changes an object. An address that is not an object is left alone, and gives the default result.
fn edit<R: Default>(os: &mut Context, object: CxObj, change: impl FnOnce(&mut CxObject) -> R) -> R {
    os.state.commodities.objects.objects.get_mut(&object).map(change).unwrap_or_default()
}

fn edit_kind(os: &mut Context, object: CxObj, kind: u32, change: impl FnOnce(&mut CxObject)) {
    edit(os, object, |it| if it.kind == kind { change(it) } else { it.error |= COERR_BADTYPE });
}

fn create(os: &mut Context, kind: u32, first: u32, second: u32) -> Result<CxObj> {
    let may_make = (CX_FILTER..=CX_ZERO).contains(&kind) && os.state.commodities.objects.objects.len() < MAX_OBJECTS;
    let Some(object) = (if may_make { memory::allocate_own(os, Node::SIZE)? } else { None }) else {
        return Ok(Ptr::NULL);
    };
    let made = CxObject { kind, is_active: kind != CX_BROKER, arguments: [first, second], ..CxObject::default() };
    os.state.commodities.objects.objects.insert(object, made);
    if kind == CX_FILTER && first != 0 {
        set_filter(os, object, Text(Ptr::at(first)));
    }
    Ok(object)
}

fn cx_broker(os: &mut Context, new: Ptr<NewBroker>, error: Ptr<u32>) -> Result<CxObj> {
    let made = new_broker(os, new)?;
    if !error.is_null() {
        os.set(error, made.err().unwrap_or(0));
    }
    Ok(made.unwrap_or_default())
}

fn new_broker(os: &mut Context, new: Ptr<NewBroker>) -> Result<std::result::Result<CxObj, u32>> {
    if os.get(new.version()) > NB_VERSION {
        return Ok(Err(CBERR_VERSION));
    }
    let (name, unique): (String, _) =
        (os.text(os.get(new.name())).chars().take(CBD_NAMELEN - 1).collect(), new.unique());
    let namesake = list(os, Ptr::NULL).iter().filter_map(|&it| get(os, it)).find(|it| it.name == name);
    if let Some(port) = namesake.map(|it| Ptr::at(it.arguments[0])) {
        if os.get(unique) & NBU_NOTIFY != 0 {
            network::send_command(os, port, CXCMD_UNIQUE)?;
        }
        if os.get(unique) & NBU_UNIQUE != 0 {
            return Ok(Err(CBERR_DUP));
        }
    }
    let Some(broker) = create(os, CX_BROKER, os.get(new.port()).address(), 0)?.non_null() else {
        return Ok(Err(CBERR_SYSERR));
    };
    let pri = os.get(new.pri());
    edit(os, broker, |it| (it.name, it.pri) = (name, pri));
    link(os, Ptr::NULL, broker, Position::ByPriority);
    Ok(Ok(broker))
}

fn attach(os: &mut Context, head: CxObj, object: CxObj, position: Position) -> Result<()> {
    if get(os, head).is_none() {
        return delete_all(os, object);
    }
    let mut ancestors = std::iter::successors(Some(head), |&it| get(os, it)?.head).take(MAX_OBJECTS);
    if ancestors.any(|it| it == object) && !object.is_null() {
        return Err(Fault::misuse(format!("the commodity object {object:?} is attached to itself")));
    }
    match get(os, object) {
        Some(_) => link(os, head, object, position),
        None => edit(os, head, |it| it.error |= COERR_NULLATTACH),
    }
    Ok(())
}

fn link(os: &mut Context, head: CxObj, object: CxObj, position: Position) {
    remove(os, object);
    let (siblings, pri) = (list(os, head), |it| get(os, it).map_or(0, |it| it.pri));
    let index = match position {
        Position::Last => siblings.len(),
        Position::ByPriority => siblings.iter().position(|&it| pri(it) < pri(object)).unwrap_or(siblings.len()),
        Position::After(other) => siblings.iter().position(|&it| it == other).map_or(0, |index| index + 1),
    };
    os.state.commodities.objects.lists.entry(head).or_default().insert(index, object);
    edit(os, object, |it| it.head = Some(head));
}

fn remove(os: &mut Context, object: CxObj) {
    if let Some(head) = edit(os, object, |it| it.head.take()) {
        os.state.commodities.objects.lists.entry(head).or_default().retain(|&it| it != object);
    }
}

/// Gives the objects that were attached to it.
fn free(os: &mut Context, object: CxObj) -> Result<Vec<CxObj>> {
    remove(os, object);
    if os.state.commodities.objects.objects.remove(&object).is_none() {
        return Ok(Vec::new());
    }
    let orphans = os.state.commodities.objects.lists.remove(&object).unwrap_or_default();
    orphans.iter().for_each(|&orphan| edit(os, orphan, |it| it.head = None));
    memory::free(os, object, Node::SIZE).map(|()| orphans)
}

fn delete(os: &mut Context, object: CxObj) -> Result<()> {
    free(os, object).map(drop)
}

fn delete_all(os: &mut Context, object: CxObj) -> Result<()> {
    let mut doomed = vec![object];
    while let Some(object) = doomed.pop() {
        doomed.extend(free(os, object)?);
    }
    Ok(())
}

fn set_filter(os: &mut Context, object: CxObj, description: Text) {
    let expression = Expression::parse(os, description);
    set_expression(os, object, expression);
}

fn set_expression(os: &mut Context, object: CxObj, expression: Option<Expression>) {
    edit_kind(os, object, CX_FILTER, |it| {
        it.expression = expression.unwrap_or_default();
        it.error = it.error & !COERR_BADFILTER | if expression.is_none() { COERR_BADFILTER } else { 0 };
    });
}
