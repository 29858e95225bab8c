use super::{CheckState, Finding, KeySource, Permission, Readiness};

pub fn check() -> Readiness {
    let ready = |name, detail| Finding::new(name, CheckState::Ready, detail);
    Readiness {
        system: "Windows",
        screen: ready("Screen capture", "Windows needs no permission for this."),
        input: ready(
            "Keyboard and mouse",
            "Windows needs no permission for this. Apps that run as administrator ignore Reins's input.",
        ),
        inspect: ready("UI Automation", "Windows needs no permission for this."),
        key: KeySource::Reins,
    }
}

pub fn request(_: Permission) -> Result<(), String> {
    Err("Windows has no such permission to ask for.".into())
}
