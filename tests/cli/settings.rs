//! The config file.

use crate::support::Repo;

#[test]
fn the_file_is_read_however_it_was_saved() {
    let repo = Repo::new();
    let utf16: Vec<_> = "\u{feff}date = \"full\"\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for content in [
        b"date = \"full\"".to_vec(),
        "\u{feff}date = \" FULL \"\r\nmouse = False\r\n".into(),
        utf16,
    ] {
        repo.configure(content);
        assert!(repo.run(&["list"]).out.contains(&repo.git(&[
            "log",
            "--format=%cd",
            "--date=format:%Y-%m-%d %H:%M"
        ])));
    }
}

#[test]
fn the_printed_default_changes_nothing() {
    let repo = Repo::new();
    let before = repo.run(&["list"]).out;
    repo.configure(repo.run(&["--default-config"]).out);
    assert_eq!(repo.run(&["list"]).out, before);
}

#[test]
fn a_mistake_is_named_with_its_file_and_line() {
    let repo = Repo::new();
    repo.configure("\n[keys]\nzom = 'x'");
    repo.run(&["list"])
        .assert_refused("config.toml, line 3: unknown action 'zom'; did you mean 'zoom'?");
}

/// Settings that users have stored must open in every later release. Add to this file; never change it.
#[test]
fn a_config_of_the_first_release_still_opens() {
    let repo = Repo::new();
    repo.configure(include_str!("../data/config-0.1.toml"));
    assert!(repo.run(&["list"]).out.contains(" ago "));
}

#[test]
fn a_file_of_over_a_mebibyte_is_refused() {
    let repo = Repo::new();
    repo.configure("#".repeat(1 << 20));
    assert_eq!(repo.run(&["list"]).code, Some(0));
    repo.configure("#".repeat((1 << 20) + 1));
    repo.run(&["list"]).assert_refused("larger than 1 MiB");
}
