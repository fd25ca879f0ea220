name: retrylint
description: Finds Go retries that write twice, hammer a dead service or never end.

inputs:
  packages:
    description: The package patterns, one a line. With none, every module below the working directory.
  working-directory:
    description: Where retrylint runs. The other paths are relative to it.
    default: .
  only-new:
    description: Report only the findings that the pull request or the push brings.
    default: "true"
  base:
    description: The revision that only-new compares with, in place of the event's.
  baseline:
    description: A file, from "retrylint baseline", of findings to leave out.
  fail-on:
    description: The lowest level that fails the job, error or warning. The default is the configuration's, or error.
  min-level:
    description: The lowest level that is reported, warning or error. The default is the configuration's, or warning.
  config:
    description: The configuration file, in place of the nearest .retrylint.yml.
  tags:
    description: Build tags, comma-separated.
  sarif-file:
    description: Where to write the findings as SARIF, old ones included.
  cache:
    description: Keep retrylint's cache between jobs.
    default: "true"

runs:
  using: composite
  steps:
    - name: Restore retrylint's cache
      id: restore
      if: inputs.cache == 'true'
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/retrylint-cache
        key: retrylint-${{ runner.os }}-${{ github.job }}-${{ github.sha }}
        restore-keys: |
          retrylint-${{ runner.os }}-${{ github.job }}-
          retrylint-${{ runner.os }}-
    - name: Run retrylint
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      run: bash "$GITHUB_ACTION_PATH/action.sh"
      env:
        RETRYLINT_CACHE: ${{ runner.temp }}/retrylint-cache
        INPUT_PACKAGES: ${{ inputs.packages }}
        INPUT_ONLY_NEW: ${{ inputs.only-new }}
        INPUT_BASE: ${{ inputs.base }}
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_MIN_LEVEL: ${{ inputs.min-level }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_TAGS: ${{ inputs.tags }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        EVENT_BEFORE: ${{ github.event.merge_group.base_sha || github.event.before }}
        DEFAULT_BRANCH: ${{ github.event.repository.default_branch }}
    # A job that fails on a finding is the one that will be run again.
    - name: Save retrylint's cache
      if: ${{ !cancelled() && inputs.cache == 'true' && steps.restore.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/retrylint-cache
        key: ${{ steps.restore.outputs.cache-primary-key }}
