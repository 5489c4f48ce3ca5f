//! The fragments that are written in Markdown or reStructuredText.

use super::contents::Fragment;
use crate::message::boilerplate;
use crate::message::fence::{Fences, Line};
use crate::text::{lines, push_line, strip_prefix_ci};

/// Turns Sphinx's ``:func:`name` `` into `` `name` ``, which reads as code in Markdown too.
pub fn without_roles(mut text: &str) -> String {
    let mut out = String::new();
    while let Some((before, after)) = text.split_once(":`") {
        let prose = before.trim_end_matches(|c: char| c.is_ascii_alphabetic() || c == ':');
        let role = before[prose.len()..].strip_prefix(':');
        text = match role.and_then(|role| Some((role, after.split_once('`')?))) {
            Some((role, (target, rest))) => {
                out.extend([prose, &shown_for(role, target)]);
                rest
            }
            None => {
                out.extend([before, ":`"]);
                after
            }
        };
    }
    out + text
}

/// Sphinx shows the `label` of `label <target>`, and the last part of `~a.dotted.name`.
fn shown_for(role: &str, target: &str) -> String {
    let label = target.strip_suffix('>').and_then(|it| it.rsplit_once('<'));
    let label = label
        .map(|(it, _)| it)
        .filter(|it| it.ends_with([' ', '\n']));
    // In :cve:`2099-1234` the role is the first half of the name, so it is spelled out even beside a
    // label.
    let cited = |joint: char| {
        let id = target
            .trim_end_matches('>')
            .rsplit('<')
            .next()
            .unwrap_or(target);
        let id = id.split('#').next().unwrap_or(id).trim_start_matches('!');
        let series = format!("{}{joint}", role.to_uppercase());
        let name = format!("{series}{}", strip_prefix_ci(id, &series).unwrap_or(id));
        match label.map(str::trim_end) {
            Some(label) if label.contains(&name) => label.to_owned(),
            Some(label) => format!("{label} ({name})"),
            None => name,
        }
    };
    match (role, label, target.strip_prefix('~')) {
        ("issue" | "pr", None, _) => format!("#{target}"),
        ("cve" | "cwe" | "ghsa", ..) => cited('-'),
        ("pep" | "rfc", ..) => cited(' '),
        (_, Some(label), _) => format!("`{}`", label.trim_end()),
        (_, None, Some(name)) => format!("`{}`", name.rsplit('.').next().unwrap_or(name)),
        (_, None, None) => format!("`{target}`"),
    }
}

/// Front matter with a line such as `"kiln": patch` for each package, and then the note.
pub fn changeset(content: &str, fragment: &mut Fragment) -> Option<()> {
    let (bumps, note) = content
        .trim_start()
        .strip_prefix("---")?
        .split_once("\n---")?;
    let is_asked = |bump: &&str| {
        lines(bumps)
            .filter_map(|line| line.split_once(':'))
            .any(|(_, value)| {
                value
                    .trim()
                    .trim_start_matches(['"', '\''])
                    .starts_with(*bump)
            })
    };
    fragment.add_category(["major", "minor", "patch"].into_iter().find(is_asked)?);
    let packages = lines(bumps).filter_map(|line| line.split_once(':'));
    let packages = packages.map(|(name, _)| name.trim().trim_matches(['"', '\'']).to_lowercase());
    fragment.packages.extend(packages);
    fragment.add_note(note);
    Some(())
}

/// Notes under a heading for each category. The categories that went unused stay as comments.
pub fn scriv(content: &str, is_rst: bool, fragment: &mut Fragment) {
    let content = if is_rst {
        without_roles(content)
    } else {
        boilerplate::strip(content)
    };
    let is_underline = |line: &str| {
        !line.is_empty() && line.bytes().all(|byte| b"-=~^.".contains(&byte)) && line != ".."
    };
    let mut note = String::new();
    let mut rest = lines(&content)
        .filter(|line| !(is_rst && line.starts_with(".. ")))
        .peekable();
    while let Some(line) = rest.next() {
        if line.starts_with('#') && line.trim_start_matches('#').starts_with(' ') {
            fragment.add_category(line.trim_start_matches('#'));
        } else if !line.is_empty() && rest.next_if(|next| is_underline(next)).is_some() {
            fragment.add_category(line);
        } else if !line.is_empty() && line != ".." {
            push_line(&mut note, line);
        }
    }
    fragment.add_note(&note);
}

/// A fence tagged `release-note:category` for each note.
pub fn fenced(content: &str, fragment: &mut Fragment) {
    let mut fences = Fences::default();
    let mut note = None;
    for line in lines(content) {
        match (fences.step(line), &mut note) {
            (Line::Opens { info }, _) => {
                let category = info
                    .strip_prefix("release-note:")
                    .filter(|&name| name != "none");
                note = category.map(|_| String::new());
                fragment.add_category(category.unwrap_or(""));
            }
            (Line::Code, Some(text)) => push_line(text, line),
            (Line::Closes, _) => fragment.add_note(&note.take().unwrap_or_default()),
            _ => {}
        }
    }
    fragment.add_note(&note.unwrap_or_default());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_role_that_cites_a_document_keeps_its_name() {
        for (written, shown) in [
            (":cve:`2099-1234`", "CVE-2099-1234"),
            (":cve:`CVE-2099-1234`", "CVE-2099-1234"),
            (":ghsa:`2c3f-4g5h-6j7m`", "GHSA-2c3f-4g5h-6j7m"),
            ("See :pep:`723`.", "See PEP 723."),
            (":rfc:`9110#section-8.6`", "RFC 9110"),
            (":pep:`scripts <723#example>`", "scripts (PEP 723)"),
            (":pep:`PEP 723 scripts <723>`", "PEP 723 scripts"),
        ] {
            assert_eq!(without_roles(written), shown);
        }
    }
}
