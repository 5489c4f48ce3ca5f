//! What a host's name says about it.

use crate::model::Platform;

const PUBLIC_FORGES: [&str; 3] = ["github.com", "gitlab.com", "bitbucket.org"];

/// Sites whose projects take patches by mail or on another host, with all their subdomains.
const WITHOUT_PULL_PAGES: &[&str] = &[
    "kernel.org",
    "savannah.gnu.org",
    "savannah.nongnu.org",
    "sv.gnu.org",
    "gcc.gnu.org",
    "git.code.sf.net",
    "git.launchpad.net",
    "git.postgresql.org",
    "git.zx2c4.com",
    "gitbox.apache.org",
    "anongit.freedesktop.org",
    "repo.or.cz",
];

/// A path that starts with one of these is a folder on a plain SSH server.
const SYSTEM_FOLDERS: &[&str] = &["srv", "var", "home", "opt", "mnt", "usr"];

/// Which web pages a host has for a repository.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pages {
    /// Those of a forge. A host that gives no hint is taken for one.
    All,
    /// Commits, at the usual address, but no PRs.
    Commits,
    /// None whose address is known.
    None,
    /// The name means something only to the user's SSH client.
    BehindAlias,
}

pub fn pages_of(host: &str, path: &str, is_ssh: bool) -> Pages {
    let is_within = |domain: &str| host == domain || host.ends_with(&format!(".{domain}"));
    let is_viewer = |word: Option<&str>| matches!(word, Some("cgit" | "gitweb"));
    // `github.com.work` may be an alias or a real host, and a wrong address is worse than none.
    let extends_a_forge = PUBLIC_FORGES.iter().any(|forge| {
        let after = web_host(host).strip_prefix(forge);
        after.is_some_and(|after| after.starts_with(['.', '-', '_']))
    });
    let is_folder = match path.split('/').collect::<Vec<_>>()[..] {
        ["~", ..] => true,
        [top, _, _, ..] => is_ssh && SYSTEM_FOLDERS.contains(&top),
        _ => false,
    };
    // SSH can reach a name without a dot, but a browser on another machine can't be expected to.
    if is_ssh && (!host.contains('.') || extends_a_forge) {
        Pages::BehindAlias
    } else if is_within("sr.ht") {
        Pages::Commits
    } else if WITHOUT_PULL_PAGES.iter().copied().any(is_within)
        // Its forge is on a subdomain.
        || host == "sourceware.org"
        || is_viewer(host.split('.').next())
        || ((is_folder || is_viewer(path.split('/').next())) && platform_named_in(host).is_none())
    {
        Pages::None
    } else {
        Pages::All
    }
}

/// The public forges have other hosts for SSH, and people alias them to pick a key:
/// `ssh.github.com`, `work.github.com`, `github.com-work`.
pub fn web_host(ssh_host: &str) -> &str {
    let stands_for = |forge: &&str| {
        ssh_host.split_once(forge).is_some_and(|(before, after)| {
            let is_suffixed = after.starts_with(['-', '_']) && !after.contains('.');
            (before.is_empty() || before.ends_with('.')) && (after.is_empty() || is_suffixed)
        })
    };
    PUBLIC_FORGES
        .into_iter()
        .find(stands_for)
        .unwrap_or(ssh_host)
}

/// One spelling for each web server, since tokens and the store go by it.
pub fn web_origin(scheme: &str, host: &str, port: &str) -> String {
    let bare = host.strip_prefix("www.");
    let host = bare
        .filter(|bare| PUBLIC_FORGES.contains(bare))
        .unwrap_or(host);
    match (scheme, port) {
        (_, "") | ("https", "443") | ("http", "80") => format!("{scheme}://{host}"),
        _ => format!("{scheme}://{host}:{port}"),
    }
}

/// The forge that a host's name mentions.
pub fn platform_named_in(host: &str) -> Option<Platform> {
    let named = |words: &[&str]| words.iter().any(|word| host.contains(word));
    Some(match () {
        () if named(&["github"]) || host.ends_with(".ghe.com") => Platform::GitHub,
        () if named(&["gitlab"]) => Platform::GitLab,
        () if web_host(host) == "bitbucket.org" => Platform::BitbucketCloud,
        () if named(&["dev.azure.com", "visualstudio.com"]) => Platform::Azure,
        () if named(&["bitbucket"]) => Platform::BitbucketServer,
        () if named(&["gitea", "forgejo", "codeberg.org"]) => Platform::Gitea,
        () if named(&["gerrit", "googlesource.com"]) => Platform::Gerrit,
        () if named(&["phabricator", "phorge"]) => Platform::Phabricator,
        () => return None,
    })
}

/// The forge that a usual port or the shape of a path gives away.
pub fn platform_hinted_by(port: &str, path: &str) -> Option<Platform> {
    let steps: Vec<_> = path.split('/').collect();
    let is_bitbucket_page = |steps: &[&str]| matches!(steps, ["projects" | "users", _, "repos", _]);
    Some(match () {
        () if steps.windows(4).any(is_bitbucket_page) => Platform::BitbucketServer,
        () if path.contains("/_git/") => Platform::Azure,
        () if port == "7999" || path.starts_with("scm/") => Platform::BitbucketServer,
        () if port == "29418" => Platform::Gerrit,
        () => return None,
    })
}

/// The forge that a path such as `gitlab/acme/kite` starts with. The rest must be long enough to
/// name a repository, or the word is an owner.
pub fn platform_under_sub_path(path: &str) -> Option<Platform> {
    Some(match path.split('/').collect::<Vec<_>>()[..] {
        ["gitlab", _, _, ..] => Platform::GitLab,
        ["gitea" | "forgejo", _, _] => Platform::Gitea,
        ["bitbucket" | "stash", "scm", _, _] => Platform::BitbucketServer,
        ["gerrit", _, _, ..] => Platform::Gerrit,
        _ => return None,
    })
}
