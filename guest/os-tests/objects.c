/* A window of BOOPSI gadgets, whose notifications are printed until Escape is pressed. The slider feeds the number. */
#include "boopsi.h"

void test(void)
{
    open_libraries();
    u32 screen = OpenScreenTags(SA_Depth, 2, SA_DisplayID, HIRES, SA_Quiet, 1, SA(26), &(u16){0xffff});
    u32 info = GetScreenDrawInfo(screen), frame = NewObject(0, "frameiclass", IA_FrameType, 1), first = 0;
    u32 *top_to_number = TAGS(PGA_Top, STRINGA_LongVal), *number_to_code = TAGS(STRINGA_LongVal, ICSPECIAL_CODE);
    u32 *id_to_code = TAGS(GA_ID, ICSPECIAL_CODE);
    u32 number = NewObject(0, "strgclass", GA_Previous, &first, GA_Top, 20, GA_Height, 8, STRINGA_LongVal, 0, GA_ID, 1,
                           ICA_TARGET, -1, ICA_MAP, number_to_code);
    u32 slider = NewObject(0, "propgclass", GA_Previous, number, GA_Top, 40, GA_Width, 200, GA_Height, 10,
                           PGA_Freedom, 2, PGA_Total, 50, PGA_Visible, 10, ICA_TARGET, number, ICA_MAP, top_to_number,
                           GA_ID, 2);
    u32 group = NewObject(0, "groupgclass", GA_Previous, slider, GA_Top, 60);
    DoMethod(group, OM_ADDMEMBER, NewObject(0, "frbuttonclass", GA_Image, frame, GA_Text, "Disabled", GA_Disabled, 1,
                                            GA_ID, 3, ICA_TARGET, -1, ICA_MAP, id_to_code));
    DoMethod(group, OM_ADDMEMBER, NewObject(0, "frbuttonclass", GA_Left, 100, GA_Image, frame, GA_Text, "Button",
                                            GA_ID, 4, ICA_TARGET, -1, ICA_MAP, id_to_code));
    u32 arrow = NewObject(0, "sysiclass", SYSIA_Which, 11, SYSIA_DrawInfo, info);
    NewObject(0, "buttongclass", GA_Previous, group, GA_Top, 80, GA_Image, arrow, GA_ID, 5, GA_RelVerify, 1);
    u32 window = OpenWindowTags(WA_CustomScreen, screen, WA_Gadgets, first, WA_IDCMP, 0xa00040,
                                WA_Flags, BORDERLESS | ACTIVATE, WA(0x35), 1);
    for (u32 code = 0; code != 27;) {
        WaitPort(L(window, 86));
        u32 message = GetMsg(L(window, 86));
        code = W(message, 24);
        if (L(message, 20) == 0x800000)
            Printf("update %ld\n", (short)code);
        else if (L(message, 20) == 0x40)
            Printf("up %ld\n", W(L(message, 28), 38));
        ReplyMsg(message);
    }
    Printf("number %ld\n", attribute(number, STRINGA_LongVal));
}
