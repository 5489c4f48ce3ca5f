//! Holds the source to its layout: each module imports only those above it in `lib.rs`, and no
//! files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, Expr, Item, Stmt, Token, UseTree, Visibility};

/// A path from the crate's root, such as `["git", "Repo"]`.
type Name = Vec<String>;
/// For each file, the files whose items it uses.
type Imports = BTreeMap<Name, BTreeSet<Name>>;

/// What one file declares and mentions, outside its tests.
#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// What each `use` calls the path that it brings in.
    aliases: BTreeMap<String, Name>,
    /// Paths as written in the code and in private `use` lines.
    mentions: Vec<Name>,
}

impl Module {
    fn add_use(&mut self, mut path: Name, tree: &UseTree, is_reexport: bool) {
        let alias = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree, is_reexport);
            }
            UseTree::Group(group) => {
                for tree in &group.items {
                    self.add_use(path.clone(), tree, is_reexport);
                }
                return;
            }
            // Which names a glob brings in is unknown here, so it counts as using its whole file.
            UseTree::Glob(_) => return self.mentions.push(path),
            UseTree::Name(name) => {
                path.push(name.ident.to_string());
                None
            }
            UseTree::Rename(rename) => {
                path.push(rename.ident.to_string());
                Some(rename.rename.to_string())
            }
        };
        path.pop_if(|last| last == "self");
        let alias = alias.or(path.last().cloned()).unwrap();
        if !is_reexport {
            self.mentions.push(path.clone());
        }
        self.aliases.insert(alias, path);
    }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    let mut lists = attributes
        .iter()
        .filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| {
        let condition = list.tokens.to_string().replace(' ', "");
        list.path.is_ident("cfg") && (condition == "test" || condition.starts_with("any(test,"))
    })
}

impl<'ast> Visit<'ast> for Module {
    fn visit_item(&mut self, item: &'ast Item) {
        let attributes = match item {
            Item::Const(item) => &item.attrs[..],
            Item::Enum(item) => &item.attrs,
            Item::Fn(item) => &item.attrs,
            Item::Impl(item) => &item.attrs,
            Item::Mod(item) => &item.attrs,
            Item::Struct(item) => &item.attrs,
            Item::Use(item) => &item.attrs,
            _ => &[],
        };
        match item {
            _ if is_for_tests(attributes) => {}
            Item::Mod(child) if child.content.is_none() => {
                self.children.push(child.ident.to_string())
            }
            Item::Use(line) => {
                let is_reexport = !matches!(line.vis, Visibility::Inherited);
                self.add_use(Name::new(), &line.tree, is_reexport);
            }
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item_fn(&mut self, method: &'ast syn::ImplItemFn) {
        if !is_for_tests(&method.attrs) {
            visit::visit_impl_item_fn(self, method);
        }
    }

    fn visit_stmt(&mut self, statement: &'ast Stmt) {
        let attributes = match statement {
            Stmt::Local(binding) => &binding.attrs[..],
            Stmt::Macro(call) => &call.attrs,
            Stmt::Expr(Expr::Block(block), _) => &block.attrs,
            Stmt::Expr(Expr::Call(call), _) => &call.attrs,
            Stmt::Expr(Expr::If(branch), _) => &branch.attrs,
            _ => &[],
        };
        if !is_for_tests(attributes) {
            visit::visit_stmt(self, statement);
        }
    }

    /// The `super` of `pub(super)` is no import.
    fn visit_visibility(&mut self, _: &'ast Visibility) {}

    fn visit_path(&mut self, path: &'ast syn::Path) {
        // A lone name may be a variable. If it is an import, its `use` line has been counted.
        if path.segments.len() > 1 {
            let steps = path.segments.iter().map(|step| step.ident.to_string());
            self.mentions.push(steps.collect());
        }
        visit::visit_path(self, path);
    }

    /// Looks into macros that take expressions, such as `format!` and `vec!`.
    fn visit_macro(&mut self, call: &'ast syn::Macro) {
        let arguments = call.parse_body_with(Punctuated::<Expr, Token![,]>::parse_terminated);
        for argument in arguments.iter().flatten() {
            Visit::visit_expr(self, argument);
        }
    }
}

struct Crate(BTreeMap<Name, Module>);

impl Crate {
    fn read(source_of: impl Fn(&Name) -> String) -> Self {
        let mut modules = BTreeMap::new();
        let mut pending = vec![Name::new()];
        while let Some(name) = pending.pop() {
            let mut module = Module::default();
            module.visit_file(&syn::parse_file(&source_of(&name)).unwrap());
            for child in &module.children {
                pending.push([&name[..], std::slice::from_ref(child)].concat());
            }
            modules.insert(name, module);
        }
        Self(modules)
    }

    /// The file that defines what `path` means in the file `from`; `None` for another crate's item.
    /// The flag tells whether the path names that file itself rather than an item in it.
    fn resolve(&self, from: &Name, path: &[String]) -> Option<(Name, bool)> {
        let mut file = from.clone();
        for (nth, step) in path.iter().enumerate() {
            let module = &self.0[&file];
            let is_own_alias = |target: &&Name| target[0] != *step;
            match step.as_str() {
                "crate" => file.clear(),
                "self" => {}
                "super" => drop(file.pop()),
                _ if module.children.contains(step) => file.push(step.clone()),
                _ => match module.aliases.get(step).filter(is_own_alias) {
                    Some(target) => {
                        return self.resolve(&file, &[target, &path[nth + 1..]].concat());
                    }
                    None if nth == 0 => return None,
                    None => return Some((file, false)),
                },
            }
        }
        Some((file, true))
    }

    fn imports(&self) -> Imports {
        let mut imports = Imports::new();
        for (name, module) in &self.0 {
            let targets = module
                .mentions
                .iter()
                .filter_map(|path| self.resolve(name, path));
            // `use crate::git;` leads only to those files of the folder that the code goes on to name.
            let files = targets
                .filter(|(file, is_whole)| !is_whole || self.0[file].children.is_empty())
                .map(|(file, _)| file)
                .filter(|file| file != name);
            imports.insert(name.clone(), files.collect());
        }
        imports
    }

    fn imports_from_below(&self) -> Vec<String> {
        let order = &self.0[&Name::new()].children;
        let rank = |file: &Name| order.iter().position(|top| Some(top) == file.first());
        let mut faults = Vec::new();
        for (file, targets) in self.imports() {
            for target in targets {
                if !file.is_empty() && rank(&target) > rank(&file) {
                    faults.push(format!("{} imports {}", file.join("/"), target.join("/")));
                }
            }
        }
        faults
    }

    /// The shortest circle through each file that is on one.
    fn circles(&self) -> Vec<String> {
        let imports = self.imports();
        let mut reported = BTreeSet::new();
        let mut circles = Vec::new();
        for file in imports.keys() {
            if let Some(circle) = shortest_circle(&imports, file)
                && reported.insert(BTreeSet::from_iter(circle.clone()))
            {
                let files: Vec<_> = circle.iter().map(|file| file.join("/")).collect();
                circles.push(files.join(" -> "));
            }
        }
        circles
    }
}

fn shortest_circle<'a>(imports: &'a Imports, start: &'a Name) -> Option<Vec<&'a Name>> {
    let mut seen = BTreeSet::new();
    let mut routes = std::collections::VecDeque::from([vec![start]]);
    while let Some(route) = routes.pop_front() {
        for next in &imports[*route.last()?] {
            let longer = [&route[..], &[next]].concat();
            if next == start {
                return Some(longer);
            }
            if seen.insert(next) {
                routes.push_back(longer);
            }
        }
    }
    None
}

fn this_crate() -> Crate {
    Crate::read(|name| {
        let stem = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("src")
            .join(PathBuf::from_iter(name));
        let candidates = [
            stem.with_extension("rs"),
            stem.join("mod.rs"),
            stem.join("lib.rs"),
        ];
        let file = candidates.iter().find(|file| file.is_file()).unwrap();
        std::fs::read_to_string(file).unwrap()
    })
}

#[test]
fn each_module_imports_only_those_above_it() {
    let faults = this_crate().imports_from_below();
    assert!(
        faults.is_empty(),
        "against the order of lib.rs:\n{}",
        faults.join("\n")
    );
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let circles = this_crate().circles();
    assert!(
        circles.is_empty(),
        "import circles:\n{}",
        circles.join("\n")
    );
}

#[test]
fn faults_are_found_through_reexports_and_macros_but_not_in_tests() {
    let sample = Crate::read(|name| {
        match name.join("/").as_str() {
            "" => "mod low; mod high;",
            "low" => "mod a; mod b; mod c; mod d; pub use a::A; pub use b::make;",
            "low/a" => "use crate::low; pub struct A; fn f() { vec![low::make()]; }",
            "low/b" => "use super::A; pub fn make() { crate::high::help() }",
            "low/c" => "#[cfg(test)] mod tests { use crate::high::help; }",
            "low/d" => "fn f() { #[cfg(test)] assert!(crate::high::help()); }",
            _ => "pub fn help() {}",
        }
        .to_owned()
    });
    assert_eq!(sample.circles(), ["low/a -> low/b -> low/a"]);
    assert_eq!(sample.imports_from_below(), ["low/b imports high"]);
}
