//! A share against a number, one line for each arm, as a file of SVG that follows the reader's theme.

use std::fmt::Write;

use blockwise_project::text::{clip_middle, escape_markup, thousands};

use super::statistics::Estimate;

const WIDTH: f64 = 440.0;
const LEFT: f64 = 48.0;
const RIGHT: f64 = 416.0;
const TOP: f64 = 36.0;
const BOTTOM: f64 = 216.0;
const LEGEND_ROW: f64 = 18.0;
/// Points that share an x are set this far apart, so that their intervals can be told apart.
const DODGE: f64 = 9.0;
const MOST_MARKED: usize = 26;
/// Okabe and Ito's colours for light grounds, with lighter ones for dark. Each line has its own dashes too.
const INKS: [(&str, &str, &str); 6] = [
    ("#0072b2", "#56b4e9", "none"),
    ("#d55e00", "#f5944e", "7 3"),
    ("#00805d", "#3fd0a6", "2 3"),
    ("#b0548a", "#e69fc6", "9 3 2 3"),
    ("#8a6d00", "#f0e442", "12 5"),
    ("#444", "#ccc", "4 6"),
];

#[derive(Clone, Debug, PartialEq)]
pub struct Plot {
    /// For a file.
    pub name: &'static str,
    pub title: &'static str,
    pub across: &'static str,
    pub series: Vec<Series>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    pub name: String,
    /// In rising order of their numbers.
    pub points: Vec<(usize, Estimate)>,
}

impl Plot {
    pub fn svg(&self) -> String {
        let numbers = || self.series.iter().flat_map(|series| &series.points).map(|point| point.0);
        let (least, most) = (numbers().min().unwrap_or(0), numbers().max().unwrap_or(0));
        let x = |number: usize| match most - least {
            0 => (LEFT + RIGHT) / 2.0,
            span => LEFT + 20.0 + (RIGHT - LEFT - 40.0) * (number - least) as f64 / span as f64,
        };
        let height = BOTTOM + 50.0 + LEGEND_ROW * self.series.len() as f64;
        let mut svg = format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}" font-family="Inter, system-ui, sans-serif" font-size="12" role="img"><title>{0}</title>{1}<rect class="ground" width="100%" height="100%" fill="white"/><text x="10" y="20" font-size="13" font-weight="600">{0}</text>"#,
            self.title,
            dark_style()
        );
        for percent in [0, 25, 50, 75, 100] {
            let y = y(f64::from(percent) / 100.0);
            _ = write!(
                svg,
                r##"<path d="M{LEFT} {y}H{RIGHT}" stroke="#8884"/><text x="{}" y="{}" text-anchor="end">{percent}%</text>"##,
                LEFT - 6.0,
                y + 4.0
            );
        }
        let stride = tick_stride(most - least);
        for tick in (least.next_multiple_of(stride)..=most).step_by(stride) {
            _ = write!(
                svg,
                r#"<text x="{:.1}" y="{}" text-anchor="middle">{}</text>"#,
                x(tick),
                BOTTOM + 17.0,
                thousands(tick)
            );
        }
        _ = write!(
            svg,
            r#"<text x="{}" y="{}" text-anchor="middle">{}</text>"#,
            (LEFT + RIGHT) / 2.0,
            BOTTOM + 34.0,
            self.across
        );
        for (index, series) in self.series.iter().enumerate() {
            let has_intervals = series.points.iter().any(|(_, estimate)| estimate.low < estimate.high);
            let shift = if has_intervals {
                DODGE * (index as f64 - (self.series.len() - 1) as f64 / 2.0)
            } else {
                0.0
            };
            svg += &series.svg(index, |number| x(number) + shift);
        }
        svg + "</svg>\n"
    }
}

impl Series {
    fn svg(&self, index: usize, x: impl Fn(usize) -> f64) -> String {
        let (style, legend) = (index % INKS.len(), BOTTOM + 52.0 + LEGEND_ROW * index as f64);
        let line: Vec<String> = self
            .points
            .iter()
            .map(|(number, estimate)| format!("{:.1},{:.1}", x(*number), y(estimate.value)))
            .collect();
        let mark = |(number, estimate): &(usize, Estimate)| {
            let at = x(*number);
            format!(
                r#"<path d="M{at:.1} {:.1}V{:.1}" stroke-width="1.2"/><circle cx="{at:.1}" cy="{:.1}" r="2" stroke-width="3"/>"#,
                y(estimate.low),
                y(estimate.high),
                y(estimate.value)
            )
        };
        let marks: String =
            self.points.iter().filter(|_| self.points.len() <= MOST_MARKED).map(mark).collect();
        format!(
            r#"<g class="ink{style}" fill="none" stroke="{}" stroke-width="2"><g stroke-dasharray="{}"><polyline points="{}"/><path d="M{LEFT} {legend}h32"/></g>{marks}</g><text x="{}" y="{}">{}</text>"#,
            INKS[style].0,
            INKS[style].2,
            line.join(" "),
            LEFT + 40.0,
            legend + 4.0,
            escape_markup(&clip_middle(&self.name, 48))
        )
    }
}

fn y(share: f64) -> f64 {
    BOTTOM - share * (BOTTOM - TOP)
}

/// The least of 1, 2, 5, 10 and so on that gives no more than six ticks.
fn tick_stride(span: usize) -> usize {
    let strides = (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_usize.pow(power)));
    strides.into_iter().find(|stride| span / stride <= 5).unwrap_or(span)
}

fn dark_style() -> String {
    let inks: String =
        INKS.iter().enumerate().map(|(index, ink)| format!(".ink{index}{{stroke:{}}}", ink.1)).collect();
    format!(
        "<style>@media (prefers-color-scheme: dark){{.ground{{fill:#17191f}}text{{fill:#e4e7ee}}{inks}}}</style>"
    )
}
