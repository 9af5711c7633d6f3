//! Printing, which bare WebAssembly leaves to the program that runs it: `run.mjs`.

#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code, reason = "an import is declared unsafe, though this one only takes a number")]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    safe fn put(byte: u32);
}

pub(crate) fn line(text: &str) {
    #[cfg(target_arch = "wasm32")]
    text.bytes().chain([b'\n']).for_each(|byte| put(byte.into()));
    #[cfg(not(target_arch = "wasm32"))]
    println!("{text}");
}

pub(crate) fn show_panics() {
    if cfg!(target_arch = "wasm32") {
        std::panic::set_hook(Box::new(|panic| line(&panic.to_string())));
    }
}
