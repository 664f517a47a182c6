use gloo::file::{Blob, ObjectUrl};
use gloo::timers::callback::Timeout;
use leptos::prelude::*;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{Element, HtmlAnchorElement, HtmlCanvasElement};

/// What the page's style sheets give a drawing, and a file of it must carry for itself.
const PAINT: [&str; 11] = [
    "fill",
    "stroke",
    "stroke-width",
    "stroke-dasharray",
    "opacity",
    "font-family",
    "font-size",
    "font-weight",
    "text-anchor",
    "white-space",
    "paint-order",
];

/// Saves a drawing as it looks now, whole and on its own background.
pub fn download_svg(drawing: &Element, name: &str) -> Result<(), JsValue> {
    let copy: Element = drawing.clone_node_with_deep(true)?.unchecked_into();
    let (originals, copies) = (drawing.query_selector_all("*")?, copy.query_selector_all("*")?);
    for (original, copied) in (0..originals.length()).filter_map(|at| originals.item(at).zip(copies.item(at)))
    {
        let Some(style) = window().get_computed_style(original.unchecked_ref())? else { continue };
        let paint =
            PAINT.map(|name| format!("{name}:{}", style.get_property_value(name).unwrap_or_default()));
        copied.unchecked_ref::<Element>().set_attribute("style", &paint.join(";"))?;
    }
    copy.remove_attribute("style")?;
    let markup = web_sys::XmlSerializer::new()?.serialize_to_string(&copy)?;
    download_text(name, "image/svg+xml", &markup)
}

pub async fn download_png(canvas: &HtmlCanvasElement, name: &str) -> Result<(), JsValue> {
    let mut asked = Ok(());
    let encoded = js_sys::Promise::new(&mut |resolve, _| asked = canvas.to_blob(&resolve));
    asked?;
    // A browser that cannot encode the picture gives null.
    download_blob(name, JsFuture::from(encoded).await?.dyn_into::<web_sys::Blob>()?.into())
}

pub fn download_text(name: &str, media_type: &str, text: &str) -> Result<(), JsValue> {
    download_blob(name, Blob::new_with_options(text, Some(media_type)))
}

pub fn download_blob(name: &str, blob: Blob) -> Result<(), JsValue> {
    let url = ObjectUrl::from(blob);
    let link: HtmlAnchorElement = document().create_element("a")?.unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    // The browser reads the URL after the click is over.
    Timeout::new(60_000, move || drop(url)).forget();
    Ok(())
}
