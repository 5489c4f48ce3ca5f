//! Reads a release note, which is Markdown, into points that keep every word of it.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::prose::Prose;
use crate::forge::is_web_address;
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
}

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
    reader.keep_definitions(note.len());
    reader.end_point();
    reader.blocks
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(tag) => {
                self.keep_definitions(range.start);
                return self.open(tag, range);
            }
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                self.close();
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
                self.keep_definitions(range.start);
                self.point.text(&words);
            }
            Event::Code(code) => {
                self.keep_definitions(range.start);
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
            _ => self.end_point(),
        }
    }

    /// Only stars around whole words are an emphasis. `__init__` and `2*3*4` stay as they were typed.
    fn open_emphasis(&mut self, stars: &'static str, range: Range<usize>) {
        let (before, after) = (&self.source[..range.start], &self.source[range.end..]);
        let whole = &self.source[range];
        let (marks, inner) = whole[..whole.len() - stars.len()].split_at(stars.len());
        let is_word_edge = |c: char| c.is_alphanumeric() || ".:".contains(c);
        let stands_alone = (before.is_empty() || before.ends_with([' ', '\n']))
            && (after.is_empty() || after.starts_with([' ', '\n', '.', ',', ':']))
            && inner.starts_with(is_word_edge)
            && inner.ends_with(is_word_edge)
            && !inner.contains(['*', '`']);
        if marks == stars && stands_alone && !self.in_emphasis {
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
        let whole = &self.source[range];
        let (opener, closer) = match kind {
            LinkType::Autolink if is_web_address(address) => (String::new(), String::new()),
            LinkType::Autolink | LinkType::Email => ("<".to_owned(), ">".to_owned()),
            LinkType::Inline if !is_web_address(address) => {
                (format!("{mark}["), format!("]({address}{title})"))
            }
            LinkType::Inline if whole == format!("[{address}]({address})") => Default::default(),
            LinkType::Inline => (String::new(), format!(" ({address}{title})")),
            // Its definition is kept as a point of its own.
            LinkType::Reference => {
                let label = whole.rfind("][").map_or("]", |at| &whole[at..]);
                (format!("{mark}["), label.to_owned())
            }
            _ => (format!("{mark}["), "]".to_owned()),
        };
        self.point.text(&opener);
        self.closers.push(Closer::Text(closer));
    }

    fn close(&mut self) {
        match self.closers.pop() {
            Some(Closer::Stars(stars)) => {
                self.in_emphasis = false;
                self.point.stars(stars);
            }
            Some(Closer::Text(words)) => self.point.text(&words),
            None => {}
        }
    }

    /// The parser passes over a link's definition in silence, and `[scanner]: fixed` reads as one.
    fn keep_definitions(&mut self, up_to: usize) {
        let passed = self.source.get(self.read_to..up_to).unwrap_or("");
        if let Some(start) = passed.find('[').filter(|_| passed.contains("]:")) {
            self.end_point();
            self.point.text(&passed[start..]);
            self.end_point();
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
