//! `spellbound call`.

mod batch;
mod bench;
mod expect;
pub mod expression;
pub mod files;
mod json;
mod request;
mod script;
pub mod spec;
mod step;
pub mod text;

use std::path::PathBuf;

use clap::Args;
use spellbound_emu::call::Caller;

use crate::debug::Orders;
use crate::guest_args::GuestArgs;
use crate::host::context;
use crate::signals::EndAtOnce;
use crate::streams;
use bench::Bench;
use expect::Expected;
use request::Request;
use script::Script;
use spellbound_driver::Error;
use spellbound_driver::Session;
use step::Stepping;

pub const AFTER_HELP: &str = "\
Examples:
  spellbound call demo math.library:-78 --reg d0=144
  spellbound call demo math.library:-36 --block p=w:100,-40,499,1,256,96,50 --push l:@p
  spellbound call demo math.library:-36 --block p=w:300,1,2,0,256,96,50 --push l:@p --step
  echo '{\"reg\": {\"d0\": 144}}' | spellbound call demo math.library:-78 --batch
  spellbound call demo --script render-object --set object=2

SPEC is b:, w: or l: and a list, zero:BYTES, hex:DIGITS, text:WORDS, file:PATH or media:PATH, or several joined by /.
@NAME is a block's address. Numbers are decimal, 0x or $.

Exit status: 0 done, 1 a result is not as expected, 2 bad usage or bad input, 3 the call crashed or never returned.";

#[derive(Args)]
#[command(args_override_self = true)]
pub struct CallOptions {
    /// A disc, a folder, an AmigaDOS program or library, or the word "demo"
    media: PathBuf,
    /// LIBRARY:OFFSET, LIBRARY:NAME or FILE+OFFSET, such as math.library:-36, dos.library:Open or CityGen+2
    target: Option<String>,
    /// Set a register: d0 to d7, a0 to a6, or ccr
    #[arg(long, value_name = "d0=V")]
    reg: Vec<String>,
    /// Push a word or a long, in the order given
    #[arg(long, value_name = "w:V|l:V")]
    push: Vec<String>,
    /// Put a block in chip RAM, such as p=w:1,2,3/zero:8
    #[arg(long, value_name = "NAME=SPEC")]
    block: Vec<String>,
    /// Write the result as JSON
    #[arg(long)]
    json: bool,
    /// Make one call for each line of JSON in FILE or on standard input, each from the same state
    #[arg(long, value_name = "FILE", num_args = 0..=1, default_missing_value = "-")]
    batch: Option<PathBuf>,
    /// Compare the results with a port's, one line of JSON each, and name the first field that differs
    #[arg(long, value_name = "FILE")]
    expect: Option<PathBuf>,
    /// Make the calls of a script file, or of the built-in render-object or generate-city
    #[arg(long, value_name = "FILE|NAME", conflicts_with_all = ["target", "batch", "expect", "reg", "push", "block"])]
    script: Option<PathBuf>,
    /// Give a parameter of the script a value
    #[arg(long, value_name = "NAME=VALUE", requires = "script")]
    set: Vec<String>,
    /// Open the debugger at the function's first instruction; the call goes on to its end when you leave
    #[arg(long, conflicts_with_all = ["batch", "script"])]
    step: bool,
    #[command(flatten)]
    orders: Orders,
    /// Give a call up after this many emulated frames
    #[arg(long, value_name = "FRAMES", default_value_t = 1000, value_parser = clap::value_parser!(u64).range(1..))]
    limit: u64,
    /// Serve interrupts all through a call, and not only once it waits for one
    #[arg(long)]
    interrupts: bool,
    /// Run the boot script for N frames, and call into the running program [default with --input: to its last event]
    #[arg(long, value_name = "N")]
    frames: Option<u64>,
    #[command(flatten)]
    guest: GuestArgs,
}

enum Job {
    One(String, Request, Option<Expected>),
    Batch(String, Request, batch::Lines, Option<Expected>),
    Script(Script),
}

/// Returns the exit status.
pub fn call(mut options: CallOptions) -> Result<u8, Error> {
    options.put_names_in_order();
    let (job, commands) = (options.job()?, options.orders.commands()?);
    let (mut machine, mut session) =
        Session::start_with(context(), &options.guest.options(Some(&options.media)), |config| {
            if !options.suspends_a_program() {
                Caller::configure(config);
            }
        })?;
    if options.json || options.batch.is_some() {
        session.hold_console();
    }
    let ends_at_once = EndAtOnce::on_any()?;
    let mut status = 0;
    let outcome = Bench::new(&mut machine, &mut session, &options).and_then(|mut bench| {
        bench.stepping = options.step.then_some(Stepping { commands, limit: options.limit, ends_at_once });
        status = match job {
            Job::One(target, request, expected) => one(&mut bench, &target, &request, options.json, expected),
            Job::Batch(target, request, lines, expected) => batch::run(&mut bench, &target, &request, lines, expected),
            Job::Script(script) => script.run(&mut bench, options.json).map(|()| 0),
        }?;
        bench.close(&options)
    });
    let passed_on = session.pass_output_on(&mut machine);
    Ok(session.finish(&mut machine, outcome.and(passed_on)).map(|()| crate::signals::status())?.max(status))
}

fn one(
    bench: &mut Bench,
    target: &str,
    request: &Request,
    json: bool,
    expected: Option<Expected>,
) -> Result<u8, Error> {
    let function = bench.find(target)?;
    bench.settle()?;
    let result = bench.call(function, request)?;
    let mut line = Vec::new();
    json::write_result(&mut line, bench, None, &result);
    match &result {
        _ if json => streams::print(&line)?,
        Ok(outcome) => streams::print(text::report(bench, target, function, outcome).as_bytes())?,
        Err(_) => true,
    };
    match expected {
        Some(mut expected) => expected.check(&line).and_then(|difference| expected.conclude(difference)),
        None => result.map(|_| 0).map_err(Error::from),
    }
}

impl CallOptions {
    /// In `call --batch MEDIA TARGET`, the flag has taken MEDIA for its file.
    fn put_names_in_order(&mut self) {
        if self.target.is_none()
            && let Some(batch) = self.batch.as_mut().filter(|batch| batch.as_os_str() != "-")
        {
            let media = std::mem::replace(batch, "-".into());
            self.target = Some(std::mem::replace(&mut self.media, media).to_string_lossy().into_owned());
        }
    }

    fn job(&self) -> Result<Job, Error> {
        if !self.step && !self.orders.is_empty() {
            return Err(Error::input("-c and -x give commands to the debugger; add --step to open it"));
        }
        if let Some(path) = &self.script {
            return Script::load(path, &self.set).map(Job::Script);
        }
        let target = self.target.clone().ok_or_else(|| {
            Error::input("give a TARGET after the media, such as math.library:-36 or CityGen+2, or give --script")
        })?;
        let mut request = Request::default();
        for (flag, values) in [("--reg", &self.reg), ("--push", &self.push), ("--block", &self.block)] {
            values.iter().try_for_each(|value| request.add(flag, value)).map_err(Error::Input)?;
        }
        if self.batch.as_ref().is_some_and(|batch| batch.as_os_str() == "-") && self.batch == self.expect {
            return Err(Error::input("--batch and --expect cannot both read standard input"));
        }
        let expected = self.expect.as_deref().map(Expected::open).transpose()?;
        Ok(match &self.batch {
            Some(path) => Job::Batch(target, request, batch::Lines::open(path)?, expected),
            None => Job::One(target, request, expected),
        })
    }

    /// Whether the call goes into a running program, and not into a machine that runs nothing.
    fn suspends_a_program(&self) -> bool {
        self.frames.is_some() || self.guest.input.is_some() || self.guest.load_state.is_some()
    }
}
