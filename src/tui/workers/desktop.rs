//! The browser and the clipboard.

use std::io::Write;
use std::process::{Command, Stdio};

use crate::forge::is_web_address;
use crate::tui::events::Notice;

fn is_set(variable: &str) -> bool {
    std::env::var_os(variable).is_some_and(|value| !value.is_empty())
}

pub fn open(url: &str, tell: &dyn Fn(Notice)) {
    if !is_web_address(url) {
        return tell(Notice::Problem(
            "Only http and https links are opened".to_owned(),
        ));
    }
    // Said first, because a browser that was not running returns only when it is closed.
    tell(Notice::Done(format!("Opening {url}")));
    if !super::browser::open(url) {
        tell(Notice::Problem(format!(
            "No browser opened; set BROWSER, or visit {url}"
        )));
    }
}

/// The UI has sent OSC 52 already. That is all that works over SSH, but some local terminals ignore it.
pub fn copy(text: &str) -> Notice {
    let local = !is_set("SSH_CONNECTION");
    // By default tmux drops a program's OSC 52, but passes its own buffer on.
    let in_tmux = is_set("TMUX")
        && (pipe(&["tmux", "load-buffer", "-w", "-"], text)
            || pipe(&["tmux", "load-buffer", "-"], text));
    let tools: [(bool, &[&str]); 5] = [
        (cfg!(target_os = "macos"), &["pbcopy"]),
        (cfg!(windows) || is_set("WSL_DISTRO_NAME"), &["clip.exe"]),
        (is_set("WAYLAND_DISPLAY"), &["wl-copy"]),
        (is_set("DISPLAY"), &["xclip", "-selection", "clipboard"]),
        (is_set("DISPLAY"), &["xsel", "--input", "--clipboard"]),
    ];
    let on_desktop = local
        && tools
            .iter()
            .any(|(applies, command)| *applies && pipe(command, text));
    Notice::Done(if on_desktop || in_tmux {
        format!("Copied {text}")
    } else {
        format!("Copied through the terminal (OSC 52): {text}")
    })
}

fn pipe(command: &[&str], text: &str) -> bool {
    let run = || {
        let mut child = Command::new(command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let written = child
            .stdin
            .take()
            .map(|mut it| it.write_all(text.as_bytes()));
        let status = child.wait()?;
        written.transpose()?;
        anyhow::ensure!(status.success(), "{status}");
        Ok(())
    };
    run()
        .inspect_err(|error| log::info!("cannot copy with {}: {error}", command[0]))
        .is_ok()
}
