use leptos::prelude::*;
use qrcode::{Color, EcLevel};

/// The blank border that scanners need, in modules.
const MARGIN: usize = 4;

/// None if the text is too long for one. It is black on white in either theme, since scanners expect that.
pub fn qr_code(text: &str) -> Option<impl IntoView + use<>> {
    let code = qrcode::QrCode::with_error_correction_level(text, EcLevel::L).ok()?;
    let (width, colours) = (code.width(), code.to_colors());
    let dark = colours.iter().enumerate().filter(|(_, colour)| **colour == Color::Dark);
    let path: String =
        dark.map(|(at, _)| format!("M{} {}h1v1h-1z", MARGIN + at % width, MARGIN + at / width)).collect();
    let size = width + 2 * MARGIN;
    Some(view! {
        <svg class="qr-code" role="img" aria-label="QR code of the link" viewBox=format!("0 0 {size} {size}") shape-rendering="crispEdges">
            <rect width=size height=size fill="#fff" />
            <path d=path fill="#000" />
        </svg>
    })
}
