//! How a name that a model wrote relates to the declared ones.

use super::shared::Text;

fn folded_chars(name: &str) -> impl Iterator<Item = char> {
    let kept = name.chars().filter(|c| !matches!(c, '_' | '-') && !c.is_whitespace());
    kept.flat_map(char::to_lowercase)
}

/// A name without its case, underscores, hyphens and spaces.
pub(crate) fn folded(name: &str) -> String {
    folded_chars(name).collect()
}

pub(crate) fn alike(a: &str, b: &str) -> bool {
    // A sign is no separator: "-1" is not "1", and "A-" is not "A".
    let signs = |name: &str| (name.trim().starts_with('-'), name.trim().ends_with('-'));
    let digit_runs =
        |name: &'_ str| name.split(|c: char| !c.is_ascii_digit()).filter(|run| !run.is_empty()).count();
    // Nor does a separator between digits vanish: "1-3" is not "13".
    folded_chars(a).eq(folded_chars(b)) && signs(a) == signs(b) && digit_runs(a) == digit_runs(b)
}

/// The position of the only entry that has a name alike to `written`.
pub(crate) fn only_alike<'a, N: Iterator<Item = &'a Text>>(
    written: &str,
    entries: impl Iterator<Item = N>,
) -> Option<usize> {
    let mut fitting = entries
        .enumerate()
        .filter_map(|(index, mut names)| names.any(|name| alike(written, name)).then_some(index));
    fitting.next().filter(|_| fitting.next().is_none())
}

/// Edit distance takes quadratic time, and no misspelt name is longer than this.
const LONGEST_COMPARED: usize = 96;

fn distance(written: &str, name: &str) -> Option<usize> {
    (written.len() <= LONGEST_COMPARED).then(|| strsim::osa_distance(&folded(written), &folded(name)))
}

pub(crate) fn is_misspelling(written: &str, name: &str) -> bool {
    let slips = if name.chars().count() < 6 { 1 } else { 2 };
    distance(written, name).is_some_and(|distance| distance <= slips)
}

/// The folded name without none, one or two of its characters. A name and its misspelling share one.
pub(crate) fn shortenings(name: &str) -> impl Iterator<Item = String> + use<> {
    let chars: Vec<_> =
        if name.len() <= LONGEST_COMPARED { folded_chars(name).collect() } else { Vec::new() };
    let count = chars.len();
    let gaps = (0..=count).flat_map(move |first| (first..=count).map(move |second| [first, second]));
    gaps.map(move |gaps| (0..count).filter(|at| !gaps.contains(at)).map(|at| chars[at]).collect())
}

/// The closest name, if it shares enough with `written` to be worth suggesting.
pub(crate) fn nearest<'a>(written: &str, names: &'a [Text]) -> Option<&'a Text> {
    let scored = names.iter().filter_map(|name| Some((distance(written, name)?, name)));
    let (distance, name) = scored.min_by_key(|(distance, _)| *distance)?;
    let longer = written.chars().count().max(name.chars().count());
    (distance * 2 <= longer).then_some(name)
}

/// The names that have something in common with `written`, the most alike first. A name that holds
/// it or is held by it comes before a misspelling, as 北京市 does before 南京 for 北京.
pub(crate) fn closest<'a>(written: &str, names: &'a [Text]) -> Vec<&'a Text> {
    let short = |name: &str| folded_chars(name).take(LONGEST_COMPARED).collect::<String>();
    let written = short(written);
    let likeness = |name: &Text| {
        let name = short(name);
        let [shorter, longer] =
            if name.len() < written.len() { [&name, &written] } else { [&written, &name] };
        let (least, most) = (shorter.chars().count(), longer.chars().count().max(shorter.chars().count()));
        // A few Latin letters are inside many names by chance.
        let is_part = longer.contains(shorter) && (shorter.len() > 3 || least * 2 > most);
        let spelling = 1.0 - strsim::osa_distance(&written, &name) as f64 / most.max(1) as f64;
        spelling + f64::from(u8::from(is_part)) / 2.0
    };
    let mut scored: Vec<_> =
        names.iter().map(|name| (likeness(name), name)).filter(|(score, _)| *score > 0.0).collect();
    scored.sort_by(|(a, _), (b, _)| b.total_cmp(a));
    scored.into_iter().map(|(_, name)| name).collect()
}
