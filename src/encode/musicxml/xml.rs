//! Writes nested XML elements with little ceremony.

use std::fmt::Display;
use std::io::{self, Write};

use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

pub type Attributes<'a> = &'a [(&'a str, &'a str)];

pub struct XmlWriter<'a>(Writer<&'a mut dyn Write>);

impl<'a> XmlWriter<'a> {
    /// Writes the declaration and the document's type.
    pub fn new(output: &'a mut dyn Write, doctype: &str) -> io::Result<Self> {
        let mut writer = Writer::new_with_indent(output, ' ', 1);
        writer.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
        writer.write_event(Event::DocType(BytesText::from_escaped(doctype)))?;
        Ok(Self(writer))
    }

    pub fn nest(
        &mut self,
        name: &str,
        attributes: Attributes,
        inside: impl FnOnce(&mut Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let start =
            quick_xml::events::BytesStart::new(name).with_attributes(attributes.iter().copied());
        self.0.write_event(Event::Start(start.borrow()))?;
        inside(self)?;
        self.0.write_event(Event::End(start.to_end()))
    }

    pub fn empty(&mut self, name: &str, attributes: Attributes) -> io::Result<()> {
        self.0
            .create_element(name)
            .with_attributes(attributes.iter().copied())
            .write_empty()
            .map(drop)
    }

    pub fn text(&mut self, name: &str, text: impl Display) -> io::Result<()> {
        self.text_with(name, &[], text)
    }

    /// Characters that XML cannot hold, even escaped, are replaced.
    pub fn text_with(
        &mut self,
        name: &str,
        attributes: Attributes,
        text: impl Display,
    ) -> io::Result<()> {
        let is_illegal = |each: char| each < ' ' || matches!(each, '\u{FFFE}' | '\u{FFFF}');
        let text = text.to_string().replace(is_illegal, "\u{FFFD}");
        let element = self
            .0
            .create_element(name)
            .with_attributes(attributes.iter().copied());
        element.write_text_content(BytesText::new(&text)).map(drop)
    }
}
