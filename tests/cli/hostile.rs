//! Commit text is untrusted.

use crate::support::Repo;

fn is_obeyed(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t'))
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

#[cfg(unix)]
#[test]
fn no_control_reaches_the_output_from_anywhere() {
    const NASTY: &str = "\x1b]0;x\x07\u{9b}\u{202e}";
    let repo = Repo::new();
    repo.merge(&format!("Merge pull request #1 from a{NASTY}/issue-5{NASTY}\n\nT{NASTY}\n\nB{NASTY} &#27; [a](https://x/&#27;) `&#7;` see #3{NASTY}"), |repo| {
        repo.write(&format!("p{NASTY}"), format!("d{NASTY}\n"));
        repo.git(&["commit", "-m", &format!("C{NASTY}"), "--author", &format!("N{NASTY}n <n@example.invalid>")]);
    });
    repo.git(&["tag", "kite\u{202e}\u{9b}-1.0"]);
    repo.git(&["checkout", "-q", "-b", "line\u{202e}"]);
    for arguments in [
        &["list"][..],
        &["--json"],
        &["show", "1", "--patch"],
        &["notes", "HEAD^..line\u{202e}"],
        &["--rev", NASTY],
        &["list", "--", NASTY],
    ] {
        let run = repo.run(arguments);
        let printed = run.out + &run.err;
        assert!(
            printed.contains('␛') && !printed.contains(is_obeyed),
            "{arguments:?}: {printed:?}"
        );
    }
}

#[test]
fn past_a_limit_text_is_cut_with_a_notice() {
    let repo = Repo::new();
    let references: String = (10..5_000).map(|number| format!("#{number} ")).collect();
    for (number, body, notice) in [
        (1, "word ".repeat(300_000), "Message cut"),
        (2, references, "first 1,000 references"),
        (3, ">".repeat(9_000) + " x", "deeper than 16"),
    ] {
        let merge = repo.pull(number, &format!("Title\n\n{body}"));
        assert!(repo.run(&["show", &merge]).out.contains(notice), "{notice}");
    }
    repo.run(&["list", &"a".repeat(501)])
        .assert_refused("longer than 500 characters");
}
