//! Runs each recipe of the manual against the demo.

use crate::support::Repo;

/// In a recipe's output, this line stands for any number of lines.
const GAP: &str = "…\n";

#[test]
fn every_recipe_prints_what_the_manual_shows() {
    let page = include_str!("../../docs/recipes.md");
    let recipes: Vec<_> = page.split("```console\n$ mergelog ").skip(1).collect();
    assert!(!recipes.is_empty() && recipes.len() == page.matches("\n$ ").count());
    let repo = Repo::new();
    for recipe in recipes {
        let (block, _) = recipe.split_once("```").unwrap();
        let (command, shown) = block.split_once('\n').unwrap();
        let words = shell_words::split(command).unwrap();
        let mut arguments = vec!["--demo"];
        arguments.extend(words.iter().map(String::as_str));
        let run = repo.run(&arguments);
        let code = i32::from(shown.is_empty());
        assert_eq!(run.code, Some(code), "{command}: {}", run.err);
        if !shown.contains(GAP) {
            assert_eq!(run.out, shown, "{command}");
        }
        let mut rest = &*run.out;
        for part in shown.split(GAP) {
            let found = rest.split_once(part);
            (_, rest) = found.unwrap_or_else(|| panic!("{command} lacks:\n{part}\n{}", run.out));
        }
    }
}
