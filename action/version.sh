#!/usr/bin/env bash
# In a pull request, fails unless each skill's `version` takes the step that its change needs.
set -euo pipefail
# shellcheck source=action/lib/runner.sh
source "$GITHUB_ACTION_PATH/action/lib/runner.sh"
# shellcheck source=action/lib/inputs.sh
source "$GITHUB_ACTION_PATH/action/lib/inputs.sh"

case $INPUT_CHECK_VERSION in
  true | True | TRUE) ;;
  false | False | FALSE | '') exit 0 ;;
  *) fail "The input check-version must be true or false." ;;
esac
if [[ -z $BASE_COMMIT ]]; then
  echo "There is no pull request, so no version is checked."
  exit 0
fi

make_scratch
enter_working_directory

# actions/checkout fetches only one commit.
if ! git cat-file -e "$BASE_COMMIT^{commit}" 2>/dev/null; then
  git fetch --quiet --no-tags --depth=1 origin "$BASE_COMMIT" ||
    fail "The base of the pull request cannot be fetched. Give actions/checkout a fetch-depth of 0."
fi

arguments=(--check-version "--base=$BASE_COMMIT")
add_paths

status=0
"$SKILL_LINT" diff "${arguments[@]}" >"$scratch/log" 2>&1 || status=$?
log_inert "$scratch/log"
((status < 2)) || fail "The versions could not be compared. The log of this step says why."

# Indented lines are a code block, in which a name is never markup.
{
  printf '\n### Changes\n\n'
  sed -n '1,2000s/^/    /p' "$scratch/log"
} >>"$GITHUB_STEP_SUMMARY"
((status == 0)) || echo "::error title=skill-lint::A version does not take the step that its change needs. The summary says which."
exit "$status"
