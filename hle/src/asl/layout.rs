//! Where each control goes. The lists, which come first, take the height that the rows below them leave.

use super::form::{Control, Form, Id, Widget};

const GAP: [i32; 2] = [4, 2];
/// What a gadget's frame adds to the height of its text.
const FRAME_HEIGHT: i32 = 6;
/// This fits the tallest font that is offered, unless a program asks for taller ones.
const SAMPLE_HEIGHT: i32 = 28;
const CHECKBOX: [i32; 2] = [26, 11];
/// In characters.
const MIN_WIDTH: i32 = 34;
const MAX_LINE_WIDTH: usize = 80;
const MIN_LINES: i32 = 3;
const NARROW_WIDTH: i32 = 7;
/// The room for a slider's level.
const LEVEL_WIDTH: i32 = 5;

fn rows(form: &Form) -> Vec<Vec<&Control>> {
    let rows = form.0.chunk_by(|_, next| next.shares_row);
    let rows = rows.map(|row| row.iter().filter(|control| control.is_shown).collect::<Vec<_>>());
    rows.filter(|row| !row.is_empty()).collect()
}

/// The height of a control, with the gap above it. For a list it is the minimum.
fn height(control: &Control, cell: [i32; 2]) -> i32 {
    GAP[1]
        + match control.widget {
            Widget::List => MIN_LINES * cell[1] + FRAME_HEIGHT,
            Widget::Sample => SAMPLE_HEIGHT,
            Widget::Line => cell[1],
            Widget::Checkbox => CHECKBOX[1].max(cell[1]),
            _ => cell[1] + FRAME_HEIGHT,
        }
}

/// The room that a label takes to the left of its gadget.
fn label_width(control: &Control, cell: [i32; 2]) -> i32 {
    match control.label.chars().count().min(32) as i32 {
        length @ 1.. if control.widget != Widget::Button => length * cell[0] + 2 * GAP[0],
        _ => 0,
    }
}

pub fn least_size(form: &Form, cell: [i32; 2]) -> [i32; 2] {
    let buttons = form.0.iter().filter(|control| control.widget == Widget::Button);
    let buttons = buttons.map(|button| button_width(button, cell) + GAP[0]).sum::<i32>() + GAP[0];
    let lines = form.0.iter().filter(|control| control.widget == Widget::Line);
    let columns = lines.map(|line| line.text.chars().count().min(MAX_LINE_WIDTH) as i32 + 1).fold(MIN_WIDTH, i32::max);
    [buttons.max(columns * cell[0]), rows(form).iter().map(|row| height(row[0], cell)).sum::<i32>() + GAP[1]]
}

fn button_width(button: &Control, cell: [i32; 2]) -> i32 {
    button.label.chars().count().clamp(NARROW_WIDTH as usize, 32) as i32 * cell[0] + 2 * GAP[0]
}

/// The box of each control that is shown, within an area.
pub fn place(form: &Form, cell: [i32; 2], [left, top, width, total_height]: [i32; 4]) -> Vec<(Id, [i32; 4])> {
    let (rows, spare) = (rows(form), (total_height - least_size(form, cell)[1]).max(0));
    let alone = rows.iter().filter(|row| row.len() == 1).map(|row| label_width(row[0], cell));
    let (margin, mut top, mut boxes) = (alone.max().unwrap_or(0), top, Vec::new());
    for row in &rows {
        let height = height(row[0], cell) + if row[0].widget == Widget::List { spare } else { 0 };
        let mut left = left + GAP[0];
        for (control, (width, gap)) in row.iter().zip(columns(row, cell, width - 2 * GAP[0])) {
            let label = label_width(control, cell);
            let label = if row.len() == 1 && label != 0 { margin } else { label };
            let size = match control.widget {
                Widget::Checkbox => CHECKBOX,
                Widget::Slider => [width - label - LEVEL_WIDTH * cell[0], height - GAP[1]],
                _ => [width - label, height - GAP[1]],
            };
            boxes.push((control.id, [left + label, top + GAP[1], size[0].max(CHECKBOX[0]), size[1]]));
            left += width + gap;
        }
        top += height;
    }
    boxes
}

/// The width of each control of a row with its label, and the gap after it.
fn columns(row: &[&Control], cell: [i32; 2], width: i32) -> Vec<(i32, i32)> {
    let fixed = |control: &Control| match (control.widget, control.id) {
        (Widget::Button, _) => Some(button_width(control, cell)),
        (Widget::Checkbox, _) if row.len() > 1 => Some(label_width(control, cell) + CHECKBOX[0]),
        (_, Id::Sizes | Id::Size) => Some(NARROW_WIDTH * cell[0]),
        _ => None,
    };
    let (gaps, stretching) = (row.len() as i32 - 1, row.iter().filter(|it| fixed(it).is_none()).count() as i32);
    let rest = width - row.iter().filter_map(|control| fixed(control)).sum::<i32>();
    let gap = if stretching == 0 { rest / gaps.max(1) } else { GAP[0] };
    row.iter().map(|control| (fixed(control).unwrap_or((rest - gaps * gap) / stretching.max(1)), gap)).collect()
}
