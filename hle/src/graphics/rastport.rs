//! A rastport's pens, modes and masks.

use super::canvas::Canvas;
use super::font::set_font;
use super::raster_types::*;
use super::rectangles::Rect;
use crate::prelude::*;
use crate::utility::tags;

type Rp = Ptr<RastPort>;

declare! {
    functions {
        -198 InitRastPort(rp: Rp = A1) -> () = init_rast_port;
        -240 Move(rp: Rp = A1, x: i16 = D0, y: i16 = D1) -> () = move_to;
        -342 SetAPen(rp: Rp = A1, pen: u8 = D0) -> () = set_a_pen;
        -348 SetBPen(rp: Rp = A1, pen: u8 = D0) -> () = set_b_pen;
        -354 SetDrMd(rp: Rp = A1, mode: u8 = D0) -> () = set_dr_md;
        -858 GetAPen(rp: Rp = A0) -> u8 = |os: &mut Context, rp: Rp| os.get(rp.fg_pen());
        -864 GetBPen(rp: Rp = A0) -> u8 = |os: &mut Context, rp: Rp| os.get(rp.bg_pen());
        -870 GetDrMd(rp: Rp = A0) -> u8 = |os: &mut Context, rp: Rp| os.get(rp.draw_mode());
        -876 GetOutlinePen(rp: Rp = A0) -> u8 = |os: &mut Context, rp: Rp| os.get(rp.aol_pen());
        -894 SetABPenDrMd(rp: Rp = A1, a_pen: u8 = D0, b_pen: u8 = D1, mode: u8 = D2) -> () = set_ab_pen_dr_md;
        -978 SetOutlinePen(rp: Rp = A0, pen: u8 = D0) -> u8 = set_outline_pen;
        -984 SetWriteMask(rp: Rp = A0, mask: u8 = D0) -> bool = set_write_mask;
        -990 SetMaxPen(rp: Rp = A0, pen: u32 = D0) -> () = set_max_pen;
        -1038 SetRPAttrsA(rp: Rp = A0, tags: Ptr = A1) -> () = set_rp_attrs;
        -1044 GetRPAttrsA(rp: Rp = A0, tags: Ptr = A1) -> () = get_rp_attrs;
    }
}

const RPTAG_FONT: u32 = 0x8000_0000;
const RPTAG_A_PEN: u32 = 0x8000_0002;
const RPTAG_B_PEN: u32 = 0x8000_0003;
const RPTAG_DR_MD: u32 = 0x8000_0004;
const RPTAG_OUTLINE_PEN: u32 = 0x8000_0005;
const RPTAG_WRITE_MASK: u32 = 0x8000_0006;
const RPTAG_MAX_PEN: u32 = 0x8000_0007;
const RPTAG_DRAW_BOUNDS: u32 = 0x8000_0008;

/// What a set and a clear bit of a pattern, template or glyph do to a pixel.
#[derive(Clone, Copy, Debug)]
pub struct Pens {
    pub foreground: u8,
    pub background: u8,
    pub mode: u8,
}

impl Pens {
    pub fn of(os: &Context, rp: Rp) -> Self {
        Self { foreground: os.get(rp.fg_pen()), background: os.get(rp.bg_pen()), mode: os.get(rp.draw_mode()) }
    }

    pub fn plain(pen: u8) -> Self {
        Self { foreground: pen, background: pen, mode: JAM2 }
    }

    pub fn complements(self) -> bool {
        self.mode & COMPLEMENT != 0
    }

    /// The minterm for a plane, with the pattern as channel B.
    pub fn minterm(self, plane: usize) -> u8 {
        // Each of these is two bits: the new pixel where the old one is set, and then where it is clear.
        const KEEP: u8 = 0b10;
        const INVERT: u8 = 0b01;
        let jam = |pen: u8| (pen >> plane & 1) * 0b11;
        let (set, clear) = match self.mode {
            _ if self.complements() => (INVERT, KEEP),
            mode if mode & JAM2 != 0 => (jam(self.foreground), jam(self.background)),
            _ => (jam(self.foreground), KEEP),
        };
        0x0A | if self.mode & INVERSVID == 0 { set << 6 | clear << 4 } else { clear << 6 | set << 4 }
    }
}

pub fn init_rast_port(os: &mut Context, rp: Rp) {
    os.clear(rp, RastPort::SIZE);
    os.set(rp.mask(), 0xFF);
    os.set(rp.aol_pen(), 0xFF);
    os.set(rp.line_ptrn(), 0xFFFF);
    set_ab_pen_dr_md(os, rp, 0xFF, 0, JAM2);
    set_font(os, rp, super::font::default_font(os));
}

fn restart_line(os: &mut Context, rp: Rp) {
    os.set(rp.lin_pat_cnt(), 15);
    os.set_bits(rp.flags(), FRST_DOT);
}

pub fn move_to(os: &mut Context, rp: Rp, x: i16, y: i16) {
    os.set(rp.cp_x(), x);
    os.set(rp.cp_y(), y);
    restart_line(os, rp);
}

pub fn set_ab_pen_dr_md(os: &mut Context, rp: Rp, a_pen: u8, b_pen: u8, mode: u8) {
    os.set(rp.fg_pen(), a_pen);
    os.set(rp.bg_pen(), b_pen);
    set_dr_md(os, rp, mode);
}

pub fn set_a_pen(os: &mut Context, rp: Rp, pen: u8) {
    os.set(rp.fg_pen(), pen);
    pens_changed(os, rp);
}

pub fn set_b_pen(os: &mut Context, rp: Rp, pen: u8) {
    os.set(rp.bg_pen(), pen);
    pens_changed(os, rp);
}

pub fn set_dr_md(os: &mut Context, rp: Rp, mode: u8) {
    os.set(rp.draw_mode(), mode);
    pens_changed(os, rp);
}

fn pens_changed(os: &mut Context, rp: Rp) {
    let pens = Pens::of(os, rp);
    os.write_block(rp.minterms(), &std::array::from_fn::<_, 8, _>(|plane| pens.minterm(plane)));
    restart_line(os, rp);
    os.charge(100);
}

fn set_outline_pen(os: &mut Context, rp: Rp, pen: u8) -> u8 {
    os.set_bits(rp.flags(), AREAOUTLINE);
    os.replace(rp.aol_pen(), pen)
}

fn set_write_mask(os: &mut Context, rp: Rp, mask: u8) -> bool {
    os.set(rp.mask(), mask);
    true
}

fn set_max_pen(os: &mut Context, rp: Rp, pen: u32) {
    if pen != 0 {
        os.set(rp.mask(), (u32::MAX >> pen.leading_zeros()) as u8);
    }
}

fn set_rp_attrs(os: &mut Context, rp: Rp, list: Ptr) -> Result<()> {
    for item in tags::items(os, list.cast())? {
        let data: u32 = os.get(item.data());
        match os.get(item.tag()) {
            RPTAG_FONT => set_font(os, rp, Ptr::at(data)),
            RPTAG_A_PEN => set_a_pen(os, rp, data as u8),
            RPTAG_B_PEN => set_b_pen(os, rp, data as u8),
            RPTAG_DR_MD => set_dr_md(os, rp, data as u8),
            RPTAG_OUTLINE_PEN => _ = set_outline_pen(os, rp, data as u8),
            RPTAG_WRITE_MASK => os.set(rp.mask(), data as u8),
            RPTAG_MAX_PEN => set_max_pen(os, rp, data),
            _ => {}
        }
    }
    Ok(())
}

fn get_rp_attrs(os: &mut Context, rp: Rp, list: Ptr) -> Result<()> {
    for item in tags::items(os, list.cast())? {
        let answer = Ptr::<u32>::at(os.get(item.data()));
        let value = match os.get(item.tag()) {
            RPTAG_FONT => os.get(rp.font()).address(),
            RPTAG_A_PEN => os.get(rp.fg_pen()).into(),
            RPTAG_B_PEN => os.get(rp.bg_pen()).into(),
            RPTAG_DR_MD => os.get(rp.draw_mode()).into(),
            RPTAG_OUTLINE_PEN => os.get(rp.aol_pen()).into(),
            RPTAG_WRITE_MASK => os.get(rp.mask()).into(),
            RPTAG_MAX_PEN => 0xFF >> os.get(rp.mask()).leading_zeros(),
            RPTAG_DRAW_BOUNDS => {
                let canvas = Canvas::of(os, rp)?;
                let parts = canvas.pieces.iter().filter_map(|piece| piece.area.meet(canvas.bounds));
                parts.reduce(Rect::hull).unwrap_or_default().write(os, answer.cast());
                continue;
            }
            _ => continue,
        };
        os.set(answer, value);
    }
    Ok(())
}
