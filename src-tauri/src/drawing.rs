//! How WebKitGTK draws. The benchmark's empty window shares this file.

/// With no GPU, WebKit composites through a software OpenGL, which costs more than it saves.
///
/// # Safety
///
/// No other thread may have been started, since this changes the environment.
#[expect(unsafe_code, reason = "it changes the environment")]
pub unsafe fn suit_the_machine() {
    const SWITCH: &str = "WEBKIT_DISABLE_COMPOSITING_MODE";
    const GPU_DEVICES: [&str; 3] = ["/dev/dri", "/dev/dxg", "/dev/nvidiactl"];
    let has_gpu = GPU_DEVICES.iter().any(|device| std::path::Path::new(device).exists());
    if cfg!(target_os = "linux") && !has_gpu && std::env::var_os(SWITCH).is_none() {
        // SAFETY: the caller has started no thread.
        unsafe { std::env::set_var(SWITCH, "1") }
    }
}
