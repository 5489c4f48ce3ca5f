//! From remotes to sites and their addresses.

use crate::forge::{Site, is_web_address};
use crate::model::{Platform, Space};

fn pull_address(remote: &str) -> Option<String> {
    let site = Site::from_remote(remote)?;
    site.address(
        site.platform.unwrap_or(Platform::Gitea),
        None,
        Space::Pull,
        7,
    )
}

#[test]
fn every_spelling_of_a_remote_leads_to_the_pull_request() {
    for (remote, address) in [
        (
            "https://github.com/acme/kite.git",
            "https://github.com/acme/kite/pull/7",
        ),
        (
            " https://ada:hunter2@GitHub.com/acme/kite/ ",
            "https://github.com/acme/kite/pull/7",
        ),
        (
            "git@github.com-work:acme/kite.git",
            "https://github.com/acme/kite/pull/7",
        ),
        (
            "ssh://git@ssh.github.com:443/acme/kite",
            "https://github.com/acme/kite/pull/7",
        ),
        (
            "ssh://git@gitlab.example.org:2222/a/b/kite.git",
            "https://gitlab.example.org/a/b/kite/-/merge_requests/7",
        ),
        (
            "http://code.example.org:3000/acme/kite",
            "http://code.example.org:3000/acme/kite/pulls/7",
        ),
        (
            "git@bitbucket.org:acme/kite.git",
            "https://bitbucket.org/acme/kite/pull-requests/7",
        ),
        (
            "https://code.example.org/scm/ab/kite.git",
            "https://code.example.org/projects/AB/repos/kite/pull-requests/7",
        ),
        (
            "https://code.example.org/projects/AB/repos/kite/browse",
            "https://code.example.org/projects/AB/repos/kite/pull-requests/7",
        ),
        (
            "https://example.org/git/users/ada/repos/kite",
            "https://example.org/git/users/ada/repos/kite/pull-requests/7",
        ),
        (
            "git@ssh.dev.azure.com:v3/acme/sky/kite",
            "https://dev.azure.com/acme/sky/_git/kite/pullrequest/7",
        ),
        (
            "https://acme.googlesource.com/kite",
            "https://acme-review.googlesource.com/c/7",
        ),
    ] {
        assert_eq!(pull_address(remote).as_deref(), Some(address), "{remote}");
    }
}

#[test]
fn only_a_forges_own_names_stand_for_it() {
    for (remote, origin) in [
        ("git@work.github.com:a/b", "https://github.com"),
        ("git@altssh.gitlab.com:a/b", "https://gitlab.com"),
        ("https://www.github.com:443/a/b", "https://github.com"),
        ("git@github.company:a/b", "https://github.company"),
        ("git@notgithub.com:a/b", "https://notgithub.com"),
        (
            "git@github.com-x.example:a/b",
            "https://github.com-x.example",
        ),
    ] {
        assert_eq!(Site::from_remote(remote).unwrap().origin(), origin);
    }
    assert_eq!(
        pull_address("https://acme-review.googlesource.com/kite").unwrap(),
        "https://acme-review.googlesource.com/c/7"
    );
}

#[test]
fn an_alias_or_a_host_without_pull_pages_gets_no_address() {
    for remote in [
        "git@github-work:acme/kite.git",
        "ssh://work/acme/kite",
        "git@github.com-ada.quill:acme/kite",
        "git@gitlab.com.work:acme/kite",
        "ada@nas.example.org:~/repos/kite.git",
        "git@example.org:/srv/git/kite.git",
        "https://git.example.org/kite.git",
        "https://git.kernel.org/pub/scm/kite/kite.git",
        "https://cgit.example.org/kite",
        "https://example.org/cgit/kite.git",
    ] {
        let site = Site::from_remote(remote).unwrap();
        assert_eq!(pull_address(remote), None, "{remote}");
        assert_eq!(site.commit_address(Platform::GitHub, None, "abc"), None);
    }
    let sourcehut = Site::from_remote("git@git.sr.ht:~ada/kite").unwrap();
    assert!(!sourcehut.has_pull_pages());
    assert_eq!(
        sourcehut
            .commit_address(Platform::GitLab, None, "abc")
            .unwrap(),
        "https://git.sr.ht/~ada/kite/commit/abc"
    );
    for remote in [
        "http://forge:3000/acme/kite",
        "https://github.com/cgit/kite",
    ] {
        assert!(pull_address(remote).is_some(), "{remote}");
    }
}

#[test]
fn a_sub_path_stays_in_the_addresses_of_other_repositories() {
    for (platform, path, page) in [
        (
            Platform::GitLab,
            "gitlab/acme/kite",
            "gitlab/acme/other/-/merge_requests",
        ),
        (
            Platform::GitLab,
            "gitlab/kite",
            "acme/other/-/merge_requests",
        ),
        (
            Platform::GitLab,
            "group/acme/kite",
            "acme/other/-/merge_requests",
        ),
        (
            Platform::Gitea,
            "tools/code/acme/kite",
            "tools/code/acme/other/pulls",
        ),
        (
            Platform::BitbucketServer,
            "stash/scm/~ada/kite",
            "stash/projects/ACME/repos/other/pull-requests",
        ),
    ] {
        let site = Site::from_remote(&format!("https://example.org/{path}.git")).unwrap();
        let address = site.address(platform, Some("acme/other"), Space::Pull, 3);
        assert_eq!(address.unwrap(), format!("https://example.org/{page}/3"));
    }
    let site = Site::from_remote("https://example.org/gitlab/acme/kite").unwrap();
    assert_eq!(
        (&*site.path, site.platform),
        ("acme/kite", Some(Platform::GitLab))
    );
    assert_eq!(
        pull_address("https://example.org/stash/scm/~ada/kite").unwrap(),
        "https://example.org/stash/users/ada/repos/kite/pull-requests/7"
    );
}

#[test]
fn local_and_unsound_remotes_have_no_site() {
    for remote in [
        "/srv/kite.git",
        "../kite",
        "file:///srv/kite",
        "s3://bucket/acme/kite",
        "C:\\kite",
        "https://ada:pa/ss@example.org/a/b",
        "https://x/a b",
        "https://x/a/../b",
    ] {
        assert_eq!(Site::from_remote(remote), None, "{remote}");
    }
}

#[test]
fn a_host_cannot_borrow_the_ending_that_earns_a_token() {
    for remote in [
        "https://a.invalid#.ghe.com/acme/kite",
        "https://a.invalid?.acme.ghe.com/acme/kite",
        "git@a.invalid#.ghe.com:acme/kite",
    ] {
        assert_eq!(Site::from_remote(remote), None, "{remote}");
    }
}

#[test]
fn only_http_addresses_are_web_addresses() {
    assert!(is_web_address("https://example.org/a?b=1#c"));
    for url in [
        "file:///etc/passwd",
        "javascript:alert(1)",
        "https://a/\x1b",
        "https://a/)[x](y",
        "-https://a",
    ] {
        assert!(!is_web_address(url), "{url}");
    }
}
