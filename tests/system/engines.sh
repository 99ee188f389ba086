# shellcheck shell=bash
# Other people's speech servers, libraries and SDKs, for the tests that source this file.

# Exports ENGINES, a folder with a Python that has them and a Whisper that they can load.
prepare_engines() {
  export ENGINES=${XDG_CACHE_HOME:-$HOME/.cache}/jarvis-tests/peers
  local wanted=tests/system/engines.txt
  if cmp -s "$wanted" "$ENGINES/installed.txt"; then return; fi
  if ! command -v micromamba >/dev/null; then
    echo "$0: PyTorch for the CPU comes from conda-forge, so install micromamba and try again" >&2
    return 1
  fi
  micromamba create -y -q -p "$ENGINES" -c conda-forge python=3.11 pytorch-cpu pip
  "$ENGINES/bin/pip" install --quiet -r "$wanted"
  # It asks for gigabytes of GPU libraries that its CPU backend never loads.
  "$ENGINES/bin/pip" install --quiet --no-deps whisper-live==0.10.0
  "$ENGINES/bin/ct2-transformers-converter" --force --model openai/whisper-base --quantization int8 \
    --copy_files tokenizer.json preprocessor_config.json --output_dir "$ENGINES/whisper-base"
  cp "$wanted" "$ENGINES/installed.txt"
}
