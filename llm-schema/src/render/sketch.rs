//! Lines of a skeleton, and how they are put together.

use crate::locale::Remark;
use crate::schema::json::quoted;

pub(super) struct Line {
    pub depth: usize,
    pub text: String,
    pub remarks: Vec<Remark>,
    /// The way to the value that the remarks are about, such as `.results[].gdp`.
    pub path: String,
}

/// One value's lines, of which there is at least one. What is said of it stands on the first.
pub(super) struct Sketch(pub Vec<Line>);

impl Sketch {
    pub fn of(text: impl Into<String>, remarks: Vec<Remark>) -> Self {
        Self(vec![Line { depth: 0, text: text.into(), remarks, path: String::new() }])
    }

    pub fn remarks(&mut self) -> &mut Vec<Remark> {
        &mut self.0[0].remarks
    }

    /// Puts remarks in front. One that is already there moves.
    pub fn introduced(mut self, remarks: impl IntoIterator<Item = Remark>) -> Self {
        let mut all: Vec<_> = remarks.into_iter().collect();
        self.remarks().retain(|remark| !all.contains(remark));
        all.append(self.remarks());
        *self.remarks() = all;
        self
    }

    pub fn prefixed(mut self, prefix: &str) -> Self {
        self.0[0].text.insert_str(0, prefix);
        self
    }

    pub fn suffixed(mut self, suffix: &str) -> Self {
        let last = self.0.len() - 1;
        self.0[last].text.push_str(suffix);
        self
    }

    pub fn keyed(self, key: &str) -> Self {
        let is_plain = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
        let step = if is_plain { key.to_owned() } else { quoted(key) };
        self.prefixed(&format!("{}: ", quoted(key))).under(&format!(".{step}"))
    }

    /// Puts a step in front of every line's path.
    pub fn under(mut self, step: &str) -> Self {
        self.0.iter_mut().for_each(|line| line.path.insert_str(0, step));
        self
    }

    /// Parts between brackets, each on lines of its own.
    pub fn block([open, close]: [&str; 2], parts: Vec<Self>) -> Self {
        let count = parts.len();
        if count == 0 {
            return Self::of(format!("{open}{close}"), Vec::new());
        }
        let mut block = Self::of(open, Vec::new());
        for (part, place) in parts.into_iter().zip(1..) {
            let lines = part.suffixed(if place < count { "," } else { "" }).0;
            block.0.extend(lines.into_iter().map(|line| Line { depth: line.depth + 1, ..line }));
        }
        block.0.append(&mut Self::of(close, Vec::new()).0);
        block
    }

    /// Parts between brackets, on one line if each fits one. `about` says whose remarks are whose.
    pub fn row(brackets: [&str; 2], parts: Vec<Self>, about: impl Fn(usize, Vec<Remark>) -> Remark) -> Self {
        if parts.iter().any(|part| part.0.len() > 1) {
            return Self::block(brackets, parts);
        }
        let (mut texts, mut remarks) = (Vec::new(), Vec::new());
        for (index, line) in parts.into_iter().flat_map(|part| part.0).enumerate() {
            texts.push(line.text);
            remarks.extend((!line.remarks.is_empty()).then(|| about(index, line.remarks)));
        }
        Self::of(format!("{}{}{}", brackets[0], texts.join(", "), brackets[1]), remarks)
    }

    pub fn and_so_on() -> Self {
        Self::of("...", Vec::new())
    }
}

pub(super) const BRACES: [&str; 2] = ["{", "}"];
pub(super) const BRACKETS: [&str; 2] = ["[", "]"];
