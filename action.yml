name: Payloadbench
description: Fail a pull request that makes a message grow or breaks its readers, and show why in the job summary.

inputs:
  url:
    description: Your Payloadbench server. Without one, sizes are checked against git.
  api-key:
    description: A key of the project on that server. A pull request that lacks it is checked against git.
  files:
    description: Payloads and schemas, one a line. By default, those in payloadbench.toml.
  base:
    description: The branch to compare with. By default, the pull request's target.
  breaking:
    description: For a change of schema that breaks readers, warn, fail or off. By default, as in payloadbench.toml, or else warn.
  readers:
    description: Whose breaking counts, old, new or both. By default, as in payloadbench.toml, or else both.
  delivery:
    description: Gate the bytes of messages sent this way, single, dictionary, stream or kafka. By default, as in payloadbench.toml, or else single.
  batch:
    description: Messages in a Kafka batch, 1, 10, 100 or 1000. By default, as in payloadbench.toml, or else 100.
  compression:
    description: Gate compressed sizes, such as with zstd. By default, as in payloadbench.toml.
  working-directory:
    description: Where the files are.
    default: .

runs:
  using: composite
  steps:
    - name: Install Payloadbench
      shell: bash
      run: |
        python3 -m venv "$RUNNER_TEMP/payloadbench"
        "$RUNNER_TEMP/payloadbench/bin/pip" install --quiet "$GITHUB_ACTION_PATH"

    - name: Run the gate
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs reach the script only as variables, so that no name can be run as a command.
      env:
        PAYLOADBENCH_URL: ${{ inputs.url }}
        PAYLOADBENCH_API_KEY: ${{ inputs.api-key }}
        FILES: ${{ inputs.files }}
        BASE: ${{ inputs.base }}
        BREAKING: ${{ inputs.breaking }}
        READERS: ${{ inputs.readers }}
        DELIVERY: ${{ inputs.delivery }}
        BATCH: ${{ inputs.batch }}
        COMPRESSION: ${{ inputs.compression }}
      run: |
        payloadbench="$RUNNER_TEMP/payloadbench/bin/payloadbench"

        # Forks and Dependabot get no secrets. Only a server in local mode answers without a key.
        if [ -n "$PAYLOADBENCH_URL" ] && [ -z "$PAYLOADBENCH_API_KEY" ] &&
          [ -n "$BASE${GITHUB_BASE_REF:-}" ] && ! "$payloadbench" list --limit=1 >/dev/null 2>&1; then
          notice="There is no API key, as in pull requests from forks and Dependabot, so this was checked against git and not sent to the server."
          echo "::notice title=Payloadbench::$notice"
          printf '%s\n\n' "$notice" >>"$GITHUB_STEP_SUMMARY"
          PAYLOADBENCH_URL=
        fi

        if [ -n "$PAYLOADBENCH_URL" ]; then
          arguments=(submit ${BASE:+"--base-branch=$BASE"})
        else
          BASE=${BASE:-${GITHUB_BASE_REF:-}}
          if [ -z "$BASE" ]; then
            echo "Outside a pull request, set the input 'base' or 'url'." >&2
            exit 2
          fi
          if ! git rev-parse --quiet --verify "origin/$BASE" >/dev/null; then
            git fetch --no-tags --depth=1 origin "+refs/heads/$BASE:refs/remotes/origin/$BASE" || exit 2
          fi
          arguments=(check "--base=origin/$BASE")
        fi

        summary="$RUNNER_TEMP/payloadbench-summary.md"
        : >"$summary"
        arguments+=(${BREAKING:+"--breaking=$BREAKING"} ${READERS:+"--readers=$READERS"})
        arguments+=(${DELIVERY:+"--delivery=$DELIVERY"} ${BATCH:+"--batch=$BATCH"})
        arguments+=(${COMPRESSION:+"--compression=$COMPRESSION"})
        arguments+=("--report=$summary" --)
        while read -r file; do
          if [ -n "$file" ]; then arguments+=("$file"); fi
        done <<<"$FILES"

        status=0
        "$payloadbench" "${arguments[@]}" || status=$?
        cat "$summary" >>"$GITHUB_STEP_SUMMARY"
        exit "$status"
