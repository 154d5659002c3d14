# shellcheck shell=bash
# Turns the inputs that the steps share into arguments.

enter_working_directory() {
  CDPATH='' cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>/dev/null || fail "The input working-directory names no folder."
}

# Appends to `arguments`, and must come last: it ends the options, so that a path is never one.
add_shared_arguments() {
  add_list --target "$INPUT_TARGETS"
  add_list --ignore "$INPUT_IGNORE"
  [[ -z $INPUT_CONFIG ]] || arguments+=("--config=$INPUT_CONFIG")
  add_paths
}

add_paths() {
  arguments+=(--)
  local path
  while read -r path; do
    [[ -z $path ]] || arguments+=("$path")
  done <<<"${INPUT_PATHS//$'\r'/}"
}

add_list() {
  local item
  while read -r item; do
    [[ -z $item ]] || arguments+=("$1=$item")
  done <<<"${2//[,[:space:]]/$'\n'}"
}
