/* The scalar fields of the system's public structures, with the names, offsets and sizes of the includes. */
struct field {
    const char *name;
    u16 offset, size;
};

static const struct field exec_base[] = {
    {"SoftVer", 34, 2}, {"LowMemChkSum", 36, 2}, {"ChkBase", 38, 4}, {"ColdCapture", 42, 4}, {"CoolCapture", 46, 4},
    {"WarmCapture", 50, 4}, {"SysStkUpper", 54, 4}, {"SysStkLower", 58, 4}, {"MaxLocMem", 62, 4}, {"DebugEntry", 66, 4},
    {"DebugData", 70, 4}, {"AlertData", 74, 4}, {"MaxExtMem", 78, 4}, {"ChkSum", 82, 2}, {"ThisTask", 276, 4},
    {"IdleCount", 280, 4}, {"DispCount", 284, 4}, {"Quantum", 288, 2}, {"Elapsed", 290, 2}, {"SysFlags", 292, 2},
    {"IDNestCnt", 294, 1}, {"TDNestCnt", 295, 1}, {"AttnFlags", 296, 2}, {"AttnResched", 298, 2},
    {"ResModules", 300, 4}, {"TaskTrapCode", 304, 4}, {"TaskExceptCode", 308, 4}, {"TaskExitCode", 312, 4},
    {"TaskSigAlloc", 316, 4}, {"TaskTrapAlloc", 320, 2}, {"VBlankFrequency", 530, 1}, {"PowerSupplyFrequency", 531, 1},
    {"KickMemPtr", 546, 4}, {"KickTagPtr", 550, 4}, {"KickCheckSum", 554, 4}, {"ex_LaunchPoint", 560, 4},
    {"ex_RamLibPrivate", 564, 4}, {"ex_EClockFrequency", 568, 4}, {"ex_CacheControl", 572, 4}, {"ex_TaskID", 576, 4},
    {"ex_MMULock", 600, 4}, {"ex_MemHandler", 628, 4}, {"LastAlert", 514, 4}, {0},
};

static const struct field dos_library[] = {
    {"dl_Root", 34, 4}, {"dl_GV", 38, 4}, {"dl_A2", 42, 4}, {"dl_A5", 46, 4}, {"dl_A6", 50, 4}, {"dl_Errors", 54, 4},
    {"dl_TimeReq", 58, 4}, {"dl_UtilityBase", 62, 4}, {"dl_IntuitionBase", 66, 4}, {0},
};

static const struct field root_node[] = {
    {"rn_TaskArray", 0, 4}, {"rn_ConsoleSegment", 4, 4}, {"rn_RestartSeg", 20, 4}, {"rn_Info", 24, 4},
    {"rn_FileHandlerSegment", 28, 4}, {"rn_BootProc", 44, 4}, {"rn_ShellSegment", 48, 4}, {"rn_Flags", 52, 4},
    {"rn_Time.ds_Tick", 16, 4}, {0},
};

static const struct field dos_info[] = {
    {"di_McName", 0, 4}, {"di_DevInfo", 4, 4}, {"di_Devices", 8, 4}, {"di_Handlers", 12, 4}, {"di_NetHand", 16, 4}, {0},
};

static const struct field task_fields[] = {
    {"tc_Flags", 14, 1}, {"tc_State", 15, 1}, {"tc_IDNestCnt", 16, 1}, {"tc_TDNestCnt", 17, 1}, {"tc_SigAlloc", 18, 4},
    {"tc_SigWait", 22, 4}, {"tc_SigRecvd", 26, 4}, {"tc_SigExcept", 30, 4}, {"tc_TrapAlloc", 34, 2},
    {"tc_TrapAble", 36, 2}, {"tc_ExceptData", 38, 4}, {"tc_ExceptCode", 42, 4}, {"tc_TrapData", 46, 4},
    {"tc_TrapCode", 50, 4}, {"tc_SPReg", 54, 4}, {"tc_SPLower", 58, 4}, {"tc_SPUpper", 62, 4}, {"tc_Switch", 66, 4},
    {"tc_Launch", 70, 4}, {"tc_UserData", 88, 4}, {0},
};

static const struct field process_fields[] = {
    {"pr_SegList", 128, 4}, {"pr_StackSize", 132, 4}, {"pr_GlobVec", 136, 4}, {"pr_TaskNum", 140, 4},
    {"pr_StackBase", 144, 4}, {"pr_Result2", 148, 4}, {"pr_CurrentDir", 152, 4}, {"pr_CIS", 156, 4}, {"pr_COS", 160, 4},
    {"pr_ConsoleTask", 164, 4}, {"pr_FileSystemTask", 168, 4}, {"pr_CLI", 172, 4}, {"pr_ReturnAddr", 176, 4},
    {"pr_PktWait", 180, 4}, {"pr_WindowPtr", 184, 4}, {"pr_HomeDir", 188, 4}, {"pr_Flags", 192, 4},
    {"pr_ExitCode", 196, 4}, {"pr_ExitData", 200, 4}, {"pr_Arguments", 204, 4}, {"pr_ShellPrivate", 220, 4},
    {"pr_CES", 224, 4}, {0},
};

static const struct field cli_fields[] = {
    {"cli_Result2", 0, 4}, {"cli_SetName", 4, 4}, {"cli_CommandDir", 8, 4}, {"cli_ReturnCode", 12, 4},
    {"cli_CommandName", 16, 4}, {"cli_FailLevel", 20, 4}, {"cli_Prompt", 24, 4}, {"cli_StandardInput", 28, 4},
    {"cli_CurrentInput", 32, 4}, {"cli_CommandFile", 36, 4}, {"cli_Interactive", 40, 4}, {"cli_Background", 44, 4},
    {"cli_CurrentOutput", 48, 4}, {"cli_DefaultStack", 52, 4}, {"cli_StandardOutput", 56, 4}, {"cli_Module", 60, 4},
    {0},
};

static const struct field gfx_base[] = {
    {"ActiView", 34, 4}, {"copinit", 38, 4}, {"cia", 42, 4}, {"blitter", 46, 4}, {"LOFlist", 50, 4}, {"SHFlist", 54, 4},
    {"blthd", 58, 4}, {"blttl", 62, 4}, {"bsblthd", 66, 4}, {"bsblttl", 70, 4}, {"DefaultFont", 154, 4},
    {"Modes", 158, 2}, {"VBlank", 160, 1}, {"Debug", 161, 1}, {"BeamSync", 162, 2}, {"system_bplcon0", 164, 2},
    {"SpriteReserved", 166, 1}, {"Flags", 168, 2}, {"BlitLock", 170, 2}, {"BlitNest", 172, 2}, {"BlitOwner", 188, 4},
    {"DisplayFlags", 206, 2}, {"SimpleSprites", 208, 4}, {"MaxDisplayRow", 212, 2}, {"MaxDisplayColumn", 214, 2},
    {"NormalDisplayRows", 216, 2}, {"NormalDisplayColumns", 218, 2}, {"NormalDPMX", 220, 2}, {"NormalDPMY", 222, 2},
    {"LastChanceMemory", 224, 4}, {"LCMptr", 228, 4}, {"MicrosPerLine", 232, 2}, {"MinDisplayColumn", 234, 2},
    {"ChipRevBits0", 236, 1}, {"MemType", 237, 1}, {"monitor_id", 242, 2}, {"hash_table", 346, 4},
    {"current_tot_rows", 350, 2}, {"current_tot_cclks", 352, 2}, {"control_delta_pal", 376, 2},
    {"control_delta_ntsc", 378, 2}, {"current_monitor", 380, 4}, {"default_monitor", 398, 4},
    {"MonitorListSemaphore", 402, 4}, {"DisplayInfoDataBase", 406, 4}, {"TopLine", 410, 2},
    {"ActiViewCprSemaphore", 412, 4}, {"UtilBase", 416, 4}, {"ExecBase", 420, 4}, {"bwshifts", 424, 4},
    {"StrtFetchMasks", 428, 4}, {"StopFetchMasks", 432, 4}, {"Overrun", 436, 4}, {"RealStops", 440, 4},
    {"SpriteWidth", 444, 2}, {"SpriteFMode", 446, 2}, {"SoftSprites", 448, 1}, {"arraywidth", 449, 1},
    {"DefaultSpriteWidth", 450, 2}, {"SprMoveDisable", 452, 1}, {"WantChips", 453, 1}, {"BoardMemType", 454, 1},
    {"Bugs", 455, 1}, {"gb_LayersBase", 456, 4}, {"ColorMask", 460, 4}, {"IVector", 464, 4}, {"IData", 468, 4},
    {"SpecialCounter", 472, 4}, {"DBList", 476, 4}, {"MonitorFlags", 480, 2}, {"ScanDoubledSprites", 482, 1},
    {"BP3Bits", 483, 1}, {"MonitorVBlank", 484, 4}, {"natural_monitor", 488, 4}, {"ProgData", 492, 4},
    {"ExtSprites", 496, 1}, {"GfxFlags", 498, 2}, {"VBCounter", 500, 4}, {"HashTableSemaphore", 504, 4},
    {"ChunkyToPlanarPtr", 508, 4}, {0},
};

static const struct field intuition_base[] = {
    {"ActiveWindow", 52, 4}, {"ActiveScreen", 56, 4}, {"FirstScreen", 60, 4}, {"Flags", 64, 4}, {"MouseY", 68, 2},
    {"MouseX", 70, 2}, {"Seconds", 72, 4}, {"Micros", 76, 4}, {0},
};
