# shellcheck shell=bash
# A real chat server and a small model, for the tests that source this file.

# Exports LLAMA_SERVER and LLAMA_MODEL, having fetched or made whichever is missing.
prepare_llama() {
  local cache=${XDG_CACHE_HOME:-$HOME/.cache}/jarvis-tests
  export LLAMA_SERVER=$cache/llama/bin/llama-server LLAMA_MODEL=$cache/SmolLM2-1.7B-Instruct.gguf

  if [ ! -x "$LLAMA_SERVER" ]; then
    if ! command -v micromamba >/dev/null; then
      echo "$0: llama.cpp comes from conda-forge, so install micromamba and try again" >&2
      return 1
    fi
    micromamba create -y -p "$cache/llama" -c conda-forge llama.cpp || return
  fi

  if [ ! -f "$LLAMA_MODEL" ]; then
    local venv=$cache/gguf-venv
    python3 -m venv "$venv" || return
    "$venv/bin/pip" install --quiet gguf==0.19.0 huggingface_hub==2.10.0 numpy==2.4.6 safetensors==0.8.0 || return
    "$venv/bin/python" "$(dirname "${BASH_SOURCE[0]}")/gguf_from_hub.py" \
      HuggingFaceTB/SmolLM2-1.7B-Instruct 31b70e2e869a7173562077fd711b654946d38674 "$LLAMA_MODEL"
  fi
}
