# shellcheck shell=bash
# The Python tools that the tests and the linters use, kept out of the system's own Python.

export JARVIS_VENV=${JARVIS_VENV:-${XDG_CACHE_HOME:-$HOME/.cache}/jarvis-tests/venv}

# Needs the network only when the requirements have changed.
prepare_python() {
  install_packages python3-venv
  local installed=$JARVIS_VENV/requirements.txt
  if [ -x "$JARVIS_VENV/bin/python" ] && cmp -s tests/requirements.txt "$installed"; then return; fi
  python3 -m venv --clear "$JARVIS_VENV"
  "$JARVIS_VENV/bin/pip" install --quiet --disable-pip-version-check -r tests/requirements.txt
  cp tests/requirements.txt "$installed"
}
