//! A comparison in words, which the report shows as well as the front end.

use std::fmt::Write;

use spellbound_picture::compare::Rect;

use super::summary::{PictureSummary, Summary};
use crate::context::Context;
use crate::setting::Setting;

/// With more strays than this and no other difference, one picture is probably cropped.
const MIN_CROPPED_PIXELS: usize = 100;

impl Summary {
    /// The verdict, how the pictures were aligned, and any advice. Each line ends with a newline.
    pub fn describe(&self, context: &Context) -> String {
        let within = self.tolerance.map(|limit| format!(", within a tolerance of {limit}")).unwrap_or_default();
        let mut text = match self.equal {
            true => format!("equal: {} pixels compared{within}\n", self.compared),
            false => format!("different: {}\n", self.describe_count()),
        };
        for PictureSummary { name, differences, .. } in &self.pictures {
            text.extend(differences.map(|bounds| format!("  where: {} in {name}\n", place(bounds))));
        }
        if self.largest_difference > 0 {
            let what = if self.compared_indices { "an index" } else { "a gun" };
            _ = writeln!(text, "  largest difference in {what}: {}", self.largest_difference);
        }
        match self.compared_indices {
            true => text += "  palette indices were compared, not colours\n",
            false => text += &self.describe_alignment(),
        }
        if self.left_out > 0 {
            _ = writeln!(text, "  left out: {} pixels, as asked", self.left_out);
        }
        for PictureSummary { name, strays, .. } in self.pictures.iter().filter(|picture| picture.strays > 0) {
            let cause = "which cannot be put down to border or blanking";
            _ = writeln!(text, "  only in {name}: {strays} of the differing pixels, {cause}");
        }
        text.extend(self.advice(context).map(|advice| format!("  {advice}\n")));
        text
    }

    pub(super) fn describe_count(&self) -> String {
        let verb = if self.differing == 1 { "differs" } else { "differ" };
        format!("{} of {} pixels {verb}", self.differing, self.compared)
    }

    pub(super) fn describe_alignment(&self) -> String {
        let names = self.pictures.each_ref().map(|picture| &picture.name);
        let ([across, down], [x, y]) = (self.scale.map(rounded), self.offset.map(rounded));
        let mut text = format!("  scale: {across} across and {down} down, from {} to {}", names[0], names[1]);
        if let Some(doubled) = [0.5, 2.0].iter().position(|&scale| scale == self.scale[1]) {
            _ = write!(text, "; lines are doubled in {}", names[doubled]);
        }
        _ = writeln!(text, "\n  offset: {x},{y}{}", if self.aligned { "" } else { " (assumed: no edges line up)" });
        match self.pictures.iter().position(|picture| picture.treatment.times_16) {
            Some(n) => _ = writeln!(text, "  colours: 4-bit guns x16 in {}, x17 in {}", names[n], names[1 - n]),
            None => text += "  colours: expanded alike\n",
        }
        for &PictureSummary { ref name, treatment, overlap, margin, overscan, .. } in &self.pictures {
            if treatment.scanlines {
                let checked = "which were checked against the rows that they double";
                _ = writeln!(text, "  scanlines: {name} has dark rows, {checked}");
            }
            if treatment.resampled {
                _ = writeln!(text, "  resampled: each pixel of {name} may be any blend of those around it");
            }
            if margin > 0 {
                _ = writeln!(text, "  shared: {} of {name}", place(overlap));
            }
            if overscan > 0 {
                _ = writeln!(text, "  overscan: {overscan} pixels of detail in {name} are beyond the other's edge");
            }
        }
        if let blanked @ 1.. = self.blanked {
            _ = writeln!(text, "  blanking: {blanked} pixels are blank in one picture and plain border in the other");
        }
        text
    }

    fn advice(&self, context: &Context) -> Option<String> {
        let strays = self.pictures[0].strays + self.pictures[1].strays;
        let in_the_overlap = self.differing - strays;
        if let Some([x, y]) = self.moved {
            let offset = context.setting_as(Setting::Offset, format_args!("{x},{y}"));
            Some(format!("The contents have moved by {x},{y}. If that is no fault, give {offset}."))
        } else if self.equal || self.compared_indices {
            None
        } else if in_the_overlap == 0 && self.aligned && strays > MIN_CROPPED_PIXELS {
            let region = context.setting_as(Setting::Region, self.pictures[0].overlap);
            Some(format!("All that both show is equal. If one is cropped, give {region}."))
        } else if self.tolerance.is_none() && (!self.aligned || 4 * in_the_overlap > self.compared) {
            let tolerance = context.setting_as(Setting::Tolerance, "N");
            Some(format!("If one was rescaled or saved as a JPEG, give {tolerance}."))
        } else {
            None
        }
    }
}

fn place(rect: Rect) -> String {
    match (rect.width, rect.height) {
        (1, 1) => format!("{},{}", rect.x, rect.y),
        (width, height) => format!("{width}x{height} at {},{}", rect.x, rect.y),
    }
}

/// Rounds to three decimal places. Adding zero turns -0 into 0.
fn rounded(value: f64) -> f64 {
    (value * 1000.0).round() / 1000.0 + 0.0
}
