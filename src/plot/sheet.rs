//! A laid-out figure: marks in CSS pixels, in inks that a theme turns into colours.

use crate::model::Family;

pub type Point = (f64, f64);

pub(crate) const FONT_SIZE: f64 = 12.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ink {
    Paper,
    Text,
    Muted,
    Grid,
    Accent,
    /// For what is out of range or suspect.
    Alert,
    Family(Family),
    /// One of five steps from light to dark, for ordered classes.
    Step(u8),
}

/// An ink and its opacity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Paint(pub Ink, pub f64);

impl From<Ink> for Paint {
    fn from(ink: Ink) -> Self {
        Self(ink, 1.0)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    Left,
    Centre,
    Right,
    /// Centred, and reading upwards.
    Upright,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Rectangle(Point, Point),
    /// With its thickness.
    Line(Vec<Point>, f64),
    Polygon(Vec<Point>),
    /// With its radius.
    Dot(Point, f64),
    /// In a fixed-width font, from the left, each letter so many pixels wide.
    Letters(String, Point, f64),
    Text {
        text: String,
        at: Point,
        anchor: Anchor,
        bold: bool,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    pub shape: Shape,
    pub paint: Paint,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sheet {
    pub width: f64,
    pub height: f64,
    /// Room above the marks' origin.
    pub top: f64,
    pub marks: Vec<Mark>,
}

/// An estimate that errs on the wide side, since a figure is laid out without a font at hand.
pub(crate) fn text_width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

fn letter_width(letter: char) -> f64 {
    FONT_SIZE
        * match letter {
            '@' | '…' | 'M' | 'W' | 'm' => 1.0,
            _ if letter.is_uppercase() => 0.7,
            _ if letter.is_ascii_digit() => 0.62,
            _ => 0.56,
        }
}

/// The text, or as much of it as fits the width.
pub(crate) fn shortened(text: &str, width: f64) -> String {
    if text_width(text) <= width + 1e-9 {
        return text.to_owned();
    }
    fitting(text.chars(), width - letter_width('…')) + "…"
}

/// A name, or as much of its two ends as fits the width. Long names tend to differ at one end or the other.
pub(crate) fn abridged(name: &str, width: f64) -> String {
    if text_width(name) <= width + 1e-9 {
        return name.to_owned();
    }
    let start = shortened(name, 0.6 * width);
    let end = fitting(name.chars().rev(), width - text_width(&start));
    start.chars().chain(end.chars().rev()).collect()
}

fn fitting(letters: impl Iterator<Item = char>, mut width: f64) -> String {
    let fits = |&letter: &char| {
        width -= letter_width(letter);
        width >= 0.0
    };
    letters.take_while(fits).collect()
}

impl Sheet {
    pub(crate) fn new(width: f64, height: f64) -> Self {
        Self { width, height, top: 0.0, marks: Vec::new() }
    }

    /// With a title and a margin above it, to stand alone in a file.
    pub(crate) fn titled(mut self, title: &str) -> Self {
        self.top = 34.0;
        self.bold(title, (self.width / 2.0, -18.0), Anchor::Centre, Ink::Text);
        self
    }

    pub fn rectangle(&mut self, corner: Point, opposite: Point, paint: impl Into<Paint>) {
        let top_left = (corner.0.min(opposite.0), corner.1.min(opposite.1));
        let bottom_right = (corner.0.max(opposite.0), corner.1.max(opposite.1));
        self.marks.push(Mark { shape: Shape::Rectangle(top_left, bottom_right), paint: paint.into() });
    }

    pub(crate) fn line(&mut self, points: impl IntoIterator<Item = Point>, thickness: f64, paint: impl Into<Paint>) {
        self.marks.push(Mark { shape: Shape::Line(points.into_iter().collect(), thickness), paint: paint.into() });
    }

    pub(crate) fn polygon(&mut self, points: impl IntoIterator<Item = Point>, paint: impl Into<Paint>) {
        self.marks.push(Mark { shape: Shape::Polygon(points.into_iter().collect()), paint: paint.into() });
    }

    pub(crate) fn dot(&mut self, centre: Point, radius: f64, paint: impl Into<Paint>) {
        self.marks.push(Mark { shape: Shape::Dot(centre, radius), paint: paint.into() });
    }

    /// A circle, a square or a triangle, so that colour is not all that tells the families apart.
    pub(crate) fn family_mark(&mut self, family: Family, (x, y): Point, radius: f64, opacity: f64) {
        let paint = Paint(Ink::Family(family), opacity);
        let half = 0.9 * radius;
        match family {
            Family::Zipf => self.dot((x, y), radius, paint),
            Family::Geometric => self.rectangle((x - half, y - half), (x + half, y + half), paint),
            Family::Poisson => {
                self.polygon([(x - 1.2 * radius, y + half), (x, y - 1.2 * radius), (x + 1.2 * radius, y + half)], paint)
            }
        }
    }

    pub(crate) fn text(&mut self, text: impl Into<String>, at: Point, anchor: Anchor, ink: Ink) {
        self.marks.push(Mark { shape: Shape::Text { text: text.into(), at, anchor, bold: false }, paint: ink.into() });
    }

    /// One letter to a cell. Fonts differ a little in width, so the text is set down afresh every few letters.
    pub(crate) fn letters(&mut self, letters: &[u8], (x, y): Point, cell: f64, ink: Ink) {
        const RUN: usize = 20;
        for (index, run) in letters.chunks(RUN).enumerate() {
            let text = run.iter().copied().map(char::from).collect();
            self.marks.push(Mark {
                shape: Shape::Letters(text, (x + (index * RUN) as f64 * cell, y), cell),
                paint: ink.into(),
            });
        }
    }

    pub(crate) fn bold(&mut self, text: impl Into<String>, at: Point, anchor: Anchor, ink: Ink) {
        self.marks.push(Mark { shape: Shape::Text { text: text.into(), at, anchor, bold: true }, paint: ink.into() });
    }

    /// Swatches with labels from the top left, wrapped to the width. Returns the height that they take.
    pub(crate) fn legend<'a>(&mut self, entries: impl IntoIterator<Item = (&'a str, Paint)>) -> f64 {
        self.legend_at(0.0, entries)
    }

    /// The same from `top` down. Returns where they end.
    pub(crate) fn legend_at<'a>(&mut self, top: f64, entries: impl IntoIterator<Item = (&'a str, Paint)>) -> f64 {
        let mut x = 8.0;
        let mut y = top + 10.0;
        for (label, paint) in entries {
            let width = 15.0 + text_width(label);
            if x > 8.0 && x + width > self.width {
                x = 8.0;
                y += 18.0;
            }
            match paint.0 {
                Ink::Family(family) => self.family_mark(family, (x + 5.0, y), 5.0, paint.1),
                _ => self.rectangle((x, y - 5.0), (x + 10.0, y + 5.0), paint),
            }
            self.text(label, (x + 15.0, y), Anchor::Left, Ink::Text);
            x += width + 12.0;
        }
        y + 16.0
    }
}
