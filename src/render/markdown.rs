//! Markdown as a forge would show it, without losing a word.

use pulldown_cmark::{
    BlockQuoteKind, CodeBlockKind, Event, HeadingLevel, Options, Parser, Tag, TagEnd,
    TextMergeWithOffset,
};
use ratatui::style::Style;

use super::code::Painter;
use super::html::{self, Element, Piece};
use super::inline::Inline;
use super::page::{MEASURED_BYTES, Page, is_hard_wrap, lists_subjects};
use super::{Line, table};
use crate::message::RELEASE_NOTE_TAG;
use crate::{limits, text};

/// A rule across the whole pane would look like its border.
const RULE_CELLS: usize = 40;

/// That holds the longest list of commits that is recognised.
const LOOKED_BACK_BYTES: usize = 16_000;

const BULLETS: [&str; 3] = ["• ", "◦ ", "▪ "];

struct Renderer<'p, 'a> {
    page: &'p mut Page<'a>,
    inline: Inline,
    /// For each open list, the next item's number if it is ordered.
    lists: Vec<Option<u64>>,
    /// The text of the open code or HTML block.
    block: Option<String>,
    fence_info: String,
    table: Option<Vec<Vec<Line>>>,
    /// Emphases that HTML opened. It need not close them.
    html_styles: usize,
    in_note: bool,
    highlight_budget: usize,
}

pub fn render(page: &mut Page<'_>, body: &str) {
    render_with(page, body, false);
}

pub fn release_note(page: &mut Page<'_>, note: &str) {
    let bar = Line::styled("▌ ", page.look.theme.good);
    page.indent(bar.clone(), bar);
    page.put(Line::styled("Release note", page.look.theme.good.bold()));
    page.hold_gap();
    render_with(page, note, true);
    page.outdent();
}

fn render_with(page: &mut Page<'_>, body: &str, in_note: bool) {
    let mut renderer = Renderer {
        page,
        inline: Inline::default(),
        lists: Vec::new(),
        block: None,
        fence_info: String::new(),
        table: None,
        html_styles: 0,
        in_note,
        highlight_budget: limits::HIGHLIGHT_BODY_BYTES,
    };
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_TASKLISTS
        | Options::ENABLE_GFM
        | Options::ENABLE_FOOTNOTES;
    let parser = Parser::new_ext(body, options);
    let mut unused: Vec<_> = parser
        .reference_definitions()
        .iter()
        .map(|(_, found)| (found.span.clone(), found.dest.to_string()))
        .collect();
    for (event, source) in TextMergeWithOffset::new(parser.into_offset_iter()) {
        if let Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) = &event
            && unused.len() <= limits::REFERENCES
        {
            unused.retain(|(_, address)| **address != **dest_url);
        }
        let wrapped = || {
            is_hard_wrap(
                text::suffix(&body[..source.start], MEASURED_BYTES)
                    .rsplit('\n')
                    .next()
                    .unwrap_or(""),
                &body[source.end..],
            ) && !lists_subjects(
                text::suffix(&body[..source.start], LOOKED_BACK_BYTES).rsplit('\n'),
            )
        };
        match event {
            Event::SoftBreak if wrapped() => renderer.inline.write(" ", Style::new()),
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong)
                if is_underscored_name(&body[source.clone()]) =>
            {
                renderer.inline.write("__", Style::new());
            }
            event => renderer.handle(event),
        }
    }
    renderer.end_block();
    // Markdown swallows `[1]: words` as a definition even when nothing refers to it.
    unused.sort_by_key(|(span, _)| span.start);
    unused.into_iter().for_each(|(span, _)| {
        page.put_prose(Line::styled(
            text::clean_line(&body[span]),
            page.look.theme.quiet,
        ))
    });
}

/// Whoever writes `__init__` means that name, and not a bold "init".
fn is_underscored_name(source: &str) -> bool {
    source.starts_with("__") && !source.contains(char::is_whitespace)
}

impl Renderer<'_, '_> {
    fn handle(&mut self, event: Event<'_>) {
        let theme = self.page.look.theme;
        match event {
            Event::Start(tag) => self.start(tag),
            Event::End(tag) => self.end(tag),
            Event::Text(words) | Event::Html(words) => match &mut self.block {
                Some(block) => block.push_str(&words),
                None => self.inline.write_prose(&words),
            },
            Event::Code(code) | Event::InlineMath(code) | Event::DisplayMath(code)
                if theme.code == Style::new() =>
            {
                self.inline.write(&format!("`{code}`"), theme.code);
            }
            Event::Code(code) | Event::InlineMath(code) | Event::DisplayMath(code) => {
                self.inline.write(&code, theme.code)
            }
            Event::InlineHtml(markup) => self.html(&markup.replace('\n', " ")),
            Event::FootnoteReference(label) => {
                self.inline.write(&format!("[{label}]"), theme.quiet)
            }
            Event::SoftBreak | Event::HardBreak => self.end_line(),
            Event::TaskListMarker(done) => self.inline.write(
                if done { "[✓] " } else { "[ ] " },
                if done { theme.good } else { theme.quiet },
            ),
            Event::Rule => {
                self.start_block();
                self.page.put(Line::styled(
                    "─".repeat(self.page.room().min(RULE_CELLS)),
                    theme.border,
                ));
                self.page.gap();
            }
        }
    }

    fn start(&mut self, tag: Tag<'_>) {
        let theme = self.page.look.theme;
        match tag {
            Tag::Paragraph => self.start_block(),
            Tag::Heading { level, .. } => {
                self.start_block();
                self.inline.open(if level == HeadingLevel::H1 {
                    theme.heading.underlined()
                } else {
                    theme.heading
                });
            }
            Tag::BlockQuote(kind) => match kind {
                None => self.bar("┃ ", theme.border, ""),
                Some(BlockQuoteKind::Note) => self.bar("┃ ", theme.accent, "Note"),
                Some(BlockQuoteKind::Tip) => self.bar("┃ ", theme.good, "Tip"),
                Some(BlockQuoteKind::Important) => self.bar("┃ ", theme.number, "Important"),
                Some(BlockQuoteKind::Warning) => self.bar("┃ ", theme.warning, "Warning"),
                Some(BlockQuoteKind::Caution) => self.bar("┃ ", theme.bad, "Caution"),
            },
            Tag::CodeBlock(kind) => {
                self.fence_info = if let CodeBlockKind::Fenced(info) = kind {
                    text::clean_line(&info)
                } else {
                    String::new()
                };
                self.block = Some(String::new());
            }
            Tag::HtmlBlock => self.block = Some(String::new()),
            Tag::List(first) => {
                if self.lists.is_empty() {
                    self.start_block()
                } else {
                    self.end_line()
                }
                self.lists.push(first);
            }
            Tag::Item => {
                let bullet = BULLETS[self.lists.len().saturating_sub(1) % BULLETS.len()];
                let number = self
                    .lists
                    .last_mut()
                    .and_then(Option::as_mut)
                    .map(|next| std::mem::replace(next, *next + 1));
                self.page.hang(Line::styled(
                    number.map_or_else(|| bullet.to_owned(), |number| format!("{number}. ")),
                    theme.accent,
                ));
            }
            Tag::FootnoteDefinition(label) => {
                self.start_block();
                self.page.hang(Line::styled(
                    format!("[{}] ", text::clean_line(&label)),
                    theme.quiet,
                ));
            }
            Tag::Table(_) => {
                self.start_block();
                self.table = Some(Vec::new());
            }
            Tag::TableHead | Tag::TableRow => {
                self.inline.open(if tag == Tag::TableHead {
                    Style::new().bold()
                } else {
                    Style::new()
                });
                self.table.iter_mut().for_each(|rows| rows.push(Vec::new()));
            }
            Tag::Emphasis => self.inline.open(Style::new().italic()),
            Tag::Strong => self.inline.open(Style::new().bold()),
            Tag::Strikethrough => self.inline.open(Style::new().crossed_out()),
            Tag::Link { dest_url, .. } => self.inline.open_link(&dest_url, theme),
            Tag::Image { .. } => {
                self.inline.open(theme.quiet);
                self.inline.write("[image: ", Style::new());
            }
            _ => {}
        }
    }

    fn end(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.end_block(),
            TagEnd::Heading(_) => {
                self.end_block();
                self.inline.close();
            }
            TagEnd::Item => {
                self.end_line();
                self.page.outdent();
            }
            TagEnd::BlockQuote(_) | TagEnd::FootnoteDefinition => {
                self.end_block();
                self.page.outdent();
            }
            TagEnd::List(_) => {
                self.lists.pop();
                if self.lists.is_empty() {
                    self.page.gap();
                }
            }
            TagEnd::CodeBlock => {
                let code = self.block.take().unwrap_or_default();
                self.code_block(&code);
            }
            TagEnd::HtmlBlock => {
                let markup = self.block.take().unwrap_or_default();
                self.start_block();
                self.html(&markup);
                self.end_block();
            }
            TagEnd::TableCell => {
                let cell = self.page.with_references(self.inline.take());
                self.table
                    .iter_mut()
                    .filter_map(|rows| rows.last_mut())
                    .for_each(|row| row.push(cell.clone()));
            }
            TagEnd::Table => {
                table::render(self.page, self.table.take().unwrap_or_default());
                self.page.gap();
            }
            TagEnd::TableHead
            | TagEnd::TableRow
            | TagEnd::Emphasis
            | TagEnd::Strong
            | TagEnd::Strikethrough => self.inline.close(),
            TagEnd::Link => self.inline.close_link(self.page.look.theme),
            TagEnd::Image => {
                self.inline.write("]", Style::new());
                self.inline.close();
            }
            _ => {}
        }
    }

    fn end_line(&mut self) {
        if self.table.is_some() {
            self.inline.write(" ", Style::new());
        } else if !self.inline.is_empty() {
            self.page.put_prose(self.inline.take());
        }
    }

    fn start_block(&mut self) {
        self.end_line();
        self.page.gap();
    }

    fn end_block(&mut self) {
        self.inline.close_link(self.page.look.theme);
        (0..std::mem::take(&mut self.html_styles)).for_each(|_| self.inline.close());
        self.start_block();
    }

    /// Opens a block with a bar down its side, and perhaps a label.
    fn bar(&mut self, bar: &str, style: Style, label: &str) {
        self.start_block();
        self.page
            .indent(Line::styled(bar, style), Line::styled(bar, style));
        if !label.is_empty() {
            self.page.put(Line::styled(label, style.bold()));
            self.page.hold_gap();
        }
    }

    fn code_block(&mut self, code: &str) {
        let (look, info) = (self.page.look, std::mem::take(&mut self.fence_info));
        if info == RELEASE_NOTE_TAG && !self.in_note {
            self.start_block();
            release_note(self.page, code);
        } else {
            // More than a language after the fence is the author's text.
            self.bar(
                "│ ",
                look.theme.border,
                if info.contains(' ') { &info } else { "" },
            );
            let mut painter = (code.len() <= self.highlight_budget)
                .then(|| Painter::for_fence(look, &info))
                .flatten();
            self.highlight_budget -= painter.as_ref().map_or(0, |_| code.len());
            for line in code.lines().map(text::expand_tabs) {
                let painted = painter
                    .as_mut()
                    .and_then(|painter| painter.paint(&line, Style::new()));
                self.page
                    .put_code(painted.unwrap_or_else(|| Line::styled(line, Style::new())));
            }
            self.page.outdent();
        }
        self.page.gap();
    }

    fn html(&mut self, markup: &str) {
        let theme = self.page.look.theme;
        for piece in html::pieces(markup) {
            match piece {
                Piece::Text(words) => {
                    for (at, line) in words.split('\n').enumerate() {
                        if at > 0 {
                            self.end_line();
                        }
                        if !line.trim().is_empty() || !self.inline.is_empty() {
                            self.inline.write_prose(&html::decoded(line));
                        }
                    }
                }
                Piece::Open(Element::Anchor, attributes) => self
                    .inline
                    .open_link(html::attribute(attributes, "href").unwrap_or(""), theme),
                Piece::Close(Element::Anchor) => self.inline.close_link(theme),
                Piece::Open(Element::Image, attributes) => {
                    let label = html::attribute(attributes, "alt")
                        .or(html::attribute(attributes, "src"))
                        .unwrap_or("");
                    self.inline.write(
                        &format!("[image: {}]", text::cut(label, limits::NAME_BYTES)),
                        theme.quiet,
                    );
                }
                Piece::Open(Element::Item, _) => {
                    self.end_line();
                    self.inline.write(BULLETS[0], theme.accent);
                }
                Piece::Close(Element::Cell) => self.inline.write("  ", Style::new()),
                Piece::Open(Element::Break | Element::Block, _)
                | Piece::Close(Element::Block | Element::Item) => self.end_line(),
                Piece::Open(element, _) => self.open_html_style(element),
                Piece::Close(element)
                    if self.html_styles > 0 && html_style(element, theme).is_some() =>
                {
                    self.html_styles -= 1;
                    self.inline.close();
                    if matches!(element, Element::Summary | Element::Heading) {
                        self.end_line();
                    }
                }
                Piece::Close(_) => {}
            }
        }
    }

    fn open_html_style(&mut self, element: Element) {
        let theme = self.page.look.theme;
        if element == Element::Summary {
            self.end_line();
            self.inline.write("▾ ", theme.accent);
        }
        if let Some(style) = html_style(element, theme) {
            self.html_styles += 1;
            self.inline.open(style);
        }
    }
}

fn html_style(element: Element, theme: &super::Theme) -> Option<Style> {
    match element {
        Element::Bold | Element::Summary => Some(Style::new().bold()),
        Element::Italic => Some(Style::new().italic()),
        Element::Struck => Some(Style::new().crossed_out()),
        Element::Code => Some(theme.code),
        Element::Heading => Some(theme.heading),
        _ => None,
    }
}
