//! Files that a build tool, an editor, a shell or the system runs. Writing one is running code.

use std::path::Path;

use crate::plain_name;

const NAMES: &str = "package.json package-lock.json npm-shrinkwrap.json pnpm-lock.yaml \
    pnpm-workspace.yaml deno.json deno.jsonc bunfig.toml cargo.toml build.rs rust-toolchain \
    rust-toolchain.toml pyproject.toml setup.py setup.cfg conftest.py noxfile.py tox.ini pytest.ini \
    sitecustomize.py usercustomize.py pipfile environment.yml environment.yaml pixi.toml gemfile \
    rakefile podfile brewfile vagrantfile jenkinsfile procfile makefile gnumakefile justfile \
    taskfile.yml taskfile.yaml mise.toml configure configure.ac cmakelists.txt meson.build build \
    build.bazel module.bazel build.zig build.sbt build.xml pom.xml gradlew mvnw gradle.properties \
    go.mod go.work composer.json mix.exs package.swift pubspec.yaml compose.yml compose.yaml \
    lefthook.yml azure-pipelines.yml tauri.conf.json agents.md claude.md gemini.md crontab";
const STARTS: &str = "dockerfile containerfile docker-compose makefile. gulpfile gruntfile";
const EXTENSIONS: &str = "sh bash zsh fish command ps1 psm1 bat cmd vbs wsf hta reg lnk url scpt \
    applescript desktop service timer plist mk cmake gradle kts bzl nix gyp gemspec csproj vbproj \
    fsproj vcxproj props targets pth lock tf code-workspace sublime-project sublime-build";
const FOLDERS: &str = "node_modules site-packages bin launchagents startup";
/// Any other hidden file or folder is taken for some tool's settings.
const HARMLESS_HIDDEN: &str = ".gitignore .gitkeep .editorconfig";

pub fn is_executed(relative: &Path) -> bool {
    let parts: Vec<String> = relative.iter().map(plain_name).collect();
    let Some((name, folders)) = parts.split_last() else { return false };
    let lists = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let (stem, extension) = name.rsplit_once('.').unwrap_or((name, ""));
    let is_script = lists("js cjs mjs ts cts mts", extension);
    folders.iter().any(|folder| folder.starts_with('.') || lists(FOLDERS, folder))
        || name.starts_with('.') && !lists(HARMLESS_HIDDEN, name)
        || lists(NAMES, name)
        || lists(EXTENSIONS, extension)
        || STARTS.split(' ').any(|start| name.starts_with(start))
        || is_script && (stem.ends_with(".config") || stem.ends_with(".conf"))
        || extension == "txt" && (stem == "requirements" || stem.starts_with("requirements-"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn build_files_are_told_from_documents_and_sources() {
        let executed = "web/Package.JSON Makefile build.rs .vscode/tasks.json .github/workflows/ci.yml \
            .bashrc vite.config.ts run.sh Cargo.lock requirements-dev.txt Dockerfile.prod \
            node_modules/a/index.js package.json. app.csproj";
        for path in executed.split(' ') {
            assert!(is_executed(Path::new(path)), "{path}");
        }
        for path in
            "notes.md src/main.rs data/package.csv .gitignore README src/config.ts".split(' ')
        {
            assert!(!is_executed(Path::new(path)), "{path}");
        }
    }
}
