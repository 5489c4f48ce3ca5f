//! Which series a change ships in.

use serde_json::{Value, json};

use crate::support::Repo;

fn change(repo: &Repo, path: &str, message: &str) {
    repo.write(path, message).commit(message);
}

fn tag(repo: &Repo, names: &[&str]) {
    names.iter().for_each(|name| _ = repo.git(&["tag", name]));
}

fn shipped_in(repo: &Repo, subject: &str) -> Value {
    repo.show(subject)["shipped_in"].clone()
}

/// The reel is tied to its folder by a manifest, and the sail by the folder's name.
fn workspace() -> Repo {
    let repo = Repo::new();
    repo.write("parts/winder/Cargo.toml", "[package]\nname = 'kite_reel'");
    change(&repo, "packages/sail/a.js", "Lay out the parts");
    tag(&repo, &["v1.0.0", "kite-reel-0.1.0", "@acme/sail@4.0.0"]);
    change(&repo, "parts/winder/src/lib.rs", "Mend the reel (#1)");
    change(&repo, "packages/sail/a.js", "Mend the sail (#2)");
    repo.write("packages/sail/a.js", "both");
    change(&repo, "README.md", "Explain the sail (#3)");
    for name in ["@acme/sail@4.0.1", "v1.1.0", "kite-reel-0.2.0"] {
        repo.commit("Release");
        tag(&repo, &[name]);
    }
    repo
}

#[test]
fn blame_of_a_packages_file_names_a_tag_inside_the_merged_branch() {
    let repo = workspace();
    repo.merge("Merge pull request #4 from quill/cut\n\nPatch", |repo| {
        repo.write("packages/sail/b.js", "hem");
        change(repo, "README.md", "Hem the sail");
        tag(repo, &["v1.1.1"]);
    });
    tag(&repo, &["v1.2.0"]);
    let out = repo.run(&["--blame", "packages/sail/b.js"]).out;
    assert!(out.contains("v1.1.1"), "{out}");
}

#[test]
fn a_change_ships_in_the_series_whose_files_it_touched() {
    let repo = workspace();
    assert_eq!(shipped_in(&repo, "1"), json!(["kite-reel-0.2.0"]));
    assert_eq!(shipped_in(&repo, "2"), json!(["@acme/sail@4.0.1"]));
    assert_eq!(
        shipped_in(&repo, "3"),
        json!(["v1.1.0", "@acme/sail@4.0.1"])
    );
    assert_eq!(repo.show("1")["first_tag"], "kite-reel-0.2.0");
    assert_eq!(repo.show("3")["first_release"], "v1.1.0");
    assert_eq!(repo.numbers("is:pr release:v1.1.0"), json!([3]));
    assert_eq!(repo.numbers("is:pr release:@acme/sail"), json!([3, 2]));
}

#[test]
fn a_changeset_ships_its_change_in_the_packages_that_it_names() {
    let repo = workspace();
    repo.write(
        ".changeset/calm.md",
        "---\n'@acme/sail': patch\n---\nSails follow the reel.",
    );
    change(&repo, "parts/winder/src/lib.rs", "Wind faster (#4)");
    tag(&repo, &["v1.2.0", "@acme/sail@4.0.2", "kite-reel-0.3.0"]);
    assert_eq!(
        shipped_in(&repo, "4"),
        json!(["@acme/sail@4.0.2", "kite-reel-0.3.0"])
    );
}

#[test]
fn a_setting_ties_tags_to_any_folder() {
    let repo = workspace();
    change(&repo, "odd/place/a.c", "Mend the tail (#4)");
    tag(&repo, &["tail-0.1.0"]);
    assert_eq!(shipped_in(&repo, "4"), json!([]));
    repo.git(&["config", "mergelog.package", " tail-* = ./odd/place/ "]);
    assert_eq!(shipped_in(&repo, "4"), json!(["tail-0.1.0"]));
    repo.git(&["config", "mergelog.package", "tail-*"]);
    repo.run(&["list"]).assert_refused("GLOB=FOLDER");
}

#[test]
fn a_package_that_has_slept_for_two_years_is_part_of_the_project() {
    for (days, wanted) in [(725, json!([])), (735, json!(["v2.0.0"]))] {
        let repo = workspace();
        repo.wait_days(days);
        change(&repo, "packages/sail/a.js", "Trim the sail (#4)");
        tag(&repo, &["v2.0.0"]);
        assert_eq!(shipped_in(&repo, "4"), wanted);
    }
}

#[test]
fn an_alias_is_never_shown_but_can_be_asked_for() {
    let repo = Repo::new();
    tag(&repo, &["v3.4.0", "api/v3.4.0", "v0.304.0"]);
    change(&repo, "api/a.go", "Stop the leak (#1)");
    tag(&repo, &["v3.5.0-rc.0", "v0.305.0-rc.0"]);
    repo.commit("Release");
    tag(&repo, &["v3.5.0", "api/v3.5.0", "v0.305.0", "v3"]);
    assert_eq!(shipped_in(&repo, "1"), json!(["v3.5.0"]));
    assert_eq!(repo.show("1")["first_tag"], "v3.5.0-rc.0");
    for name in ["v3.5.0", "api/v3.5.0", "v0.305.0"] {
        assert_eq!(repo.numbers(&format!("is:pr release:{name}")), json!([1]));
    }
}

#[test]
fn without_files_the_main_series_answers_and_that_is_said_once() {
    let repo = workspace();
    repo.git(&["config", "uploadpack.allowFilter", "true"]);
    let url = format!("file://{}", repo.dir.display());
    repo.git(&["clone", "-q", "--bare", "--filter=tree:0", &url, "../thin"]);
    let thin = repo.at("../thin");
    let objects = || thin.git(&["count-objects", "-v"]);
    let before = objects();
    let run = thin.run(&["list", "is:pr", "--format", "{shipped_in}"]);
    assert_eq!(run.out, "v1.1.0\n".repeat(3));
    assert_eq!(run.err.matches("messages and ancestry").count(), 1);
    assert_eq!(
        (thin.run(&["list", "1"]).err, objects()),
        (String::new(), before)
    );

    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut unread = thin.mergelog(&["list", "is:pr", "--format", "{shipped_in}"]);
    let unread = unread.stdout(writer).output().unwrap();
    assert_eq!((unread.status.code(), unread.stderr), (Some(0), Vec::new()));
}

#[test]
fn a_new_package_does_not_take_over_from_the_plain_tags() {
    let repo = Repo::new();
    tag(&repo, &["v0.9.0"]);
    repo.write("packages/reel/package.json", r#"{"name": "reel"}"#);
    for name in ["reel-1.0.0", "reel-1.1.0", "reel-1.2.0"] {
        change(&repo, "src/kite.js", &format!("Work before {name}"));
        tag(&repo, &[name]);
    }
    assert_eq!(shipped_in(&repo, "HEAD"), json!([]));
}

#[test]
fn a_chart_is_tied_to_its_folder_by_both_their_names() {
    let repo = Repo::new();
    tag(&repo, &["v1.0.0", "helm-reel-5.0.0"]);
    change(&repo, "deploy/helm/reel/values.yaml", "Mend the chart (#1)");
    for name in ["v1.1.0", "helm-reel-5.0.1"] {
        repo.commit("Release");
        tag(&repo, &[name]);
    }
    assert_eq!(shipped_in(&repo, "1"), json!(["helm-reel-5.0.1"]));
}

#[test]
fn a_folder_is_part_of_the_main_module_until_it_has_its_own() {
    let repo = Repo::new();
    tag(&repo, &["v1.0.0"]);
    change(&repo, "reel/a.go", "Mend the reel (#1)");
    tag(&repo, &["v1.1.0"]);
    repo.write("reel/go.mod", "module example.invalid/kite/reel\n")
        .commit("Make the reel a module (#2)");
    tag(&repo, &["reel/v0.1.0"]);
    assert_eq!(shipped_in(&repo, "1"), json!(["v1.1.0"]));
    assert_eq!(shipped_in(&repo, "2"), json!(["reel/v0.1.0"]));
}

#[test]
fn a_package_whose_folder_is_not_found_gets_the_remedy() {
    let repo = Repo::new();
    tag(&repo, &["v1.0.0"]);
    change(&repo, "parts/winder/a.c", "Mend the reel (#1)");
    tag(&repo, &["reel-7.0.0"]);
    repo.commit("Release");
    tag(&repo, &["v1.1.0"]);
    let told = |term| repo.run(&["list", term]).err.contains("mergelog.package");
    assert!(told("release:reel-7.0.0") && !told("balloon"));
}
