//! A Tauri window with one text box, against which the app's start and memory are measured.

#[path = "../src/drawing.rs"]
mod drawing;

use tauri::{WebviewUrl, WebviewWindowBuilder, http::Response};

const PAGE: &[u8] = b"<textarea autofocus></textarea>";

fn main() {
    #[expect(unsafe_code, reason = "it changes the environment")]
    // SAFETY: no thread has been started.
    unsafe {
        drawing::suit_the_machine();
    }
    tauri::Builder::default()
        .register_uri_scheme_protocol("empty", |_, _| {
            Response::builder()
                .header("content-type", "text/html")
                .body(PAGE)
                .expect("it is a constant")
        })
        .setup(|shell| {
            let page = WebviewUrl::CustomProtocol("empty://localhost".parse()?);
            WebviewWindowBuilder::new(shell, "main", page)
                .title("Reins")
                .inner_size(1100.0, 760.0)
                .build()?;
            Ok(())
        })
        .run(tauri::generate_context!())
        .expect("the window opens");
}
