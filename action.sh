#!/usr/bin/env bash
# The one step of action.yml. Its inputs arrive in the environment, so that none is read as shell.
set -euo pipefail

retrylint=$RUNNER_TEMP/retrylint/retrylint
annotations=$RUNNER_TEMP/retrylint/annotations

# A checkout has one commit by default, and a merge base needs more.
# If this fails, retrylint says what to change.
fetch() {
	local deepen=()
	if [[ $(git rev-parse --is-shallow-repository) == true ]]; then
		deepen=(--unshallow)
	elif git rev-parse --verify --quiet "origin/$1" >/dev/null; then
		return
	fi
	git fetch --quiet --no-tags ${deepen[@]+"${deepen[@]}"} origin "+refs/heads/$1:refs/remotes/origin/$1" || true
}

# Prints the revision to compare with, or nothing for an event that brings no change, such as a schedule.
base() {
	if [[ -n $INPUT_BASE ]]; then
		fetch "$DEFAULT_BRANCH"
		printf %s "$INPUT_BASE"
	elif [[ -n ${GITHUB_BASE_REF:-} ]]; then
		fetch "$GITHUB_BASE_REF"
		printf %s "origin/$GITHUB_BASE_REF"
	elif [[ -n $EVENT_BEFORE ]]; then
		fetch "$DEFAULT_BRANCH"
		# A new branch and a forced push have no earlier commit here.
		git rev-parse --verify --quiet "$EVENT_BEFORE^{commit}" || printf %s "origin/$DEFAULT_BRANCH"
	fi
}

summarize() {
	case $1 in
	0) printf '## retrylint\n\nNothing to report.\n\n' ;;
	1) printf '## retrylint\n\n' ;;
	*) printf '## retrylint\n\nThe analysis failed; the log says why.\n\n' ;;
	esac
	# GitHub shows only ten annotations of a step. Indented, the findings are a code block.
	sed -nE -e 's/%25/%/g' -e '1,500s/^::error file=(.*),line=([0-9]+),col=[0-9]+,title=retrylint ([a-z]+)::/    \1:\2: \3: /p' "$annotations"
	echo
}

common=("-config=$INPUT_CONFIG" "-tags=$INPUT_TAGS")
while read -r pattern; do
	pattern=${pattern%$'\r'}
	[[ -z $pattern ]] || common+=("$pattern")
done <<<"$INPUT_PACKAGES"

case $INPUT_ONLY_NEW in
true) revision=$(base) ;;
false) revision= ;;
*) echo '::error title=retrylint::only-new must be true or false' && exit 2 ;;
esac

# The workflow's Go settings are meant for the user's code, and may not suit retrylint's.
GOTOOLCHAIN=auto GOWORK=off GOFLAGS=-buildvcs=false GOOS='' GOARCH='' go -C "$GITHUB_ACTION_PATH" build -o "$retrylint" ./cmd/retrylint || exit 2

status=0
"$retrylint" -format=github "-new-from-rev=$revision" "-baseline=$INPUT_BASELINE" "${common[@]}" | tee "$annotations" || status=$?
summarize "$status" >>"$GITHUB_STEP_SUMMARY"
if ((status < 2)); then
	"$retrylint" sites -format=markdown "${common[@]}" >>"$GITHUB_STEP_SUMMARY"
fi
if [[ -n $INPUT_SARIF_FILE ]]; then
	mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
	"$retrylint" -format=sarif "-baseline=$INPUT_BASELINE" "${common[@]}" >"$INPUT_SARIF_FILE" || (($? == 1)) || status=2
fi
exit "$status"
