//! The compiled test programs of amitools 0.8.1, which `scripts/test` downloads.
//! `docs/internals/amitools.md` lists those that are left out.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::{Run, Scratch, headless};

const FRAMES: u64 = 3000;
const COMPILERS: &[&str] = &["gcc", "vc", "sc"];
/// The package's own suite leaves out the maths programs of SAS/C.
const WITH_MATHS: &[&str] = &["gcc", "vc"];

/// The package's `test` folder. `scripts/test` knows the tests that need it by "amitools" in their names.
pub fn package() -> PathBuf {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("amitools-0.8.1").join("test");
    assert!(folder.is_dir(), "{} is absent: scripts/test downloads it", folder.display());
    folder
}

/// One compiler's programs, with or without debugging information.
struct Build {
    package: PathBuf,
    compiler: &'static str,
    suffix: &'static str,
}

fn builds(compilers: &[&'static str]) -> Vec<Build> {
    let package = package();
    let both = |&compiler: &_| ["", "_dbg"].map(|suffix| Build { package: package.clone(), compiler, suffix });
    compilers.iter().flat_map(both).collect()
}

impl Build {
    fn name(&self, program: &str) -> String {
        format!("{program}_{}{}", self.compiler, self.suffix)
    }

    /// Boots a disc that holds the program and `proc_args` in `bin`, and these other files. It runs in a copy of `bin`.
    fn run_with(&self, program: &str, arguments: &str, files: &[(&str, &[u8])]) -> Run {
        let scratch = Scratch::new();
        for name in [program, "proc_args"].map(|program| format!("bin/{}", self.name(program))) {
            scratch.write(&name, fs::read(self.package.join(&name)).unwrap());
        }
        files.iter().for_each(|(path, contents)| drop(scratch.write(path, contents)));
        let set_up = "MakeDir RAM:bin\nCopy bin RAM:bin ALL QUIET\nCD RAM:bin";
        scratch.write("S/Startup-Sequence", format!("{set_up}\n{} {arguments}\n", self.name(program)));
        headless(scratch.root(), FRAMES).args(["--guest-status", "--instant-loads"]).run()
    }

    /// The lines that a program prints, which must return 0 and cause no message.
    fn output_with(&self, program: &str, arguments: &str, files: &[(&str, &[u8])]) -> Vec<String> {
        let run = self.run_with(program, arguments, files);
        assert_eq!((run.status, run.stderr.as_str()), (0, ""), "{}:\n{}", self.name(program), run.stdout);
        run.stdout.lines().map(String::from).collect()
    }

    fn output(&self, program: &str, arguments: &str) -> Vec<String> {
        self.output_with(program, arguments, &[])
    }

    /// Each line of a program's output, beside the line of the package's data file.
    fn beside_data(&self, program: &str) -> Vec<(String, String)> {
        let expected = fs::read_to_string(self.package.join(format!("data/{program}.txt"))).unwrap();
        let found = self.output(program, "");
        assert_eq!(found.len(), expected.lines().count(), "{}: {found:#?}", self.name(program));
        found.into_iter().zip(expected.lines().map(String::from)).collect()
    }
}

fn return_zero(programs: &[&str], compilers: &[&'static str]) {
    for build in builds(compilers) {
        programs.iter().for_each(|program| drop(build.output(program, "")));
    }
}

fn print_their_data(programs: &[&str], compilers: &[&'static str]) {
    for build in builds(compilers) {
        for program in programs {
            let wrong: Vec<_> =
                build.beside_data(program).into_iter().filter(|(ours, theirs)| ours != theirs).collect();
            assert!(wrong.is_empty(), "{}: {wrong:#?}", build.name(program));
        }
    }
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn exec() {
    let programs = ["exec_copymem", "exec_initstruct", "exec_makefuncs", "exec_semaphore", "test_devtimer"];
    return_zero(&programs, COMPILERS);
    return_zero(&["exec_libfuncs", "exec_makelib"], COMPILERS);
    print_their_data(&["exec_rawdofmt"], COMPILERS);
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn libraries_from_disc() {
    for build in builds(COMPILERS) {
        for (library, compiler) in [("testnix", "gcc"), ("testsc", "sc")] {
            let folder = format!("bin/libs-{compiler}{}", build.suffix.replace('_', "-"));
            let contents = fs::read(build.package.join(format!("{folder}/{library}.library"))).unwrap();
            let (file, path) = (format!("Libs/{library}.library"), format!("LIBS:{library}.library"));
            for (program, arguments) in
                [("dos_loadseg", &*path), ("exec_initres", &path), (&format!("lib_{library}"), "")]
            {
                build.output_with(program, arguments, &[(&file, &contents)]);
            }
        }
    }
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn utility() {
    print_their_data(&["util_date", "util_muldiv"], COMPILERS);
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn maths() {
    let programs = ["math_fast", "math_fast_trans", "math_single", "math_single_trans", "math_double"];
    print_their_data(&programs, WITH_MATHS);
}

/// The data came from another host's C library, so the last bit may differ. Some lines give a choice of last digits.
#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn double_precision_functions_to_the_last_bit_but_one() {
    let value = |line: &str| {
        let digits: String = line.split_once(':')?.1.chars().filter(char::is_ascii_hexdigit).take(16).collect();
        u64::from_str_radix(&digits, 16).ok()
    };
    for build in builds(WITH_MATHS) {
        for (ours, theirs) in build.beside_data("math_double_trans") {
            let is_near = value(&ours).zip(value(&theirs)).is_some_and(|(a, b)| a.abs_diff(b) <= 1);
            assert!(ours == theirs || is_near, "{ours}, not {theirs}");
        }
    }
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn dos_output() {
    print_their_data(&["vprintf"], COMPILERS);
    for build in builds(COMPILERS) {
        assert_eq!(build.output("dos_stdout", ""), ["Hello, world!?"; 2]);
    }
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn dos_arguments() {
    return_zero(&["dos_findarg", "dos_readargs2"], COMPILERS);
    return_zero(&["dos_readargs"], COMPILERS);
    for build in builds(COMPILERS) {
        build.output_with("dos_readargs2", "<SYS:Answer ?", &[("Answer", b"\n")]);
        // vbcc's start-up code cuts the line's end off.
        let line = if build.compiler == "vc" { r#"a0:"""# } else { r#"a0:"\n""# };
        assert_eq!(build.output("proc_args", "")[..2], [line, r#"in:"\n""#], "{}", build.name("proc_args"));
    }
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn dos_files() {
    for build in builds(COMPILERS) {
        let files: [(&str, &[u8]); 2] = [("bla/foo", b"hello, world!\n"), ("bla/bar/inner", b"")];
        let mut listing = build.output_with("dos_examine", "SYS:bla", &files);
        listing[1..3].sort();
        assert_eq!(listing, ["Examine: bla", "   14 foo", "<DIR> bar", "ok"]);

        let seeks = [
            "old_pos=14, io_err=0, num_read=5, buf='Hello'",
            "old_pos=5, io_err=0, num_read=5, buf='rld!?'",
            // The package expects 14, as version 37 answered.
            "old_pos=-1, io_err=219",
        ];
        assert_eq!(build.output("dos_seek", "RAM:test"), seeks);
    }
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn dos_patterns() {
    let files = ["c", "devs", "libs", "t"].map(|folder| format!("bin/sys/{folder}/file"));
    // The package's flags, with APF_DirChanged (64) added where the directory changes.
    let expected =
        ["sys sys 0 69", "c sys/c 0 65", "devs sys/devs 0 1", "libs sys/libs 0 1", "t sys/t 0 1", "sys sys 0 73"];
    for build in builds(COMPILERS) {
        let files = files.each_ref().map(|path| (path.as_str(), &b""[..]));
        assert_eq!(build.output_with("dos_match", "sys", &files), expected);
    }
}

#[test]
#[ignore = "it needs amitools, which scripts/test downloads"]
fn dos_programs() {
    for build in builds(COMPILERS) {
        let names = [format!("FFFFFFFF {}", build.name("dos_program")), "FFFFFFFF bin".into()];
        assert_eq!(build.output("dos_program", ""), names);
        let child = build.name("proc_args");
        assert!(build.output("dos_system", &format!("\"{child} hello!\"")).contains(&r#"in:"hello!\n""#.into()));
        // It passes the command's name as the argument.
        assert!(build.output("dos_runcmd", &format!("{child} hello!")).contains(&format!(r#"in:"{child}\n""#)));
        let unknown = build.run_with("dos_system", "\"bla hello!\"", &[]);
        assert!(unknown.stdout.ends_with("SystemTagList returned: -1\n"), "{}", unknown.stdout);
        assert_eq!(unknown.status, 255);
    }
}
