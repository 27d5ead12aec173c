//! Joins a page's ES modules into one script, in which each keeps its own scope.
//!
//! A file on disk cannot import another, and a slow phone would wait for a round trip for each. Only what our modules
//! use is understood: `import { a, b } from "./file.js";` on one line, and `export` before a function or a `const`.

/// A file's name, without its folder, and its text.
pub type Module = (&'static str, &'static str);

/// The [`Module`]s with these names in a folder, which is relative to the caller's file.
macro_rules! modules {
    ($folder:literal: $($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!($folder, "/", $name)))),*]
    };
}
pub(crate) use modules;

/// Each module must come after those that it imports, so there can be no cycle.
pub fn bundle(modules: &[Module]) -> String {
    let mut script = String::from("const modules = {};\n");
    let mut joined = Vec::new();
    for &(name, text) in modules {
        assert!(!joined.contains(&name), "two modules are called {name}");
        script += &format!("modules[{name:?}] = (() => {{\n");
        let mut exports = Vec::new();
        for line in text.lines() {
            if let Some(import) = line.strip_prefix("import ") {
                let (bindings, file) = parse_import(import).expect("an import is on one line");
                assert!(joined.contains(&file), "{name} must come after {file}");
                script += &format!("const {bindings} = modules[{file:?}];");
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.push(declared_name(declaration).expect("an export is a function or a const"));
                script += declaration;
            } else {
                script += line;
            }
            script.push('\n');
        }
        script += &format!("return {{ {} }};\n}})();\n", exports.join(", "));
        joined.push(name);
    }
    script
}

/// Splits `{ a, b } from "./file.js";` into `{ a, b }` and `file.js`.
fn parse_import(import: &str) -> Option<(&str, &str)> {
    let (bindings, path) = import.strip_suffix("\";")?.split_once(" from \"")?;
    Some((bindings, path.rsplit_once('/')?.1))
}

fn declared_name(declaration: &str) -> Option<&str> {
    let rest =
        ["function ", "async function ", "const "].iter().find_map(|it| declaration.strip_prefix(it))?;
    rest.split([' ', '(']).next()
}

#[cfg(test)]
mod tests {
    use super::*;

    const FIRST: Module = ("a.js", "const own = 1;\nexport const x = own;\nexport async function f() {}");
    const SECOND: Module = ("b.js", "import { f, x } from \"../folder/a.js\";\nconst own = f(x);");

    #[test]
    fn a_module_shares_only_what_it_exports() {
        let expected = r#"const modules = {};
modules["a.js"] = (() => {
const own = 1;
const x = own;
async function f() {}
return { x, f };
})();
modules["b.js"] = (() => {
const { f, x } = modules["a.js"];
const own = f(x);
return {  };
})();
"#;
        assert_eq!(bundle(&[FIRST, SECOND]), expected);
    }

    #[test]
    #[should_panic = "b.js must come after a.js"]
    fn a_module_cannot_import_a_later_one() {
        bundle(&[SECOND, FIRST]);
    }
}
