//! The types, record layouts and signatures that notes give.

use serde::Serialize;

use crate::debugger::{Debugger, Host, Result};
use crate::disasm::REGISTER_NAMES;
use crate::notes::{Field, NotesSummary, Record, Type, Variable};
use crate::symbols::NamedAddress;

/// What is known of a type, or of an expression's type.
#[derive(Clone, Debug, Serialize)]
pub struct TypeInfo {
    /// The expression. There is none if a type was asked about.
    pub expression: Option<String>,
    /// The type as notes write it. A plain number or a function has none.
    pub type_name: Option<String>,
    /// The type's size in bytes.
    pub size: Option<u32>,
    /// The record that the type is, points to or is an array of.
    pub record: Option<RecordLayout>,
    /// The function whose address the expression is.
    pub function: Option<FunctionSignature>,
}

/// The layout of a record.
#[derive(Clone, Debug, Serialize)]
pub struct RecordLayout {
    /// Its name.
    pub name: String,
    /// Its size in bytes.
    pub size: u32,
    /// What notes say of it.
    pub comment: Option<String>,
    /// Its fields.
    pub fields: Vec<FieldLayout>,
}

/// A field of a record.
#[derive(Clone, Debug, Serialize)]
pub struct FieldLayout {
    /// Its offset in bytes.
    pub offset: u32,
    /// Its name.
    pub name: String,
    /// Its type.
    pub type_name: String,
    /// What notes say of it.
    pub comment: Option<String>,
}

/// What a function takes and gives.
#[derive(Clone, Debug, Serialize)]
pub struct FunctionSignature {
    /// Its entry.
    pub at: NamedAddress,
    /// What notes say of it.
    pub comment: Option<String>,
    /// What it takes.
    pub arguments: Vec<Parameter>,
    /// What it gives.
    pub results: Vec<Parameter>,
}

/// An argument or a result of a function.
#[derive(Clone, Debug, Serialize)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// Its type.
    pub type_name: String,
    /// The register that holds it, or through which it is found.
    pub register: &'static str,
    /// Its offset from the address in that register, if it is in memory.
    pub offset: Option<i32>,
    /// What notes say of it.
    pub comment: Option<String>,
}

impl<H: Host> Debugger<H> {
    /// Describes a type such as `Vertex*`, or else the type of an expression.
    #[doc(alias = "whatis")]
    pub fn type_info(&self, text: &str) -> Result<TypeInfo> {
        let (expression, ty, function) = match self.symbols.parse_type(self.machine(), text) {
            Ok(ty) => (None, Some(ty), None),
            Err(_) => {
                let value = self.value_of(text)?;
                let function = self.signature(value.number).filter(|_| value.ty.is_none());
                (Some(text.into()), value.ty, function)
            }
        };
        let (ty, records) = (ty.as_ref(), self.symbols.records());
        let record = match ty.and_then(|ty| ty.levels().last()) {
            Some(Type::Record(id)) => Some(layout(&records[*id], records)),
            _ => None,
        };
        let (type_name, size) = (ty.map(|ty| ty.text(records)), ty.map(|ty| ty.size(records)));
        Ok(TypeInfo { expression, type_name, size, record, function })
    }

    /// The signature of the function that starts at an address, if notes give one.
    pub fn signature(&self, address: u32) -> Option<FunctionSignature> {
        let function = self.symbols.function_at(self.machine(), address)?;
        let signature = function.signature.as_ref()?;
        let parameter = |it: &Variable| Parameter {
            name: it.name.clone(),
            type_name: it.ty.text(self.symbols.records()),
            register: REGISTER_NAMES[it.register],
            offset: it.offset,
            comment: it.comment.clone(),
        };
        Some(FunctionSignature {
            at: self.name_address(address),
            comment: function.comment.clone(),
            arguments: signature.arguments.iter().map(parameter).collect(),
            results: signature.results.iter().map(parameter).collect(),
        })
    }

    /// The notes files, and which of their notes fit the media.
    pub fn notes_summary(&self) -> Vec<NotesSummary> {
        self.notes().summary(self.machine().media())
    }
}

fn layout(record: &Record, records: &[Record]) -> RecordLayout {
    let field = |it: &Field| FieldLayout {
        offset: it.offset,
        name: it.name.clone(),
        type_name: it.ty.text(records),
        comment: it.comment.clone(),
    };
    let fields = record.fields.iter().map(field).collect();
    RecordLayout { name: record.name.clone(), size: record.size, comment: record.comment.clone(), fields }
}
