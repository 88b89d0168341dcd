//! The format instruction: framing sentences, the skeleton, and the named types' definitions.

use super::naming::{Names, Uses};
use super::skeleton::{Line, Sketcher};
use crate::error::problem::Wanted;
use crate::locale::{Frame, Language, Remark, one_line};
use crate::schema::graph::{Graph, Type};
use crate::schema::shape::{Form, Role, Shape, Tagging};

/// How much a format instruction says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Style {
    /// Everything, between sentences that ask for the format.
    #[default]
    Full,
    /// The skeleton and its remarks, without the sentences around them.
    Brief,
    /// Types, units, constraints and defaults, without descriptions or examples.
    Core,
}

impl Style {
    pub(crate) const ALL: [Self; 3] = [Self::Full, Self::Brief, Self::Core];
}

pub(crate) fn render(graph: &Graph, style: Style, language: Language) -> String {
    let (root, uses) = (graph.root(), Uses::of(graph));
    let names = Names::new(graph, &uses, |ty| {
        let has_forms = matches!(ty.shape(), Shape::Enum(shape) if !shape.is_choice());
        uses.is_repeated(ty.id) || uses.is_spread(ty.id) || has_forms && ty.id != root.id
    });
    let locale = language.locale();
    let mut page = Page {
        sketcher: Sketcher { locale, names: &names, describes: style != Style::Core },
        style,
        lines: Vec::new(),
    };

    page.description(root, "");
    let opening =
        locale.frame(if style == Style::Full { Frame::Opening(wanted(root)) } else { Frame::ShortOpening });
    page.lines.push(opening + &names.get(root.id).map(|name| format!("<{name}>")).unwrap_or_default());
    if names.get(root.id).is_none() {
        page.forms(root);
    }
    for &id in &names.order {
        let (ty, heading) =
            (Type { graph, id }, locale.frame(Frame::Definition(names.get(id).unwrap_or_default())));
        match id == root.id {
            true => page.lines.push(heading),
            false => page.description(ty, &heading),
        }
        page.forms(ty);
    }
    page.lines.extend((style == Style::Full).then(|| locale.frame(Frame::Closing)));
    page.lines.join("\n")
}

struct Page<'a> {
    sketcher: Sketcher<'a>,
    style: Style,
    lines: Vec<String>,
}

impl Page<'_> {
    fn description(&mut self, ty: Type<'_>, heading: &str) {
        let description = self.sketcher.description(ty.shape().description());
        let line = format!("{heading}{}", self.sketcher.locale.remarks(description.as_slice()));
        self.lines.extend((!line.is_empty()).then(|| line.trim_end().to_owned()));
    }

    fn forms(&mut self, ty: Type<'_>) {
        let (forms, locale) = (self.sketcher.forms(ty), self.sketcher.locale);
        self.lines.extend((forms.len() > 1).then(|| locale.frame(Frame::Alternatives)));
        for Line { depth, text, mut remarks } in forms.into_iter().flat_map(|form| form.0) {
            // After a description, a unit needs no word to introduce it.
            if let (Style::Brief, [Remark::Description(_), Remark::Unit(unit), ..]) =
                (self.style, &remarks[..])
            {
                remarks[1] = Remark::Description(one_line(unit));
            }
            // Each run of spaces costs a token.
            let mut line = if self.style == Style::Full { "  ".repeat(depth) } else { String::new() } + &text;
            if !remarks.is_empty() {
                line += if text.is_empty() {
                    "// "
                } else if self.style == Style::Full {
                    " // "
                } else {
                    "//"
                };
                line += locale.remarks(&remarks).trim_end();
            }
            self.lines.push(line);
        }
    }
}

fn wanted(root: Type<'_>) -> Wanted {
    match root.core().shape() {
        Shape::List(_) => Wanted::List,
        Shape::Map => Wanted::Object,
        Shape::Record(record) if record.body.is_object() => Wanted::Object,
        Shape::Record(record) if record.body.form == Form::Tuple => Wanted::List,
        Shape::Enum(shape)
            if shape.tagging != Tagging::External
                && shape.variants.iter().all(|v| v.role != Role::Untagged) =>
        {
            Wanted::Object
        }
        _ => Wanted::Any,
    }
}
