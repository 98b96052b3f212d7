//! Brings Motorola's syntax and `objdump`'s MIT syntax to one form: Motorola's, with every number in unsigned decimal.

const NAMES: [&str; 16] =
    ["d0", "d1", "d2", "d3", "d4", "d5", "d6", "d7", "a0", "a1", "a2", "a3", "a4", "a5", "a6", "sp"];

pub fn in_common_form(motorola: &str, mit: &str) -> (String, String) {
    let [(our_name, ours), (their_name, theirs)] =
        [motorola, mit].map(|text| text.split_once(' ').unwrap_or((text, "")));
    let theirs = theirs.replace('%', "").replace("fp", "a6");
    let mut ours: Vec<_> = operands(ours).into_iter().map(without_short_suffix).collect();
    let is_indexed = |position: usize| ours.get(position).is_some_and(|operand| operand.starts_with('('));
    let theirs = operands(&theirs).into_iter().enumerate();
    let mut theirs: Vec<_> = theirs.map(|(position, operand)| from_mit(operand, is_indexed(position))).collect();
    let mut our_name = our_name.replace('.', "");
    match their_name {
        // objdump has no DIVU.L <ea>,Dq, and writes a comma for a colon.
        "divull" | "divsll" if !motorola.contains(':') => {
            our_name.push('l');
            ours.push(ours[1].clone());
        }
        "cas2w" | "cas2l" => {
            theirs.iter_mut().for_each(|it| *it = it.strip_suffix("()").map_or(it.clone(), |n| format!("({n})")))
        }
        _ if their_name.starts_with("bf") => ours.iter_mut().for_each(|it| *it = it.replace(":32", ":0")),
        "bkpt" => theirs[0].insert(0, '#'),
        "movemw" | "moveml" => ours.iter_mut().chain(&mut theirs).for_each(spell_out_list),
        _ => {}
    }
    // objdump extends the sign of a byte or word immediate.
    let immediate_mask = match motorola.split([' ', '.']).nth(1).unwrap_or_default() {
        _ if their_name == "btst" => 0xFF,
        "b" => 0xFF,
        _ if ["stop", "pack", "unpk"].contains(&their_name) => 0xFFFF,
        "w" => 0xFFFF,
        _ => u32::MAX,
    };
    let finish = |name: &str, operands: Vec<String>| {
        format!("{name} {}", unsigned_decimal(&operands.join(","), immediate_mask).replace(':', ","))
    };
    (finish(&our_name, ours), finish(their_name, theirs))
}

/// Splits at the commas outside brackets. A bit field becomes an operand of its own.
fn operands(text: &str) -> Vec<&str> {
    let (mut depth, mut start, mut found) = (0, 0, Vec::new());
    for (at, character) in text.char_indices() {
        match character {
            '(' => depth += 1,
            ')' => depth -= 1,
            ',' | '{' | '}' if depth == 0 => found.push(&text[std::mem::replace(&mut start, at + 1)..at]),
            _ => {}
        }
    }
    found.push(&text[start..]);
    found.retain(|operand| !operand.is_empty());
    found
}

/// objdump does not show whether an absolute address is short; the length does.
fn without_short_suffix(operand: &str) -> String {
    let operand = operand.strip_suffix(".w").unwrap_or(operand);
    // Nor whether an index word is brief, so `8(a0,d0.w)` becomes `(8,a0,d0.w)`.
    match operand.split_once('(') {
        Some((displacement, rest)) if !displacement.is_empty() && rest.contains(',') => {
            format!("({displacement},{rest}")
        }
        _ => operand.into(),
    }
}

/// Only the radix tells a suppressed index from a plain displacement, and objdump does not mark the radix.
fn from_mit(operand: &str, is_indexed: bool) -> String {
    let Some((base, rest)) = operand.split_once('@') else { return operand.into() };
    let group = |text: &str| text.trim_matches(['(', ')']).replacen(':', ".", 1).replace(':', "*");
    let parts = |text: &str| {
        let text = group(text);
        text.split_once(',')
            .map_or((text.clone(), String::new()), |(number, index)| (number.into(), format!(",{index}")))
    };
    let hex = |number: String| if number.starts_with("0x") { number } else { format!("${number}") };
    let after_comma = if base.is_empty() { String::new() } else { format!(",{base}") };
    match (rest, rest.split_once('@')) {
        ("", _) => format!("({base})"),
        ("+", _) => format!("({base})+"),
        ("-", _) => format!("-({base})"),
        (_, Some((inner, outer))) => {
            let ((inner, pre), (outer, post)) = (parts(inner), parts(outer));
            format!("([{}{after_comma}{pre}]{post},{})", hex(inner), hex(outer))
        }
        _ if is_indexed => format!("({}{after_comma}{})", hex(parts(rest).0), parts(rest).1),
        _ => format!("{}({base})", group(rest)),
    }
}

fn spell_out_list(operand: &mut String) {
    let number = |name| NAMES.iter().position(|known| *known == name);
    let range = |range| {
        let (first, last) = str::split_once(range, '-').unwrap_or((range, range));
        Some(NAMES[number(first)?..=number(last)?].join("/"))
    };
    if let Some(ranges) = operand.split('/').map(range).collect::<Option<Vec<_>>>() {
        *operand = ranges.join("/");
    }
}

fn unsigned_decimal(text: &str, immediate_mask: u32) -> String {
    let pieces = text.split_inclusive(['(', ')', '[', ']', ',', ':']).map(|piece| {
        let body = piece.trim_end_matches(['(', ')', '[', ']', ',', ':']);
        let (number, mask) = body.strip_prefix('#').map_or((body, u32::MAX), |number| (number, immediate_mask));
        let value = match number.strip_prefix('$').or(number.strip_prefix("0x")) {
            Some(digits) => i128::from_str_radix(digits, 16),
            None => number.parse(),
        };
        value.map_or(piece.into(), |value| piece.replacen(number, &(value as u32 & mask).to_string(), 1))
    });
    pieces.collect()
}
