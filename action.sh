#!/usr/bin/env bash
# The step of action.yml that runs retrylint. Its inputs arrive in the environment, so that none is read as shell.
set -euo pipefail

retrylint=$RUNNER_TEMP/retrylint/retrylint

has() { git rev-parse --verify --quiet --end-of-options "$1^{commit}" >/dev/null; }

# Fetches a refspec with its history: a checkout has one commit by default, and a merge base needs more.
fetch() {
	local deepen=()
	[[ $(git rev-parse --is-shallow-repository) != true ]] || deepen=(--unshallow)
	git fetch --quiet --no-tags ${deepen[@]+"${deepen[@]}"} -- origin "$1"
}

# If this fails, retrylint says what to change.
fetch_branch() {
	if [[ $(git rev-parse --is-shallow-repository) == true ]] || ! has "origin/$1"; then
		fetch "+refs/heads/$1:refs/remotes/origin/$1" || true
	fi
}

# Prints the revision that the input names, which may be a branch, a tag or a commit that only the server has.
chosen_base() {
	fetch_branch "$DEFAULT_BRANCH"
	local name=${INPUT_BASE%%[~^]*} remote
	remote=${name#refs/remotes/}
	if ! has "$INPUT_BASE" && [[ $name != *:* ]] && fetch "${remote#origin/}"; then
		printf %s "$(git rev-parse 'FETCH_HEAD^{commit}')${INPUT_BASE#"$name"}"
	else
		printf %s "$INPUT_BASE"
	fi
}

# Prints the commit before the push. A first or forced push has none that led here: a branch
# is then compared with the default one, and the default one with nothing.
push_base() {
	fetch_branch "$DEFAULT_BRANCH"
	if has "$EVENT_BEFORE" && git merge-base --is-ancestor "$EVENT_BEFORE" HEAD; then
		printf %s "$EVENT_BEFORE"
	elif [[ ${GITHUB_REF:-$(git symbolic-ref --quiet HEAD)} != "refs/heads/$DEFAULT_BRANCH" ]]; then
		printf %s "origin/$DEFAULT_BRANCH"
	fi
}

# Prints the revision to compare with, or nothing for an event that brings no change, such as a schedule.
base() {
	if [[ -n $INPUT_BASE ]]; then
		chosen_base
	elif [[ -n ${GITHUB_BASE_REF:-} ]]; then
		fetch_branch "$GITHUB_BASE_REF"
		printf %s "origin/$GITHUB_BASE_REF"
	elif [[ -n $EVENT_BEFORE ]]; then
		push_base
	fi
}

common=("-config=$INPUT_CONFIG" "-tags=$INPUT_TAGS")
while read -r pattern; do
	pattern=${pattern%$'\r'}
	[[ -z $pattern ]] || common+=("$pattern")
done <<<"$INPUT_PACKAGES"
gate=("-fail-on=${INPUT_FAIL_ON:-}" "-min-level=${INPUT_MIN_LEVEL:-}")
[[ -z $INPUT_BASELINE ]] || gate+=("-baseline=$INPUT_BASELINE")

case $INPUT_ONLY_NEW in
true) revision=$(base) ;;
false) revision= ;;
*) echo '::error title=retrylint::only-new must be true or false' && exit 2 ;;
esac

# The workflow's Go settings are meant for the user's code, and may not suit retrylint's.
GOTOOLCHAIN=auto GOWORK=off GOFLAGS=-buildvcs=false GOOS='' GOARCH='' go -C "$GITHUB_ACTION_PATH" build -o "$retrylint" ./cmd/retrylint || exit 2

status=0
"$retrylint" -format=github "-summary=$GITHUB_STEP_SUMMARY" "-new-from-rev=$revision" "${gate[@]}" "${common[@]}" || status=$?
if ((status < 2)); then
	"$retrylint" sites -format=markdown "${common[@]}" >>"$GITHUB_STEP_SUMMARY"
elif [[ ! -s $GITHUB_STEP_SUMMARY ]]; then
	printf '## retrylint\n\nThe analysis failed; the log says why.\n' >>"$GITHUB_STEP_SUMMARY"
fi
if [[ -n $INPUT_SARIF_FILE ]]; then
	mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
	"$retrylint" -format=sarif "${gate[@]}" "${common[@]}" >"$INPUT_SARIF_FILE" || (($? == 1)) || status=2
fi
exit "$status"
