//! Starts the browser that `BROWSER` names, or else the system's.

use std::path::Path;
use std::process::{Command, Stdio};

/// Whether any browser took the address. This may not return until the browser is closed.
pub fn open(url: &str) -> bool {
    let list = std::env::var_os("BROWSER").unwrap_or_default();
    let mut entries = std::env::split_paths(&list).filter(|entry| !entry.as_os_str().is_empty());
    let took = |browser: &str, outcome: anyhow::Result<()>| {
        outcome
            .inspect_err(|error| log::warn!("{browser} opened nothing: {error:#}"))
            .is_ok()
    };
    entries.any(|entry| {
        let entry = entry.to_string_lossy();
        took(&entry, run(&entry, url))
    }) || took("the system's browser", open::that(url).map_err(Into::into))
}

fn run(entry: &str, url: &str) -> anyhow::Result<()> {
    let words = command_line(entry, url)?;
    let started = Command::new(&words[0])
        .args(&words[1..])
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .status();
    match started {
        Ok(status) => anyhow::ensure!(status.success(), "{status}"),
        // These systems also know applications by a name that is not on PATH, such as "Safari".
        Err(_) if cfg!(any(target_os = "macos", windows)) => open::with(url, entry)?,
        Err(error) => return Err(error.into()),
    }
    Ok(())
}

/// `%s` stands for the address and `%%` for a percent sign. Without `%s`, the address comes last.
/// The words are split before the address goes in, and no shell sees it.
fn command_line(entry: &str, url: &str) -> anyhow::Result<Vec<String>> {
    // The path of a program may hold spaces without being quoted.
    if Path::new(entry).is_file() {
        return Ok(vec![entry.to_owned(), url.to_owned()]);
    }
    let mut words = shell_words::split(entry)?;
    let (_program, arguments) = words
        .split_first_mut()
        .ok_or_else(|| anyhow::anyhow!("it is blank"))?;
    let mut has_address = false;
    for word in arguments {
        let pieces: Vec<_> = word.split("%%").collect();
        has_address |= pieces.iter().any(|piece| piece.contains("%s"));
        let filled: Vec<_> = pieces
            .iter()
            .map(|piece| piece.replace("%s", url))
            .collect();
        *word = filled.join("%");
    }
    if !has_address {
        words.push(url.to_owned());
    }
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    const URL: &str = "https://example.invalid/a b;$(c)%s%%";

    #[test]
    fn the_address_is_one_argument_wherever_it_goes() {
        let words = |entry| command_line(entry, URL).unwrap();
        assert_eq!(words("surf"), ["surf", URL]);
        assert_eq!(words(" surf -P 'my work' "), ["surf", "-P", "my work", URL]);
        assert_eq!(words("surf %s --new"), ["surf", URL, "--new"]);
        assert_eq!(
            words("surf --app=%s 5%%s"),
            ["surf", &format!("--app={URL}"), "5%s"]
        );
        assert!(command_line("surf 'open", URL).is_err() && command_line(" ", URL).is_err());
    }

    #[test]
    fn a_program_may_have_spaces_in_its_path() {
        let file = tempfile::Builder::new()
            .prefix("my browser")
            .tempfile()
            .unwrap();
        let path = file.path().to_str().unwrap();
        assert_eq!(command_line(path, URL).unwrap(), [path, URL]);
    }
}
