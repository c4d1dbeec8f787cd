//! What all pictures share: an SVG canvas, a chart's frame, the series' styles, and captions.

use maud::{Markup, PreEscaped, html};
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use super::axis::Axis;
use crate::details::MOST_ALGORITHMS;

/// Coordinates are whole numbers, so a picture is drawn at three times the size that it is shown at.
pub(super) const WIDTH: u32 = 1200;
pub(super) const HEIGHT: u32 = 780;
pub(super) const FONT_SIZE: u32 = 48;
pub(super) const INK: RGBColor = RGBColor(26, 26, 26);

/// Okabe and Ito's colours, which colour-blind readers tell apart, each with dashes for grey print.
const SERIES: [(RGBColor, &str); MOST_ALGORITHMS] = [
    (RGBColor(0x00, 0x72, 0xB2), "none"),
    (RGBColor(0xD5, 0x5E, 0x00), "26 12"),
    (RGBColor(0x00, 0x9E, 0x73), "7 9"),
    (RGBColor(0xCC, 0x79, 0xA7), "30 10 7 10"),
    (RGBColor(0x00, 0x00, 0x00), "14 18"),
    (RGBColor(0xE6, 0x9F, 0x00), "30 9 7 9 7 9"),
];

pub(super) type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
pub(super) type Chart<'a, 'b> = ChartContext<'a, SVGBackend<'b>, Cartesian2d<Axis, Axis>>;
pub(super) type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// An algorithm's name, and the number of its style.
pub(super) type LegendEntry<'a> = (&'a str, usize);

/// Draws a picture of this width and height as inline SVG.
pub(super) fn picture(size: (u32, u32), draw: impl FnOnce(&Area) -> Drawn) -> Markup {
    let mut svg = String::new();
    let area = SVGBackend::with_string(&mut svg, size).into_drawing_area();
    draw(&area).and_then(|()| area.present()).expect("drawing into memory cannot fail");
    drop(area);
    // The library has escaped all text.
    PreEscaped(svg)
}

/// Draws a chart with these axes.
pub(super) fn chart(
    height: u32,
    across: Axis,
    up: Axis,
    draw: impl FnOnce(&mut Chart) -> Drawn,
) -> Markup {
    picture((WIDTH, height), |area| {
        let (across_title, up_title) = (across.title.clone(), up.title.clone());
        let title_room = if up_title.is_empty() { 0 } else { FONT_SIZE };
        let mut chart = ChartBuilder::on(area)
            .margin_top(24)
            .margin_right(56)
            .x_label_area_size(120)
            .y_label_area_size(36 + title_room + 22 * up.label_length() as u32)
            .build_cartesian_2d(across, up)?;
        chart
            .configure_mesh()
            .x_desc(across_title)
            .y_desc(up_title)
            .label_style(font(FONT_SIZE, INK))
            .axis_style(INK.stroke_width(2))
            .bold_line_style(RGBColor(228, 228, 228).stroke_width(2))
            .set_all_tick_mark_size(10)
            .draw()?;
        draw(&mut chart)
    })
}

fn font(size: u32, colour: RGBColor) -> TextStyle<'static> {
    ("sans-serif", size).into_font().color(&colour)
}

/// The style of a text that is centred on its place.
pub(super) fn centred(size: u32, colour: RGBColor) -> TextStyle<'static> {
    font(size, colour).pos(Pos::new(HPos::Center, VPos::Center))
}

pub(super) fn colour(series: usize) -> RGBColor {
    SERIES[series].0
}

/// A rectangle's outline, as the library's own ignores the width of its stroke.
pub(super) fn outline<T: Copy>(
    [(left, top), (right, bottom)]: [(T, T); 2],
    style: ShapeStyle,
) -> PathElement<(T, T)> {
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom)];
    PathElement::new([&corners[..], &corners[..2]].concat(), style)
}

/// Draws a series as a line through the points.
pub(super) fn line(chart: &mut Chart, series: usize, points: Vec<(f64, f64)>) -> Drawn {
    chart.draw_series([PathElement::new(points, colour(series).stroke_width(6))]).map(drop)
}

/// Draws a series as points, in a shape of its own.
pub(super) fn points(chart: &mut Chart, series: usize, points: &[(f64, f64)]) -> Drawn {
    let area = chart.plotting_area();
    points
        .iter()
        .try_for_each(|&point| mark(&area.strip_coord_spec(), series, offset(chart, point)))
}

fn offset(chart: &Chart, point: (f64, f64)) -> (i32, i32) {
    let ((x, y), (left, top)) =
        (chart.backend_coord(&point), chart.plotting_area().get_base_pixel());
    (x - left, y - top)
}

/// A filled circle, triangle or square; then an open circle, a cross or an open square.
fn mark(area: &Area, series: usize, (x, y): (i32, i32)) -> Drawn {
    let style = ShapeStyle { color: colour(series).into(), filled: series < 3, stroke_width: 3 };
    match series % 3 {
        0 => area.draw(&Circle::new((x, y), 9, style)),
        1 if style.filled => area.draw(&TriangleMarker::new((x, y), 12, style)),
        1 => area.draw(&Cross::new((x, y), 8, style)),
        _ if style.filled => area.draw(&Rectangle::new([(x - 8, y - 8), (x + 8, y + 8)], style)),
        _ => area.draw(&outline([(x - 8, y - 8), (x + 8, y + 8)], style)),
    }
}

/// Gives each series' lines their dashes. The library would draw each dash as an element of its own.
pub(super) fn dash_rules() -> String {
    let rule = |&(RGBColor(red, green, blue), dashes): &(RGBColor, &str)| {
        format!(
            "polyline[stroke=\"#{red:02X}{green:02X}{blue:02X}\"][stroke-width=\"6\"] \
             {{ stroke-dasharray: {dashes}; }}\n"
        )
    };
    SERIES.iter().map(rule).collect()
}

/// What a legend shows of each series.
#[derive(Clone, Copy)]
pub(super) enum Swatch {
    Line,
    Point,
}

/// The legend is HTML, so that long names wrap.
pub(super) fn legend<'a>(
    swatch: Swatch,
    entries: impl IntoIterator<Item = LegendEntry<'a>>,
) -> Markup {
    let sample = |series: usize| {
        picture((108, 30), |area| match swatch {
            Swatch::Line => {
                area.draw(&PathElement::new([(0, 15), (108, 15)], colour(series).stroke_width(6)))
            }
            Swatch::Point => mark(area, series, (90, 15)),
        })
    };
    html! { ul.legend { @for (name, series) in entries { li { (sample(series)) (name) } } } }
}

/// A picture under its title and a line on how to read it.
pub(super) fn figure(title: &str, explanation: &str, content: Markup) -> Markup {
    html! { figure { figcaption { (title) span { (explanation) } } (content) } }
}
