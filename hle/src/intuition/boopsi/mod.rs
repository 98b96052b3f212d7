//! BOOPSI: Intuition's classes and objects, and the classes of the ROM.
//!
//! Each ROM class has a dispatcher that the guest can call. It hands what it does not know to its superclass on the
//! host, which spares the guest's stack.

pub mod classes;
mod connection;
pub mod gadgets;
pub mod images;
pub mod objects;
pub mod painter;
pub mod pointer;
mod root;
pub mod system_art;
pub mod types;

use spellbound_amiga::exec::List;

use self::gadgets::{GadgetObject, button, group, prop, string};
use self::images::{fill_rect, frame, itext, system_image};
use self::types::*;
use super::INTUITION;
use crate::call::Routine;
use crate::modules::Parts;
use crate::prelude::*;
use crate::utility::tags::Tags;

pub const PARTS: Parts = &[
    ENTRIES,
    classes::ENTRIES,
    connection::ENTRIES,
    objects::ENTRIES,
    button::ENTRIES,
    gadgets::framed::ENTRIES,
    group::ENTRIES,
    prop::ENTRIES,
    string::ENTRIES,
];

declare! {
    routines of INTUITION {
        400 RootClass() -> u32 = |os| enter(os, root::dispatch);
        401 ImageClass() -> u32 = |os| enter(os, images::dispatch);
        402 FrameIClass() -> u32 = |os| enter(os, frame::dispatch);
        403 SysIClass() -> u32 = |os| enter(os, system_image::dispatch);
        404 FillRectClass() -> u32 = |os| enter(os, fill_rect::dispatch);
        405 ITextIClass() -> u32 = |os| enter(os, itext::dispatch);
        406 PointerClass() -> u32 = |os| enter(os, pointer::dispatch);
        407 IcClass() -> u32 = |os| enter(os, connection::dispatch);
        408 ModelClass() -> u32 = |os| enter(os, connection::dispatch_model);
        409 GadgetClass() -> u32 = |os| enter(os, gadgets::dispatch);
        410 PropGClass() -> u32 = |os| enter(os, prop::dispatch);
        411 StrGClass() -> u32 = |os| enter(os, string::dispatch);
        412 ButtonGClass() -> u32 = |os| enter(os, button::dispatch);
        413 FrButtonClass() -> u32 = |os| enter(os, gadgets::framed::dispatch);
        414 GroupGClass() -> u32 = |os| enter(os, group::dispatch);
    }
}

/// A class's name, its superclass's name, the size of its objects and its dispatcher.
type RomClass = (&'static str, &'static str, u32, &'static Routine);

/// Each comes after its superclass.
static ROM_CLASSES: &[RomClass] = &[
    ("rootclass", "", 0, &RootClass),
    ("imageclass", "rootclass", Image::SIZE, &ImageClass),
    ("frameiclass", "imageclass", frame::FrameImage::SIZE, &FrameIClass),
    ("sysiclass", "imageclass", system_image::SystemImage::SIZE, &SysIClass),
    ("fillrectclass", "imageclass", fill_rect::FillRect::SIZE, &FillRectClass),
    ("itexticlass", "imageclass", Image::SIZE, &ITextIClass),
    ("pointerclass", "rootclass", PointerObject::SIZE, &PointerClass),
    ("icclass", "rootclass", connection::Connection::SIZE, &IcClass),
    ("modelclass", "icclass", connection::Model::SIZE, &ModelClass),
    ("gadgetclass", "rootclass", GadgetObject::SIZE, &GadgetClass),
    ("propgclass", "gadgetclass", prop::PropObject::SIZE, &PropGClass),
    ("strgclass", "gadgetclass", string::StringObject::SIZE, &StrGClass),
    ("buttongclass", "gadgetclass", GadgetObject::SIZE, &ButtonGClass),
    ("frbuttonclass", "buttongclass", GadgetObject::SIZE, &FrButtonClass),
    ("groupgclass", "gadgetclass", group::Group::SIZE, &GroupGClass),
];

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// The public classes, or NULL until one is asked for.
    classes: Ptr<List>,
}

/// A call of a dispatcher.
#[derive(Clone, Copy)]
pub struct Method {
    id: u32,
    /// For `OM_NEW`, the class of the object that is to be made.
    object: Ptr,
    message: Ptr<Msg>,
}

type MethodResult = Result<Flow<u32>>;

impl Method {
    /// The attributes of `OM_NEW`, `OM_SET`, `OM_NOTIFY` or `OM_UPDATE`.
    fn tags(self, os: &Context) -> Result<Tags> {
        Tags::read(os, os.get(self.message.cast::<OpUpdate>().attr_list()))
    }

    /// The `GadgetInfo` that comes with those attributes. It may be NULL.
    fn info(self, os: &Context) -> Ptr<GadgetInfo> {
        os.get(self.message.cast::<OpUpdate>().g_info())
    }

    /// The object of `OM_ADDMEMBER` or `OM_REMMEMBER`.
    fn member<T>(self, os: &Context) -> Ptr<T> {
        os.get(self.message.cast::<OpMember>().object()).cast()
    }

    /// The attribute that `OM_GET` asks for.
    fn wanted(self, os: &Context) -> u32 {
        os.get(self.message.cast::<OpGet>().attr_id())
    }

    /// Answers `OM_GET`.
    fn give(self, os: &mut Context, value: impl Value) -> MethodResult {
        os.set(os.get(self.message.cast::<OpGet>().storage()), value.raw());
        done(true)
    }
}

fn done(result: impl Value) -> MethodResult {
    Ok(Flow::Done(result.raw()))
}

fn enter(os: &mut Context, dispatch: fn(&mut Context, Method) -> MethodResult) -> MethodResult {
    let message: Ptr<Msg> = os.reg(Reg::A1);
    os.charge(100);
    dispatch(os, Method { id: os.get(message.method_id()), object: os.reg(Reg::A2), message })
}

/// Two words, such as a point or a size.
fn read_pair(os: &Context, at: Ptr<i16>) -> [i32; 2] {
    [0, 1].map(|index| os.get(at.index(index)).into())
}

/// Two words as a message holds them.
pub fn pack([x, y]: [i32; 2]) -> u32 {
    (x as u32) << 16 | y as u32 & 0xFFFF
}
