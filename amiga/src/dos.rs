//! The structures and constants of dos.library.
//!
//! Constants have the names of the include files. Fields have them without their prefix, so `pr_CurrentDir` is
//! [`Process::current_dir`], and a field called `Type` is `kind`.
#![allow(missing_docs, reason = "the include files document these names")]

use crate::exec::{IORequest, Library, List, Message, MsgPort, Node, SignalSemaphore, Task};
use crate::{Bptr, DosBool, Ptr, Text, layout};

pub const MODE_READWRITE: i32 = 1004;
pub const MODE_OLDFILE: i32 = 1005;
pub const MODE_NEWFILE: i32 = 1006;

pub const OFFSET_BEGINNING: i32 = -1;
pub const OFFSET_CURRENT: i32 = 0;
pub const OFFSET_END: i32 = 1;

pub const SHARED_LOCK: i32 = -2;
pub const EXCLUSIVE_LOCK: i32 = -1;

pub const DLT_DEVICE: i32 = 0;
pub const DLT_DIRECTORY: i32 = 1;
pub const DLT_VOLUME: i32 = 2;
pub const DLT_LATE: i32 = 3;
pub const DLT_NONBINDING: i32 = 4;

pub const ST_ROOT: i32 = 1;
pub const ST_USERDIR: i32 = 2;
pub const ST_FILE: i32 = -3;

pub const ID_DOS_DISK: u32 = u32::from_be_bytes(*b"DOS\0");

/// The protection bits. The first four deny access when they are set.
pub const FIBF_DELETE: u32 = 1 << 0;
pub const FIBF_EXECUTE: u32 = 1 << 1;
pub const FIBF_WRITE: u32 = 1 << 2;
pub const FIBF_READ: u32 = 1 << 3;
pub const FIBF_SCRIPT: u32 = 1 << 6;

pub const RETURN_OK: i32 = 0;
pub const RETURN_WARN: i32 = 5;
pub const RETURN_ERROR: i32 = 10;
pub const RETURN_FAIL: i32 = 20;

pub const ERROR_NO_FREE_STORE: i32 = 103;

/// `pr_Flags`: what is freed or closed when a process ends.
pub const PRF_FREESEGLIST: u32 = 1 << 0;
pub const PRF_FREECURRDIR: u32 = 1 << 1;
pub const PRF_FREECLI: u32 = 1 << 2;
pub const PRF_CLOSEINPUT: u32 = 1 << 3;
pub const PRF_CLOSEOUTPUT: u32 = 1 << 4;
pub const PRF_FREEARGS: u32 = 1 << 5;

layout! {
    DosLibrary[70] {
        0 library: Library,
        34 root: Ptr<RootNode>,
        38 gv: Ptr,
        42 a2: Ptr,
        46 a5: Ptr,
        50 a6: Ptr,
        58 time_req: Ptr<IORequest>,
        62 utility_base: Ptr<Library>,
        66 intuition_base: Ptr<Library>,
    }

    /// A node of `rn_CliList`.
    CliProcList[16] {
        8 first: u32,
        12 array: Ptr<u32>,
    }

    RootNode[56] {
        0 task_array: Bptr<u32>,
        8 time: DateStamp,
        24 info: Bptr<DosInfo>,
        32 cli_list: List,
        44 boot_proc: Ptr<MsgPort>,
        52 flags: u32,
    }

    DosInfo[158] {
        4 dev_info: Bptr<DosList>,
        16 residents: Bptr<ResidentSegment>,
        20 dev_lock: SignalSemaphore,
        66 entry_lock: SignalSemaphore,
        112 delete_lock: SignalSemaphore,
    }

    /// A device, a volume or an assign.
    DosList[44] {
        0 next: Bptr<DosList>,
        4 kind: i32,
        8 task: Ptr<MsgPort>,
        12 lock: Bptr<FileLock>,
        16 volume_date: DateStamp,
        32 disk_type: u32,
        16 assign_name: Text,
        20 assign_list: Ptr<AssignList>,
        16 handler: Bptr,
        28 startup: Bptr<FileSysStartupMsg>,
        36 global_vec: i32,
        40 name: Bptr,
    }

    AssignList[8] {
        0 next: Ptr<AssignList>,
        4 lock: Bptr<FileLock>,
    }

    /// `place` is private to the built-in OS: the index of the directory in a multiple assign.
    DevProc[20] {
        0 port: Ptr<MsgPort>,
        4 lock: Bptr<FileLock>,
        8 flags: u32,
        12 dev_node: Ptr<DosList>,
        16 place: u32,
    }

    FileSysStartupMsg[16] {
        0 unit: u32,
        4 device: Bptr,
        8 environ: Bptr<DosEnvec>,
        12 flags: u32,
    }

    DosEnvec[80] {
        0 table_size: u32,
        4 size_block: u32,
        12 surfaces: u32,
        20 blocks_per_track: u32,
        24 reserved: u32,
        36 low_cyl: u32,
        40 high_cyl: u32,
        64 dos_type: u32,
    }

    InfoData[36] {
        4 unit_number: u32,
        8 disk_state: u32,
        12 num_blocks: u32,
        16 num_blocks_used: u32,
        20 bytes_per_block: u32,
        24 disk_type: u32,
        28 volume_node: Bptr<DosList>,
        32 in_use: DosBool,
    }

    DosPacket[48] {
        0 link: Ptr<Message>,
        4 port: Ptr<MsgPort>,
        8 action: i32,
        12 res1: u32,
        16 res2: i32,
        20 args: u32,
    }

    StandardPacket[68] {
        0 message: Message,
        20 packet: DosPacket,
    }

    /// The includes call it `Segment`.
    ResidentSegment[16] {
        0 next: Bptr<ResidentSegment>,
        4 use_count: i32,
        8 seg_list: Bptr<Segment>,
        12 name: u8,
    }

    LocalVar[24] {
        0 node: Node,
        14 flags: u16,
        16 value: Ptr,
        20 length: u32,
    }

    /// A directory of a shell's search path.
    PathNode[8] {
        0 next: Bptr<PathNode>,
        4 lock: Bptr<FileLock>,
    }

    DateStamp[12] {
        0 days: u32,
        4 minute: u32,
        8 tick: u32,
    }

    FileLock[20] {
        4 key: u32,
        8 access: i32,
        12 task: Ptr<MsgPort>,
        16 volume: Bptr<DosList>,
    }

    FileHandle[44] {
        4 interactive: DosBool,
        8 task: Ptr<MsgPort>,
        12 buffer: Bptr,
        16 pos: i32,
        20 end: i32,
        36 arg1: u32,
    }

    FileInfoBlock[260] {
        0 disk_key: u32,
        4 dir_entry_type: i32,
        8 file_name: u8,
        116 protection: u32,
        120 entry_type: i32,
        124 size: u32,
        128 num_blocks: u32,
        132 date: DateStamp,
        144 comment: u8,
        224 owner: u32,
    }

    /// A loaded hunk. The long before it holds the size of its allocation.
    Segment[8] {
        0 next: Bptr<Segment>,
        4 code: u8,
    }

    Process[228] {
        0 task: Task,
        92 port: MsgPort,
        128 seg_list: Bptr<u32>,
        132 stack_size: u32,
        136 glob_vec: Ptr,
        140 task_num: u32,
        144 stack_base: Bptr,
        148 result2: i32,
        152 current_dir: Bptr<FileLock>,
        156 cis: Bptr<FileHandle>,
        160 cos: Bptr<FileHandle>,
        164 console_task: Ptr<MsgPort>,
        168 file_system_task: Ptr<MsgPort>,
        172 cli: Bptr<Cli>,
        176 return_addr: Ptr,
        180 pkt_wait: Ptr,
        184 window_ptr: i32,
        188 home_dir: Bptr<FileLock>,
        192 flags: u32,
        196 exit_code: Ptr,
        200 exit_data: u32,
        204 arguments: Text,
        208 local_vars: List,
    }

    /// `CommandLineInterface`
    Cli[64] {
        0 result2: i32,
        4 set_name: Bptr,
        8 command_dir: Bptr<PathNode>,
        12 return_code: i32,
        16 command_name: Bptr,
        20 fail_level: i32,
        24 prompt: Bptr,
        28 standard_input: Bptr<FileHandle>,
        32 current_input: Bptr<FileHandle>,
        36 command_file: Bptr,
        44 background: DosBool,
        48 current_output: Bptr<FileHandle>,
        52 default_stack: u32,
        56 standard_output: Bptr<FileHandle>,
        60 module: Bptr<Segment>,
    }
}
