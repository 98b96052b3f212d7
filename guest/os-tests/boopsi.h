/* What the tests of BOOPSI share. Methods are invoked as amiga.lib does it, straight through the class's hook. */
#include "screens.h"

#define IA(number) (0x80020000 + (number))
#define GA(number) (0x80030000 + (number))
enum { OM_NEW = 0x101, OM_DISPOSE, OM_SET, OM_GET, OM_ADDTAIL, OM_REMOVE, OM_NOTIFY, OM_UPDATE, OM_ADDMEMBER };
enum { IM_DRAW = 0x202, IM_HITTEST, IM_ERASE, IM_DRAWFRAME = 0x206, IM_FRAMEBOX };
enum { IA_Left = IA(1), IA_Top, IA_Width, IA_Height, IA_FGPen, IA_BGPen, IA_Data, SYSIA_Which = IA(13) };
enum { IA_APattern = IA(16), IA_Recessed = IA(21), IA_EdgesOnly = IA(23), SYSIA_DrawInfo, IA_FrameType = IA(27) };
enum { GA_Left = GA(1), GA_Top = GA(3), GA_Width = GA(5), GA_RelWidth, GA_Height, GA_Text = GA(9), GA_Image };
enum { GA_Disabled = GA(14), GA_ID = GA(16), GA_RelVerify = GA(22), GA_Previous = GA(31), GA_DrawInfo = GA(33) };
enum { PGA_Freedom = GA(0x1001), PGA_Total = GA(0x1007), PGA_Visible, PGA_Top };
enum { STRINGA_MaxChars = GA(0x2001), STRINGA_LongVal = GA(0x2011), STRINGA_TextVal };
enum { ICA_TARGET = 0x80040001, ICA_MAP, ICSPECIAL_CODE };

#define NewObject(class, name, ...) INT(-636, .a0 = class, .a1 = name, .a2 = TAGS(__VA_ARGS__))
#define DisposeObject(object) INT(-642, .a0 = object)
#define SetAttrs(object, ...) INT(-648, .a0 = object, .a1 = TAGS(__VA_ARGS__))
#define GetScreenDrawInfo(screen) INT(-690, .a0 = screen)
#define DrawImageState(rp, image, x, y, state, info) \
    INT(-618, .a0 = rp, .a1 = image, .d0 = x, .d1 = y, .d2 = state, .a2 = info)
#define DoMethod(object, ...) coerce(L(object, -4), object, (u32)(u32[]){__VA_ARGS__})

static u32 coerce(u32 class, u32 object, u32 message)
{
    return call_vector(L(class, 8), &(struct registers){.a0 = class, .a2 = object, .a1 = message});
}

static u32 attribute(u32 object, u32 tag)
{
    u32 value = 0xdead;
    INT(-654, .d0 = tag, .a0 = object, .a1 = &value);
    return value;
}
