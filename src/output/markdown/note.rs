//! Reads a release note, which is Markdown, into points that keep every word of it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::prose::Prose;
use crate::text;

#[derive(Debug, PartialEq, Eq)]
pub enum Block {
    /// A paragraph, a heading or a list's item.
    Point(Prose),
    Code {
        info: String,
        code: String,
    },
}

/// What to write where an emphasis or a link ends.
enum Closer {
    Stars(&'static str),
    Text(String),
    /// The rest of it as it was typed.
    Typed,
}

/// A backslash before one of these is an escape. Elsewhere it belongs to a path or a pattern.
const MARKUP: &str = "*_`[]<>#@~|&";

struct Reader<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    point: Prose,
    closers: Vec<Closer>,
    in_emphasis: bool,
    in_code_block: bool,
    /// Where the last text that the parser reported ends.
    read_to: usize,
}

pub fn blocks(note: &str) -> Vec<Block> {
    let mut reader = Reader {
        source: note,
        blocks: Vec::new(),
        point: Prose::default(),
        closers: Vec::new(),
        in_emphasis: false,
        in_code_block: false,
        read_to: 0,
    };
    for (event, range) in Parser::new(note).into_offset_iter() {
        reader.take(event, range);
    }
    reader.keep_passed(note.len());
    reader.end_point();
    reader.blocks
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => {
                self.keep_passed(range.start);
                return self.open(tag, range);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                self.close(range.end);
            }
            Event::End(TagEnd::CodeBlock) => self.in_code_block = false,
            Event::End(_) | Event::Rule => return self.end_point(),
            Event::Text(words) if self.in_code_block => {
                if let Some(Block::Code { code, .. }) = self.blocks.last_mut() {
                    code.push_str(&text::clean(&words));
                }
            }
            // What looks like HTML is more often a type such as `Vec<Part>`.
            Event::Text(words) | Event::Html(words) | Event::InlineHtml(words) => {
                self.keep_passed(range.start);
                self.point.text(&words);
            }
            Event::Code(code) => {
                self.keep_passed(range.start);
                self.point.code(&code);
            }
            _ => self.point.text(" "),
        }
        self.read_to = self.read_to.max(range.end);
    }

    fn open(&mut self, tag: Tag<'_>, range: Range<usize>) {
        match tag {
            Tag::Emphasis => self.open_emphasis("*", range),
            Tag::Strong => self.open_emphasis("**", range),
            Tag::Link {
                link_type,
                dest_url,
                title,
                ..
            } => self.open_link("", link_type, &dest_url, &title, range),
            Tag::Image {
                link_type,
                dest_url,
                title,
                ..
            } => self.open_link("!", link_type, &dest_url, &title, range),
            Tag::CodeBlock(kind) => {
                self.end_point();
                self.in_code_block = true;
                let info = match kind {
                    CodeBlockKind::Fenced(info) => text::clean_line(&info),
                    CodeBlockKind::Indented => String::new(),
                };
                let code = String::new();
                self.blocks.push(Block::Code { info, code });
            }
            // It continues what the marker of its item or quote began.
            Tag::Paragraph => {}
            Tag::Item => {
                self.end_point();
                // The number may be part of the sentence, as in "404. is returned".
                let item = self.source[range].trim_start();
                let digits = item.bytes().take_while(u8::is_ascii_digit).count();
                if digits > 0 {
                    self.point.text(&format!("{} ", &item[..=digits]));
                }
            }
            _ => self.end_point(),
        }
    }

    /// Only marks around whole words are an emphasis. `__init__` and `2*3*4` stay as they were typed.
    fn open_emphasis(&mut self, stars: &'static str, range: Range<usize>) {
        let (before, after) = (&self.source[..range.start], &self.source[range.end..]);
        let whole = &self.source[range];
        let (marks, inner) = whole[..whole.len() - stars.len()].split_at(stars.len());
        let is_word_edge = |c: char| c.is_alphanumeric() || ".:`".contains(c);
        let stands_alone = (before.is_empty() || before.ends_with([' ', '\n', '(']))
            && (after.is_empty()
                || after.starts_with([' ', '\n', '.', ',', ':', ';', '!', '?', ')']))
            && inner.starts_with(is_word_edge)
            && inner.ends_with(|c| is_word_edge(c) || "!?".contains(c))
            && !inner.contains('*');
        if marks != "__" && stands_alone && !self.in_emphasis {
            self.in_emphasis = true;
            self.point.stars(stars);
            self.closers.push(Closer::Stars(stars));
        } else {
            self.point.text(marks);
            self.closers.push(Closer::Text(marks.to_owned()));
        }
    }

    /// A link becomes `words (address)`, which can't pose as another link. One that leads to no
    /// web page, such as `handlers[name](request)`, stays as it was typed.
    fn open_link(
        &mut self,
        mark: &str,
        kind: LinkType,
        address: &str,
        title: &str,
        range: Range<usize>,
    ) {
        let title = match title {
            "" => String::new(),
            title => format!(" \"{title}\""),
        };
        let whole = &self.source[range.clone()];
        let is_on_web = address.starts_with("https://") || address.starts_with("http://");
        let closer = match kind {
            LinkType::Autolink if is_on_web => String::new(),
            LinkType::Autolink | LinkType::Email => {
                self.point.text("<");
                ">".to_owned()
            }
            LinkType::Inline if is_on_web && whole == format!("[{address}]({address})") => {
                String::new()
            }
            LinkType::Inline if is_on_web => format!(" ({address}{title})"),
            // A reference's definition is kept as a point of its own.
            _ => {
                self.point.text(&format!("{mark}["));
                self.read_to = range.start + mark.len() + "[".len();
                return self.closers.push(Closer::Typed);
            }
        };
        self.closers.push(Closer::Text(closer));
    }

    fn close(&mut self, end: usize) {
        match self.closers.pop() {
            Some(Closer::Stars(stars)) => {
                self.in_emphasis = false;
                self.point.stars(stars);
            }
            Some(Closer::Text(words)) => self.point.text(&words),
            Some(Closer::Typed) => {
                let rest = self.source.get(self.read_to..end);
                self.point.text(rest.unwrap_or("]"));
            }
            None => {}
        }
    }

    /// Keeps what the parser passed over in silence, where it only looks like markup: the
    /// definition in `[scanner]: fixed`, the quote in `>= 3.9` and the escape in `\d+\.\d+`.
    fn keep_passed(&mut self, up_to: usize) {
        let passed = self.source.get(self.read_to..up_to).unwrap_or("");
        let next = self.source[up_to..].chars().next().unwrap_or(' ');
        if let Some(start) = passed.find('[').filter(|_| passed.contains("]:")) {
            self.end_point();
            self.point.text(&passed[start..]);
            self.end_point();
        } else if passed.ends_with('>') && (next == '=' || next.is_ascii_digit()) {
            let before = &self.source[..up_to];
            self.point
                .text(&before[before.trim_end_matches('>').len()..]);
        } else if passed.ends_with('\\') && !MARKUP.contains(next) {
            self.point.text("\\");
        }
        self.read_to = self.read_to.max(up_to);
    }

    fn end_point(&mut self) {
        let point = std::mem::take(&mut self.point);
        if !point.is_blank() {
            self.blocks.push(Block::Point(point));
        }
    }
}
