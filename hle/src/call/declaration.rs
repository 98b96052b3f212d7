//! The one declaration of each function, from which dispatch, the trace, labels and the coverage table all come.

use spellbound_amiga::{Ptr, Value};

use super::flow::{Flow, Outcome};
use crate::board::Reg;
use crate::context::Context;
use crate::fault::Result;
use crate::modules::Module;
use crate::rom::RomStub;

type DescribeFn = fn(&Context, u32) -> String;
/// Takes a step's locals, and gives the result as D0 holds it, if there is one.
type Handler = fn(&mut Context, &[u32]) -> Result<Flow<Option<u32>>>;

/// A way into the OS.
pub struct Entry {
    pub name: &'static str,
    pub kind: Kind,
    pub arguments: &'static [Argument],
    pub describe_result: DescribeFn,
    pub handler: Handler,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// Called through a jump table, at an LVO (library vector offset).
    Function { lvo: i16 },
    /// Has an address but no vector: an interrupt server, or the start of a task.
    Routine { number: u16 },
    /// Goes on after a call or a wait.
    Step { locals: usize },
}

pub struct Argument {
    pub name: &'static str,
    pub reg: Reg,
    pub describe: DescribeFn,
}

/// Names a routine, so that its address can be handed to the guest or called.
pub struct Routine {
    pub module: &'static Module,
    pub number: u16,
}

impl Routine {
    pub fn address(&self) -> Ptr {
        RomStub::Routine { slot: self.module.slot, number: self.number }.address()
    }
}

pub fn erase<R: Value>(outcome: impl Outcome<R>, os: &mut Context) -> Result<Flow<Option<u32>>> {
    Ok(outcome.into_flow(os)?.map(|result| (R::SIZE != 0).then(|| result.raw())))
}

/// Declares a file's `ENTRIES`, which its [`Module`] lists. Each section is optional.
///
/// ```text
/// declare! {
///     functions {
///         -198 AllocMem(size: u32 = D0, requirements: Bits = D1) -> Ptr = alloc_mem;
///     }
///     routines of EXEC {
///         3 Reclaim(size: u32 = D0) -> () = reclaim;
///     }
///     steps {
///         AllocMemAgain(size: u32, requirements: Bits) -> Ptr = alloc_mem_again;
///     }
/// }
/// ```
///
/// A handler takes the [`Context`] and then the arguments or locals, and returns any [`Outcome`] of the declared type.
/// A function's name becomes a constant that holds its LVO, a routine's a [`Routine`], and a step's a tuple struct for
/// [`Flow::call`] and [`Flow::wait`]. LVOs, routine numbers and step names end up in guest memory, so they never
/// change. A step that is renamed keeps its stored name with `NewName as "OldName" (locals)`.
macro_rules! declare {
    (
        $(functions {$(
            $lvo:literal $function:ident($($f_arg:ident: $f_type:ty = $f_reg:ident),*) -> $f_result:ty
                = $f_handler:expr;
        )*})?
        $(routines of $module:ident {$(
            $number:literal $routine:ident($($r_arg:ident: $r_type:ty = $r_reg:ident),*) -> $r_result:ty
                = $r_handler:expr;
        )*})?
        $(steps {$(
            $step:ident $(as $stored:literal)? ($($local:ident: $s_type:ty),*) -> $s_result:ty = $s_handler:expr;
        )*})?
    ) => {
        $($(
            #[doc = concat!("The LVO of `", stringify!($function), "`.")]
            #[allow(non_upper_case_globals, dead_code)]
            pub const $function: i16 = $lvo;
        )*)?
        $($(
            #[allow(non_upper_case_globals)]
            pub static $routine: $crate::call::Routine = $crate::call::Routine { module: &$module, number: $number };
        )*)?
        $($(
            pub struct $step($(pub $s_type),*);
            impl $crate::call::Step for $step {
                type Output = $s_result;
                fn resume(self) -> $crate::call::Resume {
                    let $step($($local),*) = self;
                    let id = const { $crate::call::step_id([$($stored,)? stringify!($step)][0]) };
                    $crate::call::Resume { id, locals: vec![$(::spellbound_amiga::Value::raw($local)),*] }
                }
            }
        )*)?
        pub const ENTRIES: &[$crate::call::Entry] = &[
            $($(declare!(
                @entry $function, Function { lvo: $lvo }, ($($f_arg: $f_type = $f_reg),*), $f_result, $f_handler
            ),)*)?
            $($(declare!(
                @entry $routine, Routine { number: $number }, ($($r_arg: $r_type = $r_reg),*), $r_result, $r_handler
            ),)*)?
            $($($crate::call::Entry {
                name: [$($stored,)? stringify!($step)][0],
                kind: $crate::call::Kind::Step { locals: <[&str]>::len(&[$(stringify!($local)),*]) },
                arguments: &[],
                describe_result: $crate::call::describe::<$s_result>,
                handler: |os, locals| {
                    let &[$($local),*] = locals else { unreachable!("a frame is read as its step declares it") };
                    $(let $local: $s_type = ::spellbound_amiga::Value::from_raw($local);)*
                    $crate::call::erase::<$s_result>($s_handler(&mut *os, $($local),*), os)
                },
            },)*)?
        ];
    };
    (
        @entry $name:ident, $kind:ident { $key:ident: $value:literal },
        ($($arg:ident: $type:ty = $reg:ident),*), $result:ty, $handler:expr
    ) => {
        $crate::call::Entry {
            name: stringify!($name),
            kind: $crate::call::Kind::$kind { $key: $value },
            arguments: &[$($crate::call::Argument {
                name: stringify!($arg),
                reg: $crate::board::Reg::$reg,
                describe: $crate::call::describe::<$type>,
            }),*],
            describe_result: $crate::call::describe::<$result>,
            handler: |os, _| {
                $(let $arg: $type = os.reg($crate::board::Reg::$reg);)*
                $crate::call::erase::<$result>($handler(&mut *os, $($arg),*), os)
            },
        }
    };
}
pub(crate) use declare;
