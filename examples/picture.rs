//! Runs a command in an emulated terminal and prints its screen as SVG. It makes the README's picture.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../tests/cli/support/pty.rs"]
mod pty;

use std::process::Command;
use std::time::Duration;

use clap::Parser;
use vt100::{Cell, Color};

const CELL: (f64, f64) = (8.4, 17.0);
const MARGIN: f64 = 12.0;

#[derive(Parser)]
struct Arguments {
    #[arg(long)]
    light: bool,
    #[arg(long, default_value_t = 132)]
    columns: u16,
    #[arg(long, default_value_t = 36)]
    rows: u16,
    /// Typed in turn, with a pause after each
    #[arg(long)]
    keys: Vec<String>,
    #[arg(last = true, required = true)]
    command: Vec<String>,
}

fn hex(colour: Color) -> Option<String> {
    let (r, g, b) = match colour {
        Color::Default => return None,
        Color::Rgb(r, g, b) => (r, g, b),
        Color::Idx(index) => {
            let colour =
                anstyle_lossy::xterm_to_rgb(index.into(), anstyle_lossy::palette::WIN10_CONSOLE);
            (colour.0, colour.1, colour.2)
        }
    };
    Some(format!("#{r:02x}{g:02x}{b:02x}"))
}

/// A cell's background, if it has one, and the attributes of its text.
fn look(cell: &Cell, ink: &str, paper: &str) -> (Option<String>, String) {
    let (front, back) = (
        hex(cell.fgcolor()).unwrap_or(ink.to_owned()),
        hex(cell.bgcolor()),
    );
    let (front, back) = if cell.inverse() {
        (back.unwrap_or(paper.to_owned()), Some(front))
    } else {
        (front, back)
    };
    let flags = [
        (cell.bold(), r#" font-weight="bold""#),
        (cell.italic(), r#" font-style="italic""#),
        (cell.underline(), r#" text-decoration="underline""#),
        (cell.dim(), r#" opacity=".6""#),
    ];
    (
        back,
        format!(
            r#"fill="{front}"{}"#,
            flags
                .map(|(set, attribute)| if set { attribute } else { "" })
                .concat()
        ),
    )
}

fn main() -> std::io::Result<()> {
    let Arguments {
        light,
        columns,
        rows,
        keys,
        command: words,
    } = Arguments::parse();
    let (ink, paper, reply) = if light {
        ("#1f2328", "#ffffff", "ff/ff/ff")
    } else {
        ("#d7dae0", "#1b1e25", "1b/1e/25")
    };
    let mut command = Command::new(std::fs::canonicalize(&words[0])?);
    command
        .args(&words[1..])
        .env("COLORTERM", "truecolor")
        .env_remove("NO_COLOR");
    let mut terminal = pty::Terminal::start(&command, columns, rows);
    terminal.wait_for("References");
    for keys in [format!("\x1b]11;rgb:{reply}\x1b\\")].iter().chain(&keys) {
        terminal.send(keys);
        std::thread::sleep(Duration::from_millis(700));
    }
    let screen = terminal.output.0.lock().unwrap().parser.screen().clone();
    let (width, height) = (
        f64::from(columns) * CELL.0 + 2.0 * MARGIN,
        f64::from(rows) * CELL.1 + 2.0 * MARGIN,
    );
    let font = r#"font-family="DejaVu Sans Mono,Menlo,Consolas,monospace" font-size="13.95" xml:space="preserve""#;
    println!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0} {height:.0}" width="{width:.0}" {font}>"#
    );
    println!(r#"<rect width="100%" height="100%" rx="8" fill="{paper}"/>"#);
    for row in 0..rows {
        let cells: Vec<_> = (0..columns)
            .filter_map(|column| Some((column, screen.cell(row, column)?)))
            .collect();
        // Wide characters get a run each, because fonts disagree on their advance.
        let joins = |a: &Cell, b: &Cell| {
            look(a, ink, paper) == look(b, ink, paper) && !a.is_wide_continuation() && !b.is_wide()
        };
        for run in cells.chunk_by(|(_, a), (_, b)| b.is_wide_continuation() || joins(a, b)) {
            let (back, attributes) = look(run[0].1, ink, paper);
            let (x, y, length) = (
                MARGIN + f64::from(run[0].0) * CELL.0,
                MARGIN + f64::from(row) * CELL.1,
                run.len() as f64 * CELL.0,
            );
            if let Some(fill) = back {
                println!(
                    r#"<rect x="{x:.1}" y="{y}" width="{:.1}" height="{}" fill="{fill}"/>"#,
                    length + 0.5,
                    CELL.1
                );
            }
            let text: String = run
                .iter()
                .map(|(_, cell)| {
                    if cell.has_contents() {
                        cell.contents()
                    } else {
                        " "
                    }
                })
                .collect();
            if !text.trim().is_empty() {
                let text = html_escape::encode_text(&text).replace(' ', "\u{a0}");
                println!(
                    r#"<text x="{x:.1}" y="{}" textLength="{length:.1}" {attributes}>{text}</text>"#,
                    y + 13.0
                );
            }
        }
    }
    println!("</svg>");
    terminal.send("\x03");
    terminal.child.wait().map(drop)
}
