# Installs what is missing. Sourced by scripts/start and scripts/test, from the repository's root.

BUILD_PACKAGES=(build-essential ca-certificates curl pkg-config xz-utils libclang-dev libdbus-1-dev
  libegl-dev libgbm-dev libgtk-3-dev libpipewire-0.3-dev libssl-dev libwayland-dev
  libwebkit2gtk-4.1-dev libxcb1-dev libxcb-randr0-dev libxkbcommon-dev)
RUN_PACKAGES=(at-spi2-core bubblewrap libayatana-appindicator3-1)
TEST_PACKAGES=(chromium dbus-x11 fonts-dejavu-core gnome-keyring imagemagick libfaketime libnss3-tools
  microsocks mousepad openbox openssl poppler-utils procps python3 python3-venv sqlite3 squid-openssl trayer webkit2gtk-driver
  x11-utils x11-xkb-utils xauth xdotool xvfb zenity)
OFFICE_PACKAGES=(desktop-file-utils fuzzel libreoffice-calc libreoffice-gtk3 libreoffice-writer mutter pipewire python3-gi
  shared-mime-info sway thunar wireplumber wtype xdg-desktop-portal xdg-desktop-portal-gnome)
BROWSERS=(google-chrome google-chrome-stable chromium chromium-browser microsoft-edge brave-browser)
RUST_MINOR=95
NODE_RELEASE=v22.20.0
LSP_WHEELS=('python-lsp-server[pyflakes]==1.15.0')
LSP_TARBALLS=(typescript-language-server@5.3.0 typescript@5.9.3)

PATH=$PWD/.tools/bin:$PWD/.tools/node/bin:${CARGO_HOME:-$HOME/.cargo}/bin:$PATH

has() { command -v "$1" >/dev/null; }

fail() {
  echo "$*" >&2
  exit 1
}

install_packages() {
  if ! has apt-get; then
    [[ $(uname) != Linux ]] || echo "Without apt, install your system's equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -Wf '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
  # The tests start a Squid of their own, and the package would leave one serving.
  if [[ " ${missing[*]} " == *" squid-openssl "* && -d /run/systemd/system ]]; then
    "${as_root[@]}" systemctl disable --now squid
  fi
}

install_browser() {
  local browser
  for browser in "${BROWSERS[@]}" "${REINS_BROWSER_EXECUTABLE:-chromium}"; do
    ! has "$browser" || return 0
  done
  if [[ $(uname) == Darwin ]]; then
    for browser in "Google Chrome" Chromium "Microsoft Edge" "Brave Browser"; do
      [[ ! -d /Applications/$browser.app ]] || return 0
    done
    echo "Install Chrome, Chromium, Edge or Brave for Reins to drive." >&2
  else
    install_packages chromium
  fi
}

install_rust() {
  has cargo || curl --proto '=https' -fsS https://sh.rustup.rs | sh -s -- -y --no-modify-path
  local minor
  minor=$(rustc --version | cut -d. -f2)
  ((minor >= RUST_MINOR)) || fail "Reins needs Rust 1.$RUST_MINOR or later. Run: rustup update stable"
}

# Distributions ship a Node that is too old for Vite, so this one goes in .tools.
install_node() {
  local recent='const [a, b] = process.versions.node.split(".").map(Number);
    process.exit(a > 22 || (a === 22 && b >= 13) || (a === 20 && b >= 19) ? 0 : 1)'
  has node && has npm && node -e "$recent" && return
  local cpu archive release=https://nodejs.org/dist/$NODE_RELEASE
  cpu=$(uname -m | sed 's/x86_64/x64/; s/aarch64/arm64/')
  archive=node-$NODE_RELEASE-$(uname | tr '[:upper:]' '[:lower:]')-$cpu.tar.xz
  echo "Installing Node $NODE_RELEASE in .tools" >&2
  mkdir -p .tools/node
  curl -fsS -o ".tools/$archive" "$release/$archive"
  curl -fsS "$release/SHASUMS256.txt" | grep " $archive\$" | (cd .tools && shasum -a 256 -c -)
  tar -xJf ".tools/$archive" -C .tools/node --strip-components 1
  rm ".tools/$archive"
  hash -r
}

install_ui_packages() {
  [[ node_modules/.package-lock.json -nt package-lock.json ]] ||
    npm ci --include=dev --no-audit --no-fund --loglevel error
}

install_python_packages() {
  local wanted
  wanted=$(python3 -VV && cat tests/requirements.txt)
  [[ $(cat .tools/python/installed 2>/dev/null) != "$wanted" ]] || return 0
  echo "Installing tests/requirements.txt in .tools/python" >&2
  python3 -m venv --clear .tools/python
  .tools/python/bin/pip install --quiet --disable-pip-version-check -r tests/requirements.txt
  echo "$wanted" >.tools/python/installed
}

# What /setup duckdb and /lsp install download, for the tests to serve on loopback.
fetch_published_packages() {
  local duckdb wanted folder=.tools/published
  local download=(.tools/python/bin/pip download --quiet --disable-pip-version-check --only-binary :all:)
  duckdb=duckdb-cli==$(sed -n 's/^pub const VERSION: &str = "\(.*\)";$/\1/p' crates/data/src/install.rs)
  wanted="$(python3 -VV) $duckdb ${LSP_WHEELS[*]} ${LSP_TARBALLS[*]}"
  [[ $(cat $folder/fetched 2>/dev/null) != "$wanted" ]] || return 0
  echo "Fetching DuckDB and two language servers to $folder" >&2
  rm -rf $folder
  mkdir -p $folder/npm
  "${download[@]}" --dest $folder/duckdb --no-deps "$duckdb"
  python3 -m zipfile --extract $folder/duckdb/*.whl $folder/duckdb
  chmod +x $folder/duckdb/duckdb_cli/duckdb
  "${download[@]}" --dest $folder/pip "${LSP_WHEELS[@]}"
  npm pack --loglevel error --pack-destination $folder/npm "${LSP_TARBALLS[@]}" >/dev/null
  echo "$wanted" >$folder/fetched
}

set_up_to_build() {
  install_packages "${BUILD_PACKAGES[@]}" "${RUN_PACKAGES[@]}"
  install_rust
  install_node
  install_ui_packages
}

set_up_to_test() {
  [[ $(uname) == Linux ]] || fail "The end-to-end tests run on Linux only. Here, run: cargo test --workspace"
  install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
  set_up_to_build
  install_python_packages
  fetch_published_packages
  cargo clippy --version >/dev/null 2>&1 && cargo fmt --version >/dev/null 2>&1 ||
    rustup component add clippy rustfmt
  [[ -x .tools/bin/tauri-driver ]] ||
    cargo install tauri-driver --version 2.1.0 --locked --debug --root .tools
}
