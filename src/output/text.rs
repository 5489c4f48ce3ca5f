//! `list` and `show` for people.

use std::io::{self, Write};
use std::sync::Arc;

use ratatui::style::Style;

use super::Ink;
use crate::detail::{Description, Related};
use crate::history::{EntryId, Index, Kind};
use crate::model::{Diff, Status};
use crate::query::{Highlighter, Hit, Match};
use crate::render::{self, DiffDocument, DiffParts, Line, Look, UNLIMITED};
use crate::text;

const WIDEST_AUTHOR: usize = 18;

pub struct Printer<'a> {
    pub out: &'a mut dyn Write,
    pub look: Look<'a>,
    pub ink: Ink,
}

impl Printer<'_> {
    fn lines(&mut self, lines: impl IntoIterator<Item = Line>) -> io::Result<()> {
        lines
            .into_iter()
            .try_for_each(|line| self.ink.write(self.out, &line))
    }

    pub fn list(
        &mut self,
        index: &Index,
        hits: &[Hit],
        highlighter: &Highlighter,
    ) -> io::Result<()> {
        let Look {
            theme,
            dates,
            width,
            ..
        } = self.look;
        let widest = |measure: &dyn Fn(EntryId) -> usize| {
            hits.iter().map(|hit| measure(hit.entry)).max().unwrap_or(0)
        };
        let name_width = widest(&|id| index.name(id).len());
        let author_width = widest(&|id| text::width(index.author(id))).min(if width < 100 {
            12
        } else {
            WIDEST_AUTHOR
        });
        for hit in hits {
            let (id, entry) = (hit.entry, index.entry(hit.entry));
            let mut line = Line::default();
            let page = (self.ink == Ink::Linked)
                .then(|| index.web_page(id))
                .flatten();
            line.push_link(
                index.name(id),
                if entry.number.is_some() {
                    theme.number
                } else {
                    theme.quiet
                },
                page.map(Arc::from),
            );
            line.pad_to(name_width + 2);
            line.push(
                text::pad(&dates.show(index.row(id).time()), dates.width() + 2),
                theme.quiet,
            );
            // A pipe gets whole names, for grep.
            line.push(
                text::cut(
                    index.author(id),
                    if width == UNLIMITED {
                        UNLIMITED
                    } else {
                        author_width
                    },
                ),
                theme.author,
            );
            line.pad_to(name_width + dates.width() + author_width + 4);
            line.push(
                if entry.nested_in.is_some() {
                    "  ↳ "
                } else {
                    "  "
                },
                theme.quiet,
            );
            let remarks = remarks(index, hit, self.look);
            let title = Line::styled(
                index.title(id),
                if entry.kind == Kind::Direct {
                    theme.quiet
                } else {
                    Style::new()
                },
            );
            let title = if self.ink == Ink::Plain {
                title
            } else {
                title.highlighted(highlighter.in_title(index.title(id)), theme.hit)
            };
            line.append(title.cut(width.saturating_sub(line.width() + remarks.width()).max(20)));
            line.append(remarks);
            self.ink.write(self.out, &line)?;
        }
        Ok(())
    }

    pub fn show(
        &mut self,
        index: &Index,
        id: EntryId,
        description: &Description,
        related: &[Related],
    ) -> io::Result<()> {
        let theme = self.look.theme;
        let mut top = Line::styled(
            index
                .label(id)
                .map(|label| label + "  ")
                .unwrap_or_default(),
            theme.number.bold(),
        );
        let page = index.web_page(id);
        top.push_link(
            page.clone().unwrap_or_else(|| index.commit(id).to_string()),
            theme.quiet,
            page.map(Arc::from),
        );
        self.lines([top])?;
        self.lines(render::description(index, id, description, self.look))?;
        if !related.is_empty() {
            let (widths, width) = (render::related_widths(related), self.look.width);
            self.lines([Line::default(), Line::styled("References", theme.heading)])?;
            self.lines(
                related
                    .iter()
                    .map(|row| render::related_line(row, widths, theme).cut(width)),
            )?;
        }
        Ok(())
    }

    pub fn diff(&mut self, diff: Diff, parts: DiffParts) -> io::Result<()> {
        const STRETCH: usize = 1_000;
        let look = Look {
            width: UNLIMITED,
            ..self.look
        };
        let (document, lines) = DiffDocument::new(diff, parts, look);
        self.lines([Line::default()])?;
        // Coloured in stretches, so that the pager has its first page at once.
        for (nth, stretch) in lines.chunks(STRETCH).enumerate() {
            let (start, mut stretch) = (nth * STRETCH, stretch.to_vec());
            document
                .coloured(start..start + stretch.len(), look)
                .into_iter()
                .for_each(|(row, line)| stretch[row - start] = line);
            self.lines(stretch)?;
        }
        Ok(())
    }
}

fn remarks(index: &Index, hit: &Hit, look: Look<'_>) -> Line {
    let (theme, id) = (look.theme, hit.entry);
    let mut line = Line::default();
    let mut add = |words: &str, style| line.push(format!("  [{words}]"), style);
    if let Some(why) = hit
        .why
        .filter(|why| !matches!(why, Match::Title | Match::Number))
    {
        add(why.word(), theme.accent);
    }
    match index.status(id) {
        Status::Landed => {}
        Status::Reverted => add("reverted", theme.bad),
        Status::PartlyReverted => add("partly reverted", theme.warning),
        Status::ReLanded => add("re-landed", theme.warning),
    }
    if index.entry(id).foreign {
        add("foreign", theme.quiet);
    }
    if !index.entry(id).on_branch {
        add(
            index
                .first_release(id)
                .map_or("other branch", |tag| index.releases.name(tag)),
            theme.good,
        );
    }
    line
}
