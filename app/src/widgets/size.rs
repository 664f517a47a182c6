use leptos::html;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;

/// How many of the screen's pixels one of the element's own takes, as on the stage.
pub fn zoom_of(element: &web_sys::Element) -> f64 {
    js_sys::Reflect::get(element, &"currentCSSZoom".into()).ok().and_then(|zoom| zoom.as_f64()).unwrap_or(1.0)
}

/// Keeps two signals at an element's inner size.
pub fn observe_size(node: NodeRef<html::Div>, width: RwSignal<f64>, height: RwSignal<f64>) {
    let observing = StoredValue::new_local(None::<(web_sys::ResizeObserver, Closure<dyn Fn()>)>);
    node.on_load(move |element| {
        let measured = element.clone();
        let measure = Closure::<dyn Fn()>::new(move || {
            // A hidden pane has no size, and keeps the last that it had.
            if measured.client_height() > 0 {
                width.try_set(f64::from(measured.client_width()));
                height.try_set(f64::from(measured.client_height()));
            }
        });
        if let Ok(observer) = web_sys::ResizeObserver::new(measure.as_ref().unchecked_ref()) {
            observer.observe(&element);
            observing.set_value(Some((observer, measure)));
        }
    });
    on_cleanup(move || {
        _ = observing
            .try_with_value(|observing| observing.iter().for_each(|(observer, _)| observer.disconnect()));
    });
}
