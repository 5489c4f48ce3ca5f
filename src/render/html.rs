//! Splits HTML into the tags that forges render and everything else, which is text: `Vec<String>`, `<hostname>`.

use pulldown_cmark::{Event, Parser};

#[derive(Debug, PartialEq, Eq)]
pub enum Piece<'a> {
    Text(&'a str),
    Open(Element, &'a str),
    Close(Element),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Anchor,
    Break,
    Image,
    Summary,
    Bold,
    Italic,
    Code,
    Struck,
    Heading,
    Item,
    Cell,
    /// Ends a line, and means nothing more.
    Block,
    /// Means nothing in a terminal.
    Wrapper,
}

fn element(name: &str) -> Option<Element> {
    Some(match name {
        "a" => Element::Anchor,
        "br" => Element::Break,
        "img" => Element::Image,
        "summary" => Element::Summary,
        "b" | "strong" => Element::Bold,
        "i" | "em" => Element::Italic,
        "code" | "tt" | "kbd" | "samp" => Element::Code,
        "del" | "s" | "strike" => Element::Struck,
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => Element::Heading,
        "li" => Element::Item,
        "td" | "th" => Element::Cell,
        "details" | "p" | "div" | "ul" | "ol" | "blockquote" | "table" | "tr" | "pre" | "hr"
        | "center" => Element::Block,
        "span" | "sub" | "sup" | "thead" | "tbody" | "picture" | "ins" | "u" | "small" | "font" => {
            Element::Wrapper
        }
        _ => return None,
    })
}

pub fn pieces(html: &str) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let (mut text_from, mut opened) = (0, None);
    for (at, mark) in html.match_indices(['<', '>']) {
        if mark == "<" {
            opened = Some(at);
        } else if let Some((start, tag)) = opened
            .take()
            .and_then(|start| Some((start, tag(&html[start + 1..at])?)))
        {
            pieces.extend([Piece::Text(&html[text_from..start]), tag]);
            text_from = at + 1;
        }
    }
    pieces.push(Piece::Text(&html[text_from..]));
    pieces
}

fn tag(inside: &str) -> Option<Piece<'_>> {
    if let Some(name) = inside.strip_prefix('/') {
        return element(&name.trim().to_ascii_lowercase()).map(Piece::Close);
    }
    let (name, attributes) = inside
        .trim_end_matches('/')
        .split_once(char::is_whitespace)
        .unwrap_or((inside.trim_end_matches('/'), ""));
    // `<S>` and `<B>` are type parameters, and `<a path>` is a placeholder.
    let is_parameter =
        name.len() == 1 && name != name.to_ascii_lowercase() && attributes.is_empty();
    let is_placeholder = !attributes.contains('=') && !matches!(attributes.trim(), "" | "open");
    element(&name.to_ascii_lowercase())
        .filter(|_| !is_parameter && !is_placeholder)
        .map(|element| Piece::Open(element, attributes))
}

/// A line of text with entities such as `&lt;` replaced.
pub fn decoded(line: &str) -> String {
    // Markdown has the same entities. With every other sign escaped, they are all that it reads.
    let mut markdown = String::from("x");
    for c in line.chars() {
        if c.is_ascii_punctuation() && !"&#;".contains(c) {
            markdown.push('\\');
        }
        markdown.push(c);
    }
    // The letters at both ends keep the line's spaces, and keep it from being a heading or code.
    markdown.push('x');
    let mut text = String::new();
    for event in Parser::new(&markdown) {
        if let Event::Text(part) = event {
            text.push_str(&part);
        }
    }
    text[1..text.len() - 1].to_owned()
}

/// Goes through them in order, so that no other's name or value can pose as this one.
pub fn attribute<'a>(mut attributes: &'a str, name: &str) -> Option<&'a str> {
    loop {
        let (names, rest) = attributes.split_once('=')?;
        let rest = rest.trim_start();
        let (value, after) = match rest.strip_prefix(['"', '\'']) {
            Some(quoted) => quoted.split_once(&rest[..1]).unwrap_or((quoted, "")),
            None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
        };
        let last = names.split_whitespace().next_back();
        if last.is_some_and(|it| it.eq_ignore_ascii_case(name)) {
            return Some(value);
        }
        attributes = after;
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn named_and_numbered_entities_are_decoded_once() {
        let line = " &lt;a&gt; &amp;amp; &#233;&#xE9; &nope; R&D\t*b* ";
        assert_eq!(decoded(line), " <a> &amp; éé &nope; R&D\t*b* ");
        assert_eq!(decoded("&#0;&#xD800;"), "\u{fffd}\u{fffd}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_line_without_entities_stays_as_it_is(line in "[ -:<-~é\t]{0,30}") {
            prop_assert_eq!(decoded(&line), line);
        }
    }
}
