#!/usr/bin/env bash
# Tries Rimline in a fresh Debian 12, made in $ROOT_WORK (default: build/fresh-root). Run it as root.
#
#   fresh-root.sh          The packages in dist/, with no Python: installs the .deb with apt, runs it
#                          on X11 and on Wayland, removes it, and runs the portable archive. The
#                          screen and the tests stay outside, so they lend the root nothing.
#   fresh-root.sh source   The README's two commands, on a clone of HEAD, with only Python and uv.
set -euo pipefail
cd "$(dirname "$0")/../.."
self=$PWD/packaging/linux/fresh-root.sh
work=${ROOT_WORK:-$PWD/build/fresh-root}
fresh=$work/root
scratch=$work/scratch

# Runs a command in the fresh root. Its mounts are private, and end with it.
inside() {
  # shellcheck disable=SC2016
  exec unshare --mount sh -ec '
    for folder in /dev /proc "$2"; do mount --rbind "$folder" "$1$folder"; done
    root=$1 folder=$3 && shift 3
    exec chroot "$root" env --chdir="$folder" PATH=/usr/sbin:/usr/bin "$@"' \
    inside "$fresh" "$scratch" "$@"
}

# The same under Weston, which shows itself in an X window. The program is given no X display.
inside_wayland() {
  export XDG_RUNTIME_DIR=$scratch WAYLAND_DISPLAY=wayland-$$
  # A stray click on Weston's panel would open a terminal, and the tests would type into that.
  printf '[shell]\npanel-position=none\n' >"$scratch/weston.ini"
  env --unset WAYLAND_DISPLAY weston --backend=x11-backend.so --use-pixman \
    --config="$scratch/weston.ini" \
    --width=1500 --height=820 --socket="$WAYLAND_DISPLAY" --log="$scratch/weston.log" &
  trap 'kill $!' EXIT
  until [[ -S $scratch/$WAYLAND_DISPLAY ]]; do kill -0 $! && sleep 0.1; done
  (unset DISPLAY && inside "$@")
}

try() {
  ROOT_WORK=$work RIMLINE_COMMAND="'$self' $1" \
    uv run tests/run.py tests/packaging/test_installed.py --basetemp "$scratch/$2" "${@:3}"
}

make_root() {
  if ! dpkg --status debootstrap weston >/dev/null 2>&1; then
    apt-get update
    apt-get install --yes --no-install-recommends debootstrap weston
  fi
  rm -rf --one-file-system "$fresh" "$scratch"
  mkdir -p "$scratch" "$work/downloads"
  debootstrap --variant=minbase --cache-dir="$work/downloads" bookworm "$fresh" >"$work/log"
  mkdir -p "$fresh$scratch"
}

prove_source() {
  make_root
  (inside / apt-get install --yes --no-install-recommends python3 ca-certificates) >>"$work/log"
  cp /etc/ssl/certs/ca-certificates.crt "$fresh/etc/ssl/certs"
  cp "$(uv run --no-project printenv UV)" "$fresh/usr/bin/uv"
  git clone --quiet . "$scratch/rimline"
  echo "== Without Qt's libraries, the editor says what to install"
  (DISPLAY=:0 inside "$scratch/rimline" uv run --quiet rimline) 2>"$scratch/advice" || true
  grep "sudo apt install .*libxcb-cursor0" "$scratch/advice"
  echo "== The test command"
  (unset CI && inside "$scratch/rimline" uv run tests/run.py --quiet)
  echo "== The editor"
  (RIMLINE_QUIT_AFTER_PAINT=1 inside "$scratch/rimline" xvfb-run --auto-servernum uv run rimline)
  echo "All passed."
}

prove_packages() {
  make_root
  cp dist/rimline_*.deb "$scratch/rimline.deb"
  (inside / apt-get install --yes --no-install-recommends "$scratch/rimline.deb") >>"$work/log"
  if compgen -G "$fresh/usr/bin/python*"; then
    echo "The root has a Python" >&2
    exit 1
  fi

  echo "== The .deb, on X11"
  try "x11 rimline" x11
  echo "== The .deb, on Wayland"
  try "wayland rimline" wayland -k window

  echo "== Removing the .deb"
  (inside / apt-get remove --yes rimline) >>"$work/log"
  if (cd "$fresh" && find etc opt usr) | grep -i rimline; then
    echo "These were left behind" >&2
    exit 1
  fi

  echo "== The portable archive"
  mkdir "$fresh/opt/portable"
  tar --extract --file dist/rimline-*-linux-*.tar.gz --directory "$fresh/opt/portable" \
    --strip-components 1
  try "x11 /opt/portable/rimline" portable
  echo "All passed."
}

case ${1:-} in
x11) inside "$OLDPWD" "${@:2}" ;;
wayland) inside_wayland "$OLDPWD" "${@:2}" ;;
source) prove_source ;;
"") prove_packages ;;
*) echo "unknown step: $1" >&2; exit 2 ;;
esac
