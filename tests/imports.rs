//! The files of the front end and of the driver import one way.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use crate::support::repository;

/// A module's path below its crate.
type Module = Vec<String>;

#[test]
fn no_files_import_each_other_in_a_circle() {
    for folder in ["app/src", "driver/src"] {
        let mut sources = BTreeMap::new();
        read_modules(&repository(folder), &Module::new(), &mut sources);
        let mut graph: BTreeMap<_, _> = sources.keys().map(|module| (module, imports(module, &sources))).collect();
        assert!(graph.values().map(BTreeSet::len).sum::<usize>() > 50);
        // A file that imports nothing that is left, or that nothing left imports, is in no circle.
        while let Some(&free) = graph.keys().find(|&&module| {
            graph[module].iter().all(|it| !graph.contains_key(it)) || graph.values().all(|it| !it.contains(module))
        }) {
            graph.remove(free);
        }
        let left: Vec<_> = graph.keys().map(|module| module.join("::")).collect();
        assert!(left.is_empty(), "in {folder}, these form a circle: {left:?}");
    }
}

/// Each module's code, without its comments and unit tests.
fn read_modules(folder: &Path, parent: &Module, sources: &mut BTreeMap<Module, String>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_str().unwrap();
        let mut module = parent.clone();
        module.extend((!["mod", "lib", "main"].contains(&name)).then(|| name.to_owned()));
        if path.is_dir() {
            read_modules(&path, &module, sources);
        } else if path.extension().is_some_and(|it| it == "rs") && name != "tests" {
            let text = fs::read_to_string(&path).unwrap();
            let lines = text.lines().take_while(|line| *line != "mod tests {");
            sources.insert(
                module,
                lines.filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
            );
        }
    }
}

/// The modules that this one names in a path, whether in a `use` or in its code.
fn imports<'a>(module: &Module, sources: &'a BTreeMap<Module, String>) -> BTreeSet<&'a Module> {
    let code = sources[module].replace(",\n", ", ").replace("{\n", "{");
    let is_path = |c: char| c.is_alphanumeric() || "_:".contains(c);
    let starts = code.match_indices(is_path).map(|(at, _)| at).filter(|&at| !code[..at].ends_with(is_path));
    let mut found = BTreeSet::new();
    for rest in starts.map(|at| &code[at..]) {
        let (path, after) = rest.split_at(rest.find(|c| !is_path(c)).unwrap_or(rest.len()));
        let group = after.strip_prefix('{').filter(|_| path.ends_with("::")).and_then(|it| it.split('}').next());
        for tail in group.unwrap_or("").split(',').filter(|_| path.contains("::")) {
            found.extend(resolve(module, &format!("{path}{}", tail.trim()), sources));
        }
    }
    found.retain(|it| *it != module);
    found
}

/// The deepest module on a path that starts in this crate.
fn resolve<'a>(from: &Module, path: &str, sources: &'a BTreeMap<Module, String>) -> Option<&'a Module> {
    let mut module = from.clone();
    for step in path.split("::") {
        let child = [&module[..], &[step.to_owned()]].concat();
        match step {
            "crate" => module.clear(),
            "super" => _ = module.pop(),
            _ if sources.contains_key(&child) => module = child,
            _ => break,
        }
    }
    sources.get_key_value(&module).map(|(module, _)| module)
}
