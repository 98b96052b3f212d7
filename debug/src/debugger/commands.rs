//! Every command, with its help.

use super::{Debugger, Error, Outcome, editing, files, no_arguments, reversing, running, stops, views, why};

pub struct Command {
    /// Its name, and then its other names.
    pub names: &'static [&'static str],
    pub arguments: &'static str,
    /// The first line is the summary.
    pub help: &'static str,
    pub run: fn(&mut Debugger, &str) -> Outcome,
    /// An empty line after it means it again.
    pub repeats: bool,
}

impl Command {
    pub const fn new(
        names: &'static [&'static str],
        arguments: &'static str,
        help: &'static str,
        run: fn(&mut Debugger, &str) -> Outcome,
    ) -> Self {
        Self { names, arguments, help, run, repeats: false }
    }

    pub const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    fn usage(&self) -> String {
        let gap = if self.arguments.starts_with("[/") { "" } else { " " };
        format!("{}{gap}{}", self.names[0], self.arguments)
    }
}

const GENERAL: &[Command] = &[
    Command::new(&["help", "h", "?"], "[COMMAND|expressions]", "List the commands, or explain one", help),
    Command::new(&["echo"], "TEXT", "Print a line of text", |debugger, text| debugger.say_all(vec![text.into()])),
    Command::new(&["quit", "q", "exit", "detach"], "", "Leave the debugger", |debugger, text| {
        no_arguments(text).map(|()| debugger.has_quit = true)
    }),
];

const GROUPS: [(&str, &[&[Command]]); 7] = [
    ("Running", &[running::COMMANDS]),
    ("Going back", &[reversing::COMMANDS]),
    ("Stopping", &[stops::COMMANDS]),
    ("Looking", &[views::COMMANDS, why::COMMANDS]),
    ("Looking at the system", &[views::SYSTEM_COMMANDS]),
    ("Changing and keeping", &[editing::COMMANDS, files::COMMANDS]),
    ("General", &[GENERAL]),
];

const EXPRESSIONS: &str = "\
An expression or a location is made of these, with C's operators. Values have 32 bits; comparison is signed.
  30  0x1e  $1e  0b11110       numbers; $d0 and $a0 are registers, as in GDB
  d0-d7 a0-a7 sp pc sr ccr     registers, and usp ssp vbr cacr
  xf nf zf vf cf               the flags, as 0 or 1
  frame vpos hpos              the frame and the beam, and the counts: cycles instructions blits
  math.library+0x182           an offset from the start of a file's first hunk
  math.library:-36             the function that a library's vector leads to
  dos.library:Open  AllocMem   an OS function
  Project  Flight:main         a symbol of a loaded file
  BLTSIZE  CIAA_PRA            the address of a chip register
  vertex[3].z  point.x  &it    a variable of the notes or of \"let\", its parts, and its address
  ((Vertex *)a0)[3].z          an address as a pointer to a record of the notes
  [a1+2]  *(a1+2)              the long at an address; [a1].w and [a1].b are a word and a byte
  l[a1+2]  w[a1]  sw[a1]       the same, as calls and scripts usually write it
  d0.w  d0.b                   the low part of a value; .sw and .sb extend the sign
Put a name in quotes if it has a space or a sign in it.";

pub fn all() -> impl Iterator<Item = &'static Command> {
    GROUPS.iter().flat_map(|(_, parts)| parts.iter().copied().flatten())
}

/// The command's name, and its arguments. A format such as `/4w` is an argument.
pub fn split(line: &str) -> (&str, &str) {
    let (name, arguments) = line.split_at(line.find(|c: char| c.is_whitespace() || c == '/').unwrap_or(line.len()));
    (name, arguments.trim())
}

/// Any start of a name that is no other's will do.
pub fn find(name: &str) -> Result<&'static Command, Error> {
    let name = name.to_lowercase();
    if let Some(command) = all().find(|command| command.names.contains(&name.as_str())) {
        return Ok(command);
    }
    let started: Vec<_> =
        all().filter(|command| !name.is_empty() && command.names.iter().any(|it| it.starts_with(&name))).collect();
    let listed = |commands: &[&Command]| commands.iter().map(|it| it.names[0]).collect::<Vec<_>>().join(" or ");
    match started[..] {
        [command] => Ok(command),
        [] => {
            let near: Vec<_> = all().filter(|command| is_one_slip_from(command.names[0], &name)).collect();
            let advice = if near.is_empty() { "\"help\" lists them".into() } else { format!("try {}", listed(&near)) };
            Err(format!("there is no command {name:?}; {advice}").into())
        }
        _ => Err(format!("{name:?} could be {}", listed(&started)).into()),
    }
}

/// One letter added, dropped or changed, or two swapped.
fn is_one_slip_from(name: &str, typed: &str) -> bool {
    let same = name.bytes().zip(typed.bytes()).take_while(|(a, b)| a == b).count();
    let (a, b) = (&name.as_bytes()[same..], &typed.as_bytes()[same..]);
    let swapped = matches!((a, b), ([a0, a1, a @ ..], [b0, b1, b @ ..]) if (a0, a1, a) == (b1, b0, b));
    name.len() > 2
        && (swapped || [(0, 1), (1, 0), (1, 1)].iter().any(|&(i, j)| a.get(i..).is_some_and(|a| Some(a) == b.get(j..))))
}

fn help(debugger: &mut Debugger, topic: &str) -> Outcome {
    if ["expressions", "expression", "locations", "location"].contains(&topic) {
        return debugger.say_all(EXPRESSIONS.lines().map(String::from).collect());
    }
    let mut lines = Vec::new();
    if topic.is_empty() {
        for (title, parts) in GROUPS {
            let summary = |it: &Command| format!("  {:<38} {}", it.usage(), it.help.lines().next().unwrap_or_default());
            lines.push(format!("{title}:"));
            lines.extend(parts.iter().copied().flatten().map(summary));
        }
        lines.push("\"help COMMAND\" says more, and \"help expressions\" explains values and locations.".into());
    } else {
        let command = find(split(topic).0)?;
        lines.push(command.usage());
        lines.extend(command.help.lines().map(|line| format!("  {line}")));
        lines.extend((command.names.len() > 1).then(|| format!("  Also called: {}", command.names[1..].join(", "))));
    }
    debugger.say_all(lines)
}
