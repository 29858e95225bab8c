# Installs the web apps that tests/real drives. Sourced by scripts/test-apps, after setup.sh.

# MariaDB's core packages hold its programs without its system service. WordPress brings Apache
# with it, which is never started: the tests use PHP's own server.
APP_PACKAGES=(dovecot-imapd git mariadb-client-core mariadb-server-core php-cli php-mysql php-sqlite3
  roundcube roundcube-sqlite3 wordpress wordpress-theme-twentytwentythree)
GITEA_RELEASE=1.25
SERVICE_POLICY=/usr/sbin/policy-rc.d

as_root() {
  if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

enabled_services() {
  has systemctl || return 0
  systemctl list-unit-files --state=enabled --type=service,socket,timer --no-legend 2>/dev/null |
    cut -d' ' -f1 | sort || true
}

# Debian starts a server as it installs it, and again at each boot. The tests start their own.
install_without_services() (
  local before service
  [[ $(dpkg-query -Wf '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]] || exit 0
  before=$(enabled_services)
  if has apt-get && [[ ! -e $SERVICE_POLICY ]]; then
    trap 'as_root rm -f $SERVICE_POLICY' EXIT
    printf '#!/bin/sh\nexit 101\n' | as_root install -m 755 /dev/stdin $SERVICE_POLICY
  fi
  install_packages "$@"
  for service in $(comm -13 <(echo "$before") <(enabled_services)); do
    as_root systemctl disable --quiet "$service"
  done
)

install_gitea() {
  if [[ -n ${GITEA:-} ]]; then
    has "$GITEA" || fail "GITEA is $GITEA, which is not a program."
    return
  fi
  ! has gitea && [[ ! -x .tools/gitea/bin/gitea ]] || return 0
  has micromamba || fail "Gitea is missing, and Debian does not package it. Put its program on PATH,
or set GITEA to its path, or install micromamba so that this script can get it from conda-forge."
  echo "Installing Gitea $GITEA_RELEASE in .tools/gitea" >&2
  micromamba create --quiet --yes --prefix "$PWD/.tools/gitea" --override-channels \
    --channel conda-forge "gitea=$GITEA_RELEASE"
}

# Those that only the benchmark of routines uses.
install_other_apps() {
  local wanted folder=.tools/other-apps list=tests/real/apps/requirements.txt
  install_without_services dokuwiki mediawiki redmine redmine-sqlite ruby-webrick
  wanted=$(python3 -VV && cat $list)
  [[ $(cat $folder/installed 2>/dev/null) != "$wanted" ]] || return 0
  echo "Installing $list in $folder" >&2
  python3 -m venv --clear $folder
  $folder/bin/pip install --quiet --disable-pip-version-check -r $list
  echo "$wanted" >$folder/installed
}

set_up_apps() {
  [[ $(uname) == Linux ]] || fail "The tests on real apps run on Linux only."
  install_packages "${TEST_PACKAGES[@]}"
  install_without_services "${APP_PACKAGES[@]}"
  install_gitea
  install_node
  install_ui_packages
  install_python_packages
}
